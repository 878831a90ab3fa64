//! Graph files: what they mean, how their names are read, and what is refused.

use std::fmt::Write;

use zermelo_core::{Bounds, Game, Knowledge, Notation, Player};
use zermelo_rules::Graph;

fn file(positions: &str) -> String {
    format!("{{\"start\": \"a\", \"positions\": {{\n{positions}}}}}")
}

fn graph(positions: &str) -> Graph {
    Graph::read(&file(positions)).unwrap()
}

fn refusal(text: &str) -> String {
    Graph::read(text).unwrap_err().message
}

fn after(graph: &Graph, list: &str) -> Result<String, String> {
    let end = graph.play_list(graph.start(), list).map_err(|error| error.message)?;
    Ok(graph.write_position(&end))
}

const LOOP: &str = r#""end": {"score": -1, "turn": "second", "moves": {}},
    "b": {"moves": {"left": "a"}, "turn": "second"},
    "a": {"turn": "first", "moves": {"right": "end", "left": "b"}},
    "unreached": {"score": 0}"#;

#[test]
fn a_file_keeps_its_turns_scores_and_order_of_moves() {
    let graph = graph(LOOP);
    let [a, b, end] = ["a", "b", "end"].map(|name| graph.read_position(name).unwrap());
    assert_eq!(graph.start(), a);
    let labels: Vec<_> = graph.legal_moves(&a).iter().map(|&mv| graph.write_move(&a, mv)).collect();
    assert_eq!(labels, ["right", "left"]);
    assert_eq!(
        [a, b, end].map(|at| graph.turn(&at)),
        [Player::First, Player::Second, Player::First]
    );
    assert_eq!([a, end].map(|at| graph.score(&at)), [None, Some(-1)]);
    assert_eq!([a, b].map(|at| graph.bounds(&at)), [Bounds::new(-1, 0), Bounds::new(0, 1)]);
    assert_eq!(graph.unpack(&graph.key(&b)), b);
    assert!(graph.is_position("unreached") && !graph.is_position("left/right"));
}

#[test]
fn a_bad_move_list_names_the_move_and_the_cause() {
    let graph = graph(LOOP);
    assert_eq!(after(&graph, " left,left  right ").unwrap(), "end");
    assert_eq!(
        after(&graph, "left right").unwrap_err(),
        r#"move 2 of "left right": "b" has no move "right": it has "left""#
    );
    assert!(after(&graph, "right left").unwrap_err().contains("already over"));
    assert!(after(&graph, "\"left").unwrap_err().contains("has no move"));
}

#[test]
fn any_label_can_be_played_alone_or_in_quotes() {
    let labels = ["go on", "a,b", "x/y", "<script>", "", " ", "\"", "12.", "é\n", "\\", "go"];
    for label in labels {
        let json = |text: &str| serde_json::to_string(text).unwrap();
        let (mv, name) = (json(label), json(&format!("{label}!")));
        let graph = graph(&format!(
            r#""a": {{"turn": "first", "moves": {{{mv}: {name}}}}},
            {name}: {{"turn": "first", "moves": {{{mv}: ""}}}}, "": {{"score": 1}}"#
        ));
        assert_eq!(after(&graph, "").unwrap(), "a");
        assert_eq!(after(&graph, &format!("{mv}, {mv}")).unwrap(), "");
        assert_eq!(graph.split_moves(&format!("{mv}, {mv}")), [&mv, &mv]);
        assert_eq!(
            graph.write_move(&graph.start(), graph.read_move(&graph.start(), label).unwrap()),
            label
        );
        assert_eq!(graph.read_position(&name), graph.read_position(&format!("{label}!")));
        if !label.is_empty() {
            assert_eq!(after(&graph, label).unwrap(), format!("{label}!"));
        }
        if !label.is_empty() && label.trim() == label && label != "\"" {
            assert_eq!(after(&graph, &format!("{label} {label}")).unwrap(), "");
        }
    }
}

#[test]
fn whole_numbers_are_read_exactly_in_any_spelling() {
    let most = 1 << 53;
    for (json, score) in [
        ("1.0", 1),
        ("-0.0", 0),
        ("0e99999999999999999999", 0),
        ("1200", 1200),
        ("0.025E+3", 25),
        ("-1500e-2", -15),
        ("9007199254740991.0", most - 1),
        ("-9007199254740992", -most),
    ] {
        let graph = graph(&format!(r#""a": {{"score": {json}}}"#));
        assert_eq!(graph.score(&graph.start()), Some(score), "{json}");
    }
}

#[test]
fn values_are_small_and_keep_the_sign_and_order_of_scores() {
    let scores = [-(1 << 53), -7, 0, 3, 7, 1 << 40];
    let leaves = scores.map(|score: i64| format!(r#""{score}": {{"score": {score}}}"#)).join(",");
    let graph = graph(&format!(r#""a": {{"turn": "second", "moves": {{"x": "3"}}}}, {leaves}"#));
    let leaf = |score: i64| graph.read_position(&score.to_string()).unwrap();
    let values = scores.map(|score| graph.final_value(&leaf(score)).unwrap());
    assert_eq!(values, [-4, -2, 0, 1, 2, 3]);
    assert_eq!(values.map(|value| -graph.score_of(-value)), scores);
    assert_eq!(graph.bounds(&graph.start()), Bounds::new(-3, 4));
    assert_eq!(graph.max_score(), 1 << 53);
}

#[test]
fn a_bad_position_is_refused_by_name_line_and_cause() {
    for (position, cause) in [
        (r#"{"turn": "first", "moves": {"x": "z"}}"#, r#"move "x" leads to "z", which is not"#),
        (r#"{"turn": "first", "moves": {"x": "a", "x": "a"}}"#, r#"move "x" is repeated"#),
        (r#"{"score": 1}, "a": {"score": 1}"#, "is repeated"),
        (r#"{"score": 1, "score": 1}"#, r#"the key "score" is repeated"#),
        (r#"{"turn": "first", "moves": {}}"#, "dead end"),
        ("{}", "dead end"),
        (r#"{"turn": "first", "moves": {"x": "a"}, "score": 0}"#, "both moves and a score"),
        (r#"{"moves": {"x": "a"}}"#, r#""turn" is missing"#),
        (r#"{"turn": "third"}"#, r#"not "third""#),
        (r#"{"turn": 1}"#, r#"expected "first" or "second""#),
        (r#"{"turn": "first", "moves": ["a"]}"#, "expected an object from labels"),
        (r#"{"turn": "first", "moves": {"x": 1}}"#, "expected a position's name"),
        (r#"{"scor": 1}"#, r#"unknown key "scor""#),
        (r#"{"score": 0.5}"#, "not a whole number"),
        (r#"{"score": 1.00000000000000000001}"#, "not a whole number"),
        (r#"{"score": 1e-99999999999999999999}"#, "not a whole number"),
        (r#"{"score": 9007199254740993}"#, "too far from 0"),
        (r#"{"score": 1e400}"#, "too far from 0"),
        (r#"{"score": "1"}"#, "must be a number"),
        (r#"{"score": 1,}"#, "invalid JSON"),
    ] {
        let message = refusal(&file(&format!("\"a\": {position}")));
        assert!(message.starts_with("line 2, column "), "{message}");
        assert!(message.contains("position \"a\"") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "line 1, column 1: invalid JSON"),
        ("[]", "expected an object with"),
        (r#"{"positions": {}}"#, r#""start" is missing"#),
        (r#"{"start": "a"}"#, r#""positions" is missing"#),
        (r#"{"start": "a", "positions": {}}"#, r#"the start, "a", is not among"#),
        (r#"{"name": "a"}"#, r#"unknown key "name""#),
        (r#"{"start": "a", "positions": {"a": {"score": 0}}} x"#, "trailing characters"),
        (r#"{"positions": {"éé": {"score": 0.5   }}}"#, "line 1, column 32: "),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
    let nested = format!("\"a\": {{\"score\": {}{}}}", "[".repeat(1 << 20), "]".repeat(1 << 20));
    assert!(refusal(&file(&nested)).contains("must be a number"));
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let text = file(&LOOP.replace("left", "é\\u00e9"));
    assert!(Graph::read(&text).is_ok());
    for (end, _) in text.char_indices() {
        assert!(refusal(&text[..end]).contains("invalid JSON"), "{}", &text[..end]);
    }
}

#[test]
fn a_chain_of_a_million_positions_can_be_read_and_played() {
    let mut positions = String::from(r#""a": {"turn": "first", "moves": {"on": "1"}},"#);
    for (at, next) in (1..1_000_000).zip(2..) {
        write!(positions, r#""{at}": {{"turn": "second", "moves": {{"on": "{next}"}}}},"#).unwrap();
    }
    let graph = graph(&(positions + r#""1000000": {"score": 1}"#));
    assert_eq!(after(&graph, &"on ".repeat(1_000_000)).unwrap(), "1000000");
}

#[test]
fn every_move_of_a_very_wide_position_reads_back() {
    let moves: Vec<_> = (0..300_000).map(|label| format!(r#""{label}": "a""#)).collect();
    let graph = graph(&format!(r#""a": {{"turn": "first", "moves": {{{}}}}}"#, moves.join(",")));
    let at = graph.start();
    graph.for_each_move(&at, |mv| {
        assert_eq!(graph.read_move(&at, &graph.write_move(&at, mv)), Ok(mv))
    });
    assert!(graph.read_move(&at, "x").unwrap_err().message.ends_with("\"7\", …"));
}
