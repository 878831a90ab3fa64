//! Games are written in every layout that the grammars allow, and must read back as they were.

use fastrand::Rng;
use zermelo_core::text::{FileKind, Lines, Record};
use zermelo_core::{Family, GameVisitor, Notation, Parameters, Playable};

use super::Dialect::{self, Pdn, Pgn};
use crate::checkers::Checkers;
use crate::chess::Chess;

/// For each record of a file, its line, and the position at its end or why it is refused.
type Reading = Vec<(u64, Result<String, String>)>;

fn read<G: Notation>(game: &G, file: &str) -> Reading {
    let (mut lines, mut divider) = (Lines::new(file.as_bytes()), game.divider(FileKind::Batch));
    let end = |Record { line, content, .. }| {
        let end = content.and_then(|text| match game.is_position(&text) {
            true => game.read_position(&text),
            false => game.play_list(game.start(), &text),
        });
        (line, end.map(|end| game.write_position(&end)).map_err(|error| error.message))
    };
    std::iter::from_fn(|| divider.next_record(&mut lines).unwrap()).map(end).collect()
}

fn with_game<V: GameVisitor>(dialect: Dialect, visitor: V) -> V::Output {
    match dialect {
        Pgn => Chess::build(&Parameters::read("", &Chess::ABOUT).unwrap(), visitor),
        Pdn => Checkers::build(&Parameters::read("", &Checkers::ABOUT).unwrap(), visitor),
    }
    .unwrap()
}

struct File<'a>(&'a str);

impl GameVisitor for File<'_> {
    type Output = Reading;

    fn accept<G: Playable>(self, game: G) -> Reading {
        read(&game, self.0)
    }
}

/// Writes random games, each token in a way chosen at random.
struct Writer {
    rng: Rng,
    dialect: Dialect,
    text: String,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn put_any(&mut self, choices: &[&'static str]) {
        let choice = self.pick(choices);
        self.text += choice;
    }

    /// What may stand between any two tokens.
    fn gap(&mut self) {
        match self.rng.u8(..12) {
            0 => self.put_any(&["\n\n", "\t", "  \n ", "\n% 1-0 [FEN \"{(\"]\n", " ; plan a) {\n"]),
            1 => {
                self.put_any(&["{1-0 ) ; [%clk 0:01]}", " {One.\n\n[Event \"Two\"]\n1. *} ", "{}"])
            }
            2 | 3 => self.text += "\n",
            _ => self.text += " ",
        }
    }

    fn tags(&mut self, position: Option<&str>) {
        let mut tags =
            vec![("Event", "a \\\"] {b"), ("Site", "C:\\\\"), ("Result", "1-0"), ("Round", "")];
        tags.push(if self.dialect == Pgn { ("Variant", "Standard") } else { ("GameType", "21") });
        tags.retain(|_| self.rng.bool());
        tags.extend(position.map(|position| ("FEN", position)));
        self.rng.shuffle(&mut tags);
        for (name, value) in tags {
            let [inner, outer] =
                [&[" ", " ", "", "\n"][..], &["", "", " "]].map(|it| self.pick(it));
            self.text += &format!("[{outer}{name}{inner}\"{value}\"{outer}]");
            self.put_any(&["\n", "\n", " ", "", "\n\n", "\n; a remark\n"]);
        }
    }

    /// Writes up to `plies` random moves, with variations, and gives the position after them.
    fn moves<G: Notation>(
        &mut self,
        game: &G,
        mut at: G::Position,
        plies: usize,
        style: Style,
    ) -> G::Position {
        for ply in style.first_ply..style.first_ply + plies {
            let legal = game.legal_moves(&at);
            let Some(&mv) = self.rng.choice(&legal).filter(|_| game.score(&at).is_none()) else {
                break;
            };
            if style.is_numbered && (ply % 2 == 0 || self.rng.u8(..4) == 0) {
                self.text += &(ply / 2 + 1).to_string();
                match (ply % 2, self.dialect) {
                    (0, Pgn) => self.put_any(&[". ", ".", " ", ".\n", " . "]),
                    (0, Pdn) => self.put_any(&[". ", ".", ".\n"]),
                    _ => self.put_any(&["... ", "...", ". ... "]),
                }
            }
            let name = game.write_move(&at, mv);
            let is_spaced = self.dialect == Pdn && self.rng.u8(..8) == 0;
            self.text +=
                &if is_spaced { name.replace('-', " - ").replace('x', ": ") } else { name };
            if self.rng.u8(..4) == 0 {
                self.put_any(&["!", "?!", "$2", " $14", " +/-", " =/+", " ±", " !", "(?)"]);
            }
            self.gap();
            if self.rng.u8(..8) == 0 {
                self.text += "(";
                let plies = self.rng.usize(1..4);
                self.moves(game, at.clone(), plies, Style { first_ply: ply, ..style });
                self.put_any(&[")", ") ", ")\n"]);
            }
            at = game.play(&at, mv);
        }
        at
    }

    /// Writes one game, and gives its last position.
    fn game<G: Notation>(&mut self, game: &G) -> String {
        let mut start = game.start();
        let is_set_up = self.rng.bool();
        for _ in 0..if is_set_up { 6 } else { 0 } {
            start = game.play(&start, self.rng.choice(game.legal_moves(&start)).unwrap());
        }
        let (fen, before) = (game.write_position(&start), self.text.len());
        let by_command = is_set_up && self.dialect == Pdn && self.rng.u8(..3) == 0;
        self.tags((is_set_up && !by_command).then_some(&fen));
        // With neither tags nor numbers, a line is a list by itself.
        let is_numbered = self.text.len() == before || self.rng.u8(..4) > 0;
        if by_command {
            self.text += &format!("/FEN \"{fen}\"/ ");
        }
        let plies = self.rng.usize(..14);
        let end = self.moves(game, start, plies, Style { first_ply: 0, is_numbered });
        match self.dialect {
            Pgn => self.put_any(&["*", "1-0", "0-1", "1/2-1/2"]),
            Pdn => self.put_any(&["*", "1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1", "0-0"]),
        }
        self.put_any(&["\n\n", "\n", " ", " {resigns}\n", "\n\u{feff}"]);
        game.write_position(&end)
    }
}

#[derive(Clone, Copy)]
struct Style {
    first_ply: usize,
    is_numbered: bool,
}

impl GameVisitor for Writer {
    type Output = ();

    fn accept<G: Playable>(mut self, game: G) {
        for _ in 0..400 {
            self.text.clear();
            let written: Vec<_> = (0..self.rng.usize(1..5)).map(|_| Ok(self.game(&game))).collect();
            let ending = self.pick(&["\n", "\r\n", "\r"]);
            let found = read(&game, &self.text.replace('\n', ending));
            let found: Vec<_> = found.into_iter().map(|(_, end)| end).collect();
            assert_eq!(found, written, "\n{}", self.text);
        }
    }
}

#[test]
fn games_in_every_legal_layout_read_back() {
    for dialect in [Pgn, Pdn] {
        with_game(dialect, Writer { rng: Rng::with_seed(7), dialect, text: String::new() });
    }
}

/// Checks that a file has the records that stand one to a line in `plain`, and that they begin on
/// these lines.
#[track_caller]
fn assert_reads_as(dialect: Dialect, file: &str, plain: &str, lines: &[u64]) {
    let expected = with_game(dialect, File(plain)).into_iter().map(|(_, end)| Ok(end.unwrap()));
    let expected: Reading = lines.iter().copied().zip(expected).collect();
    assert_eq!(expected.len(), plain.lines().count());
    assert_eq!(with_game(dialect, File(file)), expected, "{file}");
}

const KINGS: &str = "k7/8/8/8/8/8/8/K7 w - - 0 1";

#[test]
fn a_game_without_its_result_ends_where_the_next_begins() {
    assert_reads_as(Pgn, "[Event \"a\"]\n1. e4\n\ne5\n[Event \"b\"]\n1. d4", "e4 e5\nd4", &[1, 5]);
    assert_reads_as(
        Pgn,
        "1. e4 e5\n1. d4\n1. c4\n1... c5\n2. g3",
        "e4 e5\nd4\nc4 c5 g3",
        &[1, 2, 3],
    );
    assert_reads_as(Pgn, "1. e4 e5\nd4 d5\n1. c4\ne5 2. g3", "e4 e5\nd4 d5\nc4 e5 g3", &[1, 2, 3]);
    let file = format!("[FEN \"{KINGS}\"]\n[FEN \"{KINGS}\"]\n# A remark.\nKb1\n{KINGS} ; again");
    assert_reads_as(Pgn, &file, &format!("{KINGS}\n[FEN \"{KINGS}\"] Kb1\n{KINGS}"), &[1, 2, 5]);
    assert_reads_as(
        Pdn,
        "1. 11-15* 23-19 0-1[Event \"b\"]1. 9-13*1. 9-14",
        "11-15 23-19\n9-13\n9-14",
        &[1; 3],
    );
}

#[test]
fn a_game_that_breaks_the_grammar_or_has_other_rules_is_refused_and_the_next_still_reads() {
    let long = format!("[Event \"a\"]\n1. e4 {{{}", "word\n".repeat(250_000));
    for (dialect, game, cause) in [
        (Pgn, "[Variant \"Atomic\"]\n1. e4 *", "the variant \"Atomic\""),
        (Pgn, "[Event \"a\"]\n1. e4 (1. d4 *", "the variation \"(1. d4 *\" is never closed"),
        (Pgn, "[Event \"a\"]\n1. e4 ) e5 *", "closes no variation"),
        (Pgn, "[Event \"a\n[Site \"b\"]\n1. e4 *", "is not a tag"),
        (Pgn, "[SetUp \"1\"]\n1. e4 *", "no FEN tag gives its position"),
        (Pgn, "7. e4 e5 *", "the moves begin at number 7"),
        (Pgn, "1. e4 -- 2. d4 *", "\"--\" is a null move"),
        (Pgn, "e4 {e5", "\"{e5\" is never closed"),
        (Pgn, "e4 7", "\"7\" is not a move"),
        (Pgn, &long, "is a comment never closed?"),
        (Pdn, "[GameType \"25\"]\n1. 11-15 *", "Russian draughts"),
        (Pdn, "[GameType \"21,B,8,8,N2,0\"]\n1. 11-15 *", "another board or notation"),
        (Pdn, "1. 11-15 /FEN \"B:W22:B1\"/ 1-5 *", "changes the position during the game"),
        (Pdn, "1. 1115 *", "\"1115\" is not a move"),
    ] {
        let found = with_game(dialect, File(&format!("{game}\n[Event \"next\"]\n*")));
        let [(1, Err(message)), (_, Ok(_))] = &found[..] else { panic!("{cause}: {found:?}") };
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn draughts_of_another_kind_is_one_record_and_is_refused_by_its_squares() {
    let file = "[Event \"A\"]\n1. c3-d4\nb6-a5 2. b2-c3 1-0\n\n[Event \"B\"]\n1. 32-28 19-23 \
        2. 28x19 14x23 3. 37-32 10-14 4. 41-37 *\n\n1. 11-45 *\n\n[Event \"C\"]\n1. 11-15\nWhite *";
    let reading = with_game(Pdn, File(file));
    let causes = ["Russian or Czech", "up to 41, like International", "not a square", "not a move"];
    assert_eq!(reading.len(), causes.len(), "{reading:?}");
    for ((_, end), cause) in reading.iter().zip(causes) {
        assert!(end.as_ref().is_err_and(|error| error.contains(cause)), "{end:?}");
    }
}
