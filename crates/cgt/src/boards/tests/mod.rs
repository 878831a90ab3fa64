//! The evaluator against the definition, on seeded boards of every game that splits.

mod sums;
mod whole;

use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use zermelo_core::{Choice, Family, GameVisitor, Parameters, Part, Playable, Region};
use zermelo_games::{Amazons, Clobber, Domineering, Nim, Toads};

use super::*;

type Board = (Box<dyn DynRules>, Vec<u64>);

/// Reads a position, or takes the start.
struct Open<'t>(Option<&'t str>);

impl GameVisitor for Open<'_> {
    type Output = Board;

    fn accept<G: Playable>(self, game: G) -> Board {
        let position = self.0.map_or(game.start(), |text| game.read_position(text).unwrap());
        let key = game.key(&position).as_ref().to_vec();
        (Box::new(game), key)
    }
}

fn open<F: Family>(size: &str, position: Option<&str>) -> Board {
    F::build(&Parameters::read(size, &F::ABOUT).unwrap(), Open(position)).unwrap()
}

fn board<F: Family>(rows: &str) -> Board {
    let size = format!(":{}x{}", rows.find('/').unwrap_or(rows.len()), rows.split('/').count());
    open::<F>(&size, Some(rows))
}

fn evaluator(threads: usize, memory: usize) -> (Evaluator, Arc<Store>) {
    let context = Context::new(threads, memory);
    let store = Arc::new(Store::new(&context).unwrap());
    (Evaluator::new(Arc::clone(&store), &context), store)
}

/// A game's regions with none small, so that even those that the definition can reach are tested
/// and not valued outright.
struct NoneSmall(Box<dyn Regions>);

impl Regions for NoneSmall {
    fn family(&self) -> &str {
        self.0.family()
    }

    fn split(&self, key: &[u64], parts: &mut Vec<Part>) {
        self.0.split(key, parts);
    }

    fn choices(&self, region: &Region, side: Player, choices: &mut Vec<Choice>) {
        self.0.choices(region, side, choices);
    }

    fn play(&self, region: &Region, side: Player, choice: u32, parts: &mut Vec<Part>) {
        self.0.play(region, side, choice, parts);
    }

    fn floor(&self, region: &Region, side: Player) -> i32 {
        self.0.floor(region, side)
    }

    fn small(&self) -> u32 {
        0
    }
}

/// Checks boards of these sizes, with squares drawn from `letters`.
fn agrees_with_the_definition<F: Family>(letters: &str, sizes: &[(usize, usize)], boards: usize) {
    let (usual, store) = evaluator(1, 1 << 30);
    let eager = Evaluator::new(Arc::clone(&store), &Context::new(2, 0));
    let mut random = Rng::with_seed(4);
    for &(width, height) in sizes.iter().cycle().take(boards) {
        let mut letter = || char::from(random.choice(letters.bytes()).unwrap());
        let rows: Vec<String> =
            (0..height).map(|_| (0..width).map(|_| letter()).collect()).collect();
        let text = rows.join("/");
        let ((rules, key), context) = (board::<F>(&text), text.as_str());
        let mut plain = Plain::new(&store, &*rules);
        let value = plain.value(&key).unwrap();

        let regions = NoneSmall(rules.as_regions().unwrap());
        assert_eq!(
            eager.search(&regions, |search| search.board_value(&key)),
            Ok(value),
            "{context}"
        );
        assert_eq!(usual.value(&*rules, &key), Ok(value), "{context}");

        let rest = store.integer(random.i64(-1..=1)).unwrap();
        for side in Side::BOTH {
            let moves = usual.moves(&*rules, &key, side).unwrap();
            assert!(
                moves.iter().all(|(mv, after)| plain.value(&mv.key) == Ok(*after)),
                "{context}"
            );
            let wins =
                |after| store.as_good(side, store.add(after, rest).unwrap(), Value::ZERO).unwrap();
            let first = moves.into_iter().find(|&(_, after)| wins(after)).map(|(mv, _)| mv);
            assert_eq!(eager.winning_move(&*rules, &key, side, rest), Ok(first), "{context}");
        }
    }
}

#[test]
fn domineering_agrees_with_the_definition() {
    let sizes = [(4, 4), (5, 4), (3, 6), (9, 2), (2, 9), (4, 3), (1, 12)];
    agrees_with_the_definition::<Domineering>(".....#", &sizes, 140);
    agrees_with_the_definition::<Domineering>(".###", &[(9, 7), (8, 8)], 6);
}

/// The crate `cgt` 0.11 gives these values.
#[test]
fn large_domineering_rectangles_have_their_known_values() {
    for threads in [1, 3] {
        let (evaluator, store) = evaluator(threads, 1 << 26);
        for (size, halves) in [(":5x5", 0), (":4x7", -2), (":5x6", 3)] {
            let (rules, key) = open::<Domineering>(size, None);
            let value = evaluator.value(&*rules, &key).unwrap();
            assert_eq!(store.add(value, value), store.integer(halves), "{size}");
        }
    }
}

#[test]
fn amazons_agrees_with_the_definition() {
    agrees_with_the_definition::<Amazons>("....XO##", &[(3, 3), (4, 2), (10, 1), (2, 5)], 160);
}

#[test]
fn clobber_agrees_with_the_definition() {
    agrees_with_the_definition::<Clobber>("XXXOOO.", &[(3, 3), (3, 4), (12, 1), (1, 11)], 120);
}

#[test]
fn toads_and_frogs_agrees_with_the_definition() {
    agrees_with_the_definition::<Toads>("TTTTFFFF.....#", &[(6, 1), (9, 1), (13, 1)], 450);
}

#[test]
fn nim_agrees_with_the_definition() {
    let (evaluator, store) = evaluator(1, 1 << 26);
    let (rules, key) = open::<Nim>("", Some("2,5,9,0,3 O"));
    assert_eq!(evaluator.value(&*rules, &key), Ok(store.nimber(13).unwrap()));
    assert_eq!(Plain::new(&store, &*rules).value(&key), Ok(store.nimber(13).unwrap()));
}

#[test]
fn the_images_of_a_region_have_one_form() {
    let forms = |(rules, key): Board| {
        let mut parts = Vec::new();
        rules.as_regions().unwrap().split(&key, &mut parts);
        let [Part::Region { region, negated, .. }] = parts[..] else { panic!("{parts:?}") };
        (region, negated)
    };
    let opposite = |(region, negated): (Region, bool)| (region, !negated);
    let ell = forms(board::<Domineering>(".##/..."));
    assert_eq!(forms(board::<Domineering>("####/#.../###.")), ell);
    assert_eq!(forms(board::<Domineering>("../.#/.#")), opposite(ell));
    let long = forms(board::<Clobber>("XXOXOXOXOO/X........."));
    assert_eq!(forms(board::<Clobber>("X./X./O./X./O./X./O./X./O./OO")), opposite(long));
    assert_eq!(forms(board::<Toads>("FT.FF.")), opposite(forms(board::<Toads>(".TT.F"))));
}

#[test]
fn a_board_too_large_for_the_memory_stops_and_leaves_room_for_the_next() {
    let (evaluator, store) = evaluator(2, 4 << 20);
    let (rules, key) = open::<Domineering>(":11x11", None);
    assert_eq!(evaluator.value(&*rules, &key), Err(Failure::Memory.into()));
    let (rules, key) = open::<Domineering>(":4x3", None);
    let value = evaluator.value(&*rules, &key).unwrap();
    assert_eq!(store.add(value, value), store.integer(-3));
}

#[test]
fn a_stop_ends_the_work() {
    let context = Context::new(2, 1 << 30);
    let evaluator = Evaluator::new(Arc::new(Store::new(&context).unwrap()), &context);
    let (rules, key) = open::<Amazons>("", None);
    std::thread::scope(|scope| {
        let work = scope.spawn(|| evaluator.value(&*rules, &key));
        context.stop.store(true, Relaxed);
        assert_eq!(work.join().unwrap(), Err(Failure::Interrupted.into()));
    });
}
