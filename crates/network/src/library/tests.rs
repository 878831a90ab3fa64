//! A made-up game whose wins are longer than a byte can count.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use zermelo_core::{
    BadInput, Bundle, Context, Expanded, Expansion, Game, Material, Notation, Place, Player,
    Retrograde, Score, Slices,
};

use super::Build;
use crate::{Folder, Identity, Job, Lookup, Truth};

const RUNGS: u64 = 600;
const LENS: [u64; 2] = [RUNGS, 120 * RUNGS];

/// A player steps down a rung of a ladder, or on the upper floor may jump to the lower one. A key is
/// the floor, the rung and the turn.
struct Ladders {
    materials: Vec<Material>,
    has_classes: bool,
}

fn after(floor: usize, rung: u64) -> impl Iterator<Item = Place> {
    let step = (!rung.is_multiple_of(RUNGS)).then(|| Place::new(floor, rung - 1));
    let may_jump = floor == 1 && rung.is_multiple_of(50);
    step.into_iter().chain(may_jump.then(|| Place::new(0, rung / 50 * 7 % RUNGS)))
}

impl Game for Ladders {
    type Position = [u64; 3];
    type Move = Place;
    type Key = [u64; 3];

    fn start(&self) -> [u64; 3] {
        [1, 1, 0]
    }

    fn turn(&self, position: &[u64; 3]) -> Player {
        [Player::First, Player::Second][position[2] as usize]
    }

    fn moves<B>(
        &self,
        at: &[u64; 3],
        visit: impl FnMut(Place) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        after(at[0] as usize, at[1]).try_for_each(visit)
    }

    fn play(&self, position: &[u64; 3], to: Place) -> [u64; 3] {
        [to.slice() as u64, to.number(), 1 - position[2]]
    }

    fn score(&self, position: &[u64; 3]) -> Option<Score> {
        (position[..2] == [0, 0]).then(|| self.turn(position).view(-1))
    }

    fn key(&self, position: &[u64; 3]) -> [u64; 3] {
        *position
    }

    fn unpack(&self, key: &[u64; 3]) -> [u64; 3] {
        *key
    }
}

impl Notation for Ladders {
    fn write_move(&self, _: &[u64; 3], to: Place) -> String {
        format!("{to:?}")
    }

    fn read_move(&self, _: &[u64; 3], _: &str) -> Result<Place, BadInput> {
        unreachable!()
    }

    fn write_position(&self, position: &[u64; 3]) -> String {
        format!("{position:?}")
    }

    fn read_position(&self, _: &str) -> Result<[u64; 3], BadInput> {
        unreachable!()
    }
}

impl Slices for Ladders {
    fn scheme(&self) -> &'static str {
        "ladders-1"
    }

    fn materials(&self) -> &[Material] {
        &self.materials
    }

    fn locate(&self, key: &[u64]) -> Option<Place> {
        Some(Place::new(key[0] as usize, key[1]))
    }

    fn key(&self, place: Place, key: &mut Vec<u64>) {
        key.extend([place.slice() as u64, place.number(), 0]);
    }

    fn weight(&self, place: Place) -> (u32, u64) {
        (1, LENS[place.slice()])
    }

    fn hold_all_loops(&self) -> bool {
        true
    }

    fn retrograde(&self) -> Option<&dyn Retrograde> {
        Some(self)
    }

    fn packed_bytes(&self, _: usize) -> f64 {
        1.0
    }
}

impl Retrograde for Ladders {
    fn expand(&self, slice: usize, numbers: Range<u64>, all: bool, out: &mut Expansion) {
        for rung in numbers {
            let is_listed = |to: &Place| all || to.slice() != slice;
            out.places.extend(after(slice, rung).filter(is_listed));
            let unlisted = after(slice, rung).filter(|to| !is_listed(to)).count() as u8;
            out.positions.push(Expanded { legal: true, unlisted, end: out.places.len() as u32 });
        }
    }

    fn unmoves(&self, _: usize, bundles: &[Bundle], _: bool, before: &mut Vec<Bundle>) {
        let above = bundles.iter().flat_map(|bundle| bundle.numbers()).map(|rung| rung + 1);
        before.extend(above.filter(|rung| rung % RUNGS != 0).map(Bundle::of));
    }

    fn turned(&self, _: usize, numbers: &[u64], turned: &mut Vec<u64>) {
        turned.extend(numbers);
    }

    fn has_classes(&self) -> bool {
        self.has_classes
    }
}

#[test]
fn distances_past_a_byte_are_kept_in_memory_and_in_parts() {
    let mut due: [Vec<Truth>; 2] = Default::default();
    for (floor, rung) in (0..2).flat_map(|floor| (0..LENS[floor]).map(move |rung| (floor, rung))) {
        let moves = after(floor, rung).map(|to| due[to.slice()][to.number() as usize]);
        let moves: Vec<Truth> = moves.map(|truth| truth.one_ply_before(false)).collect();
        due[floor].push(Truth::of_moves(moves.into_iter()).unwrap_or(Truth::leaf(-1)));
    }
    let longest = due[1].iter().filter(|truth| truth.score > 0).map(|truth| truth.distance).max();
    assert!(longest > Some(600));

    for (has_classes, memory) in
        [(false, 1 << 26), (false, 1 << 20), (true, 1 << 26), (true, 1 << 20)]
    {
        let material = |floor: usize| Material {
            name: format!("floor-{floor}"),
            pieces: floor as u32,
            len: LENS[floor],
            needs: (0..floor).collect(),
        };
        let game = Arc::new(Ladders { materials: vec![material(0), material(1)], has_classes });
        let (context, folder) = (Context::new(2, memory), tempfile::tempdir().unwrap());
        let job = Job { rules: &*game, start: &game.start(), symmetric: true, context: &context };
        let identity = &Identity { game: "ladders".into(), source: None };
        let build = Build {
            folder: folder.path(),
            identity,
            slices: game.clone(),
            outcomes: false,
            job: &job,
        };
        assert_eq!(build.forecast(1).parts, if memory == 1 << 20 { 2 } else { 1 });
        assert_eq!(build.run(&[0, 1]).unwrap(), [0, 1]);
        assert_eq!(build.library().unwrap().tally(1).unwrap().longest, longest);

        let mut library = build.library().unwrap().with(&*game);
        for (rung, &truth) in (0..).zip(&due[1]) {
            assert_eq!(library.truth(&[1, rung, 0]).unwrap(), Some(truth), "{rung}");
        }
        assert_eq!(library.verify(&job).unwrap().positions, LENS[0] + LENS[1]);
    }
}
