//! Endgame slices against the rules.

use fastrand::Rng;
use zermelo_core::{Bundle, Exits, Expansion, Key, Place, Playable, Retrograde, Sliced, Slices};
use zermelo_network::DynRules;

/// Unmoves are checked over the whole of each slice that is no larger than this.
const SMALL: u64 = 200_000;

/// A slice that is larger than this gets few samples, or none in a game that would need large tables.
const LARGE: u64 = 50_000_000;

/// Gives how many places it checked.
pub fn check<G: Playable + Sliced>(game: &G, random: &mut Rng) -> usize {
    let mut checked = 0;
    let [fast, plain] = [true, false].map(|simd| game.slices(simd));
    for (slice, material) in fast.materials().iter().enumerate() {
        assert!(material.needs.iter().all(|&need| need < slice));
        let few = if fast.retrograde().is_some_and(Retrograde::has_classes) { 3 } else { 0 };
        for _ in 0..if material.len < LARGE { 100 } else { few } {
            let place = Place::new(slice, random.u64(..material.len));
            for slices in [&fast, &plain] {
                follows_the_rules(game, &**slices, place);
            }
            if let Some(moves) = fast.retrograde() {
                a_line_has_the_exits_of_its_numbers(moves, &*fast, place);
                a_line_has_the_unmoves_of_its_numbers(moves, &*fast, place, random.u64(..));
                unmoves_find_the_moves_of(game, moves, &*fast, place);
            }
            checked += 1;
        }
        if let Some(moves) = plain.retrograde().filter(|_| material.len <= SMALL) {
            unmoves_invert_moves(moves, &*fast, slice);
        }
    }
    checked
}

/// A position from the largest slice whose network is small, if there is one.
pub fn small_ending<G: Playable + Sliced>(game: &G, random: &mut Rng) -> Option<G::Position> {
    let slices = game.slices(false);
    let (moves, materials) = (slices.retrograde()?, slices.materials());
    let slice = (0..materials.len()).take_while(|&slice| materials[slice].len < 60_000).last()?;
    let is_open = |&number: &u64| {
        let mut expansion = Expansion::default();
        moves.expand(slice, number..number + 1, true, &mut expansion);
        expansion.positions[0].legal && expansion.places.len() > 2
    };
    let number = (0..100).map(|_| random.u64(..materials[slice].len)).find(is_open)?;
    Some(game.unpack(&G::Key::from_words(&key_at(&*slices, Place::new(slice, number)))))
}

fn key_at(slices: &dyn Slices, place: Place) -> Vec<u64> {
    let mut key = Vec::new();
    slices.key(place, &mut key);
    key
}

fn follows_the_rules(rules: &dyn DynRules, slices: &dyn Slices, place: Place) {
    let (mut all, mut leaving) = (Expansion::default(), Expansion::default());
    if let Some(moves) = slices.retrograde() {
        let number = place.number();
        moves.expand(place.slice(), number..number + 1, true, &mut all);
        moves.expand(place.slice(), number..number + 1, false, &mut leaving);
        let unlisted = usize::from(leaving.positions[0].unlisted);
        assert_eq!(all.places.len(), leaving.places.len() + unlisted);
        if !all.positions[0].legal {
            return assert!(all.places.is_empty());
        }
    }
    let key = key_at(slices, place);
    assert_eq!((slices.locate(&key), slices.banked(&key)), (Some(place), 0));
    let needs = &slices.materials()[place.slice()].needs;
    // One place for all the images of a position.
    let class = |key: &[u64]| {
        let places = rules.image_keys(key).into_iter().map(|image| slices.locate(&image));
        places.min().flatten()
    };
    assert_eq!(slices.is_copy(place), class(&key) != Some(place));
    let next = rules.next_keys(&key);
    for after in next.chunks(key.len()).filter_map(|after| slices.locate(after)) {
        assert!(after.slice() == place.slice() || needs.contains(&after.slice()));
    }

    if slices.retrograde().is_none() {
        return;
    } else if rules.node(&key).score == Some(0) {
        return assert_eq!(all.places, [Place::DRAWN]);
    }
    let ends = |key: &[u64]| rules.node(key).score.is_some();
    let listed = all.places.iter().filter(|&&to| to.table() > 0).map(|&to| key_at(slices, to));
    let mut listed: Vec<_> = listed.filter(|key| !ends(key)).map(|key| class(&key)).collect();
    let mut legal: Vec<_> = next.chunks(key.len()).filter(|key| !ends(key)).map(class).collect();
    listed.sort();
    legal.sort();
    assert_eq!(listed, legal, "{}", rules.position_text(&key));
    assert_eq!(listed.len() < all.places.len(), next.chunks(key.len()).any(ends));
}

fn a_line_has_the_exits_of_its_numbers(moves: &dyn Retrograde, slices: &dyn Slices, place: Place) {
    let (slice, materials, first) = (place.slice(), slices.materials(), place.number() / 64 * 64);
    let line = first..materials[slice].len.min(first + 64);
    let (mut expansion, mut exits, mut classes) = (Expansion::default(), Exits::default(), vec![]);
    moves.expand(slice, line.clone(), false, &mut expansion);
    moves.exits(slice, line.clone(), &mut exits);
    moves.classes(slice, line, &mut classes);
    let mut start = 0;
    for (origin, position) in expansion.positions.iter().enumerate() {
        let mut due = expansion.places[start..position.end as usize].to_vec();
        let found =
            exits.places.iter().zip(&exits.origins).filter(|(_, from)| **from as usize == origin);
        let mut found: Vec<Place> = found.map(|(&to, _)| to).collect();
        start = position.end as usize;
        due.sort();
        found.sort();
        let staying = if position.legal { position.unlisted } else { Exits::NO_POSITION };
        assert_eq!((exits.staying[origin], &found), (staying, &due), "{}", materials[slice].name);
        let takes =
            |to: &Place| to.table() == 0 || materials[to.slice()].pieces < materials[slice].pieces;
        assert!(classes[origin] != 0 || position.unlisted == 0 && due.iter().all(takes));
    }
}

fn a_line_has_the_unmoves_of_its_numbers(
    moves: &dyn Retrograde,
    slices: &dyn Slices,
    place: Place,
    lanes: u64,
) {
    let (slice, line) = (place.slice(), place.number() / 64);
    let is_legal = |&number: &u64| {
        let mut expansion = Expansion::default();
        let end = slices.materials()[slice].len.min(number + 1);
        moves.expand(slice, number.min(end)..end, false, &mut expansion);
        expansion.positions.iter().any(|it| it.legal)
    };
    let singles = Vec::from_iter(Bundle { line, lanes }.numbers().filter(is_legal).map(Bundle::of));
    let together = [Bundle { line, lanes: singles.iter().map(|it| it.lanes).sum() }];
    let unmoved = |bundles: &[Bundle], may_merge| {
        let mut before = Vec::new();
        moves.unmoves(slice, bundles, may_merge, &mut before);
        let mut numbers = Vec::from_iter(before.into_iter().flat_map(Bundle::numbers));
        numbers.sort();
        numbers
    };
    let (mut due, mut merged) = (unmoved(&singles, false), unmoved(&together, true));
    assert_eq!(unmoved(&together, false), due, "{}", slices.materials()[slice].name);
    due.dedup();
    merged.dedup();
    assert_eq!(merged, due, "{}", slices.materials()[slice].name);
}

/// Each move from a place is unmoved once, and each unmove to it is a move.
fn unmoves_find_the_moves_of(
    rules: &dyn DynRules,
    moves: &dyn Retrograde,
    slices: &dyn Slices,
    place: Place,
) {
    let slice = place.slice();
    let results = |number: u64| {
        let mut expansion = Expansion::default();
        moves.expand(slice, number..number + 1, true, &mut expansion);
        expansion.places.retain(|to| to.table() == place.table());
        expansion.positions[0].legal.then_some(expansion.places)
    };
    let images = |place: &Place| {
        let keys = rules.image_keys(&key_at(slices, *place));
        keys.into_iter().filter_map(|key| slices.locate(&key)).collect::<Vec<_>>()
    };
    let unmoved = |places: &[Place], may_merge| {
        let (bundles, mut before): (Vec<_>, _) =
            (places.iter().map(|it| Bundle::of(it.number())).collect(), vec![]);
        moves.unmoves(slice, &bundles, may_merge, &mut before);
        before.into_iter().flat_map(Bundle::numbers).collect::<Vec<_>>()
    };
    let Some(after) = results(place.number()).filter(|after| !after.is_empty()) else { return };
    let mut all: Vec<Place> = after.iter().flat_map(images).collect();
    all.sort();
    all.dedup();
    let text = rules.position_text(&key_at(slices, place));
    assert_eq!(
        unmoved(&all, false).iter().filter(|&&it| it == place.number()).count(),
        after.len(),
        "{text}"
    );
    assert!(unmoved(&all, true).contains(&place.number()), "{text}");
    let own = images(&place);
    for after in unmoved(&[place], false).into_iter().filter_map(results) {
        assert!(after.is_empty() || after.iter().any(|to| own.contains(to)), "{text}");
    }
}

fn unmoves_invert_moves(moves: &dyn Retrograde, slices: &dyn Slices, slice: usize) {
    let numbers = 0..slices.materials()[slice].len;
    let (mut expansion, mut before, mut counts) =
        (Expansion::default(), Vec::new(), vec![0; numbers.end as usize]);
    moves.expand(slice, numbers.clone(), false, &mut expansion);
    let legal = numbers.filter(|&number| expansion.positions[number as usize].legal);
    moves.unmoves(slice, &legal.map(Bundle::of).collect::<Vec<_>>(), false, &mut before);
    before.into_iter().flat_map(Bundle::numbers).for_each(|number| counts[number as usize] += 1);
    let mut start = 0;
    for (number, position) in expansion.positions.iter().enumerate() {
        if position.unlisted > 0 || position.end > start {
            assert_eq!(counts[number], position.unlisted);
        }
        start = position.end;
    }
}
