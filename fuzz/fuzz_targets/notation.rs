//! Positions and move lists. The first line picks a game, the second is a position, and moves follow.

#![no_main]

use std::sync::{Arc, LazyLock};

use zermelo_dyngame::DynGame;

static GAMES: LazyLock<Vec<(String, Arc<dyn DynGame>)>> = LazyLock::new(|| {
    let mut games = Vec::new();
    for about in zermelo_catalogue::entries() {
        for sample in about.samples {
            let name = format!("{}{sample}", about.name);
            games.push((name.clone(), zermelo_catalogue::named(&name).unwrap().1));
        }
    }
    let gdl = include_str!("../../examples/gdl/tictactoe.kif");
    games.push(("gdl".into(), zermelo_gdl::open(gdl, &zermelo_core::Lease::unlimited()).unwrap()));
    for (name, source) in [
        ("rules-cells", include_str!("../../crates/zermelo/tests/format-1/rules-cells/source.txt")),
        ("rules-pits", include_str!("../../examples/rules/kalah.toml")),
        ("rules-chains", include_str!("../../examples/rules/draughts.toml")),
        ("rules-mills", include_str!("../../examples/rules/six-mens-morris.toml")),
        ("rules-gifts", include_str!("../../examples/rules/quarto.toml")),
        ("rules-shapes", include_str!("../../examples/rules/l-game.toml")),
        ("rules-stacks", include_str!("../../examples/rules/gobblet-gobblers.toml")),
    ] {
        games.push((name.into(), zermelo_rulefile::open(source, "").unwrap().1));
    }
    games
});

/// The game of this name. Any other bytes pick one by their sum.
fn picked(name: &[u8]) -> &'static dyn DynGame {
    let sum: usize = name.iter().map(|&byte| usize::from(byte)).sum();
    &*GAMES.iter().find(|game| game.0.as_bytes() == name).unwrap_or(&GAMES[sum % GAMES.len()]).1
}

/// Random bytes are seldom a position, so a few of them may stand for changes to a real one.
fn changed(game: &dyn DynGame, changes: &[u8]) -> String {
    let mut text = game.rules().position_text(&game.rules().start_key()).into_bytes();
    for change in changes.chunks_exact(2) {
        let at = usize::from(change[0]) % text.len();
        text[at] = change[1];
    }
    String::from_utf8_lossy(&text).into_owned()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut lines = bytes.splitn(3, |&byte| byte == b'\n');
    let [name, head, moves] = [(); 3].map(|()| lines.next().unwrap_or_default());
    let game = picked(name);
    let moves = String::from_utf8_lossy(moves);
    game.move_list(&moves);
    let _ = game.replay(&game.rules().start_key(), &moves);
    for position in [String::from_utf8_lossy(head).into_owned(), changed(game, head)] {
        if let Ok(key) = game.locate(Some(&position), &moves) {
            zermelo_fuzz::play_on(game, key);
        }
        if let Some(boards) = game.rules().either_side() {
            let _ = boards.read_board_key(&position);
        }
    }
});
