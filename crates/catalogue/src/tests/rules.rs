//! The laws that tie a game's methods to each other.

use std::collections::BTreeSet;

use fastrand::Rng;
use zermelo_core::Playable;

use super::playout;

/// Gives how many positions it checked.
pub fn check<G: Playable>(game: &G, rounds: usize, random: &mut Rng) -> usize {
    let mut checked = 0;
    for round in 0..rounds {
        let positions = playout(game, random, round % 3);
        let mut record = Vec::new();
        checked += positions.len();
        for (ply, position) in positions.iter().enumerate() {
            packs_and_writes(game, position);
            if ply < 3 || random.u32(..4) == 0 {
                symmetries_keep_moves_and_scores(game, position);
            }
            if let Some(next) = positions.get(ply + 1) {
                let leads_on = |&mv: &G::Move| game.key(&game.play(position, mv)) == game.key(next);
                let mv = game.legal_moves(position).into_iter().find(leads_on).unwrap();
                record.push(game.write_move(position, mv));
            }
        }
        let end = game.play_list(game.start(), &record.join(" ")).unwrap();
        assert_eq!(game.key(&end), game.key(&positions[positions.len() - 1]));
        if game.score(&end).is_some() {
            assert!(game.play_list(end, &record[0]).unwrap_err().message.contains("already over"));
        }
        survives_typos(
            game,
            &positions[random.usize(..positions.len())],
            &record.join(" "),
            random,
        );
    }
    checked
}

fn packs_and_writes<G: Playable>(game: &G, position: &G::Position) {
    let (key, text, moves) =
        (game.key(position), game.write_position(position), game.legal_moves(position));
    assert_eq!(game.score(position).is_some(), moves.is_empty(), "{text}");
    assert!(game.score(position).is_none_or(|score| score.abs() <= game.max_score()), "{text}");
    assert_eq!(key.as_ref().len(), game.key(&game.start()).as_ref().len());
    assert!(game.is_position(&text), "{text}");

    for copy in [game.unpack(&key), game.read_position(&text).unwrap()] {
        assert_eq!((game.key(&copy), game.write_position(&copy)), (key.clone(), text.clone()));
        assert_eq!(
            (game.score(&copy), game.legal_moves(&copy)),
            (game.score(position), moves.clone())
        );
    }
    for mv in moves {
        let name = game.write_move(position, mv);
        assert_eq!(game.read_move(position, &name), Ok(mv), "{text}");
        assert!(!game.is_position(&name), "{name}");
    }
}

fn symmetries_keep_moves_and_scores<G: Playable>(game: &G, position: &G::Position) {
    let next_classes = |position: &G::Position| -> BTreeSet<G::Key> {
        let next = |mv| game.key(&game.canonical(&game.play(position, mv)));
        game.legal_moves(position).into_iter().map(next).collect()
    };
    assert_eq!(game.key(&game.transform(position, 0)), game.key(position));
    let mut images = (0..game.symmetries()).map(|symmetry| game.transform(position, symmetry));
    assert!(images.any(|image| game.key(&image) == game.key(&game.canonical(position))));
    for symmetry in 0..game.symmetries() {
        let image = game.transform(position, symmetry);
        assert_eq!(
            (game.turn(&image), game.score(&image)),
            (game.turn(position), game.score(position))
        );
        assert_eq!(next_classes(&image), next_classes(position));
        assert_eq!(game.key(&game.canonical(&image)), game.key(&game.canonical(position)));
    }
}

/// Damaged text gives an error, or a position that keeps the laws.
fn survives_typos<G: Playable>(game: &G, position: &G::Position, record: &str, random: &mut Rng) {
    let mut damage = |text: &str| {
        let mut letters: Vec<char> = text.chars().collect();
        for _ in 0..random.usize(1..4) {
            let (at, letter) = (
                random.usize(..=letters.len()),
                random.choice("XXOO../ #-;019apzé\0".chars().collect::<Vec<_>>()),
            );
            letters.splice(at..letters.len().min(at + random.usize(..2)), letter);
        }
        letters.into_iter().collect::<String>()
    };
    for _ in 0..40 {
        let board = game.read_position(&damage(&game.write_position(position)));
        for read in [board, game.play_list(game.start(), &damage(record))].into_iter().flatten() {
            packs_and_writes(game, &read);
        }
    }
}
