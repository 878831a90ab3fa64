//! What the fuzz targets ask of a game that a parser has accepted.

use zermelo_dyngame::DynGame;

const PLIES: usize = 6;

/// Play isn't followed from a position whose moves have more words of keys than this.
const MAX_WORDS: usize = 1 << 10;

/// Plays a few moves from `key`. Each position and move that is written must read back.
pub fn play_on(game: &dyn DynGame, mut key: Vec<u64>) {
    let rules = game.rules();
    for ply in 0..PLIES {
        let mut next = Vec::new();
        let Some(node) = rules.successors(&key, false, MAX_WORDS, &mut next) else { return };
        // A game may find only in play that its rules are at fault.
        if rules.check_fault().is_err() {
            return;
        }
        assert_eq!(node.score.is_some(), next.is_empty(), "a leaf is a position with no moves");
        game.board(&key);
        rules.class_key(&key, true);
        let text = rules.position_text(&key);
        assert_eq!(game.locate(Some(&text), ""), Ok(key.clone()), "{text:?}");

        let names = rules.move_names(&key);
        let Some(choice) = (7 * ply + text.len()).checked_rem(names.len()) else { return };
        key = next[choice * key.len()..][..key.len()].to_vec();
        let name = &names[choice];
        assert_eq!(game.locate(Some(&text), name), Ok(key.clone()), "{name:?} from {text:?}");
    }
}

/// The same, from the start.
pub fn play(game: &dyn DynGame) {
    play_on(game, game.rules().start_key());
}
