//! The compiled game against the plain interpreter, and its symmetries against its own moves.

use std::collections::BTreeSet;

use fastrand::Rng;
use zermelo_core::{Game, Notation, Player};
use zermelo_gdl::Gdl;

use crate::plain::{Plain, Term, parse};
use crate::{CONNECT4, TICTACTOE};

type Position = <Gdl as Game>::Position;

fn facts_of(game: &Gdl, position: &Position) -> BTreeSet<Term> {
    let text = game.write_position(position);
    if text == "()" { BTreeSet::new() } else { parse(&text).into_iter().collect() }
}

fn check_symmetries(game: &Gdl, position: &Position) {
    let summary = |position: &Position, symmetry| {
        let after = game.legal_moves(position).into_iter().map(|mv| game.play(position, mv));
        let keys: BTreeSet<_> = after.map(|it| game.key(&game.transform(&it, symmetry))).collect();
        (game.turn(position), game.score(position), keys)
    };
    for symmetry in 1..game.symmetries() {
        let image = game.transform(position, symmetry);
        assert_eq!(summary(&image, 0), summary(position, symmetry));
        assert_eq!(game.key(&game.canonical(&image)), game.key(&game.canonical(position)));
    }
}

/// Compares all that the two say of so many positions of random play.
pub fn compare(text: &str, game: &Gdl, positions: usize, random: &mut Rng) {
    let mut plain = Plain::new(text);
    let start: BTreeSet<Term> =
        plain.ask("init", &BTreeSet::new(), &[]).into_iter().flatten().collect();
    let (mut position, mut facts) = (game.start(), start.clone());
    let first = usize::from(plain.roles[0].to_string() != game.roles()[0]);
    for _ in 0..positions {
        assert_eq!(facts_of(game, &position), facts, "{text}");
        let written = game.write_position(&position);
        assert!(game.is_position(&written));
        assert_eq!(game.key(&game.read_position(&written).unwrap()), game.key(&position));
        check_symmetries(game, &position);

        let is_over = !plain.ask("terminal", &facts, &[]).is_empty();
        let pairs = plain.ask(if is_over { "goal" } else { "legal" }, &facts, &[]);
        let of_role = |role: usize| {
            let own = pairs.iter().filter(|pair| pair[0] == plain.roles[role]);
            own.map(|pair| pair[1].clone()).collect::<Vec<Term>>()
        };
        assert_eq!(game.score(&position).is_some(), is_over, "{written} in {text}");
        if let Some(score) = game.score(&position) {
            let [a, b] = [first, 1 - first].map(|role| of_role(role)[0].0.parse::<i64>().unwrap());
            assert_eq!(score.signum(), (a - b).signum(), "{written} in {text}");
            assert!(score.abs() <= game.max_score() && (score == 0 || (a - b) % score == 0));
            (position, facts) = (game.start(), start.clone());
            continue;
        }
        let mover = if game.turn(&position) == Player::First { first } else { 1 - first };
        let (moves, waits) = (game.legal_moves(&position), of_role(1 - mover));
        let names: Vec<String> = moves.iter().map(|&mv| game.write_move(&position, mv)).collect();
        let mut terms = parse(&names.join(" "));
        let chosen = random.usize(..moves.len());
        assert_eq!(game.read_move(&position, &names[chosen]), Ok(moves[chosen]));
        let mut joint = [terms[chosen].clone(), waits[0].clone()];
        joint.rotate_left(mover);
        terms.sort();
        assert_eq!((terms, waits.len()), (of_role(mover), 1), "{written} in {text}");
        facts = plain.ask("next", &facts, &joint).into_iter().flatten().collect();
        position = game.play(&position, moves[chosen]);
    }
    assert_eq!(game.fault(), None);
}

#[test]
fn the_examples_play_as_their_rules_say() {
    for text in [TICTACTOE, CONNECT4] {
        compare(text, &crate::read(text).unwrap(), 150, &mut Rng::with_seed(1));
    }
}

/// A sentence of one of the relations that stratum `level` may use.
fn sentence(random: &mut Rng, level: usize, may_do: bool, words: &[&str]) -> String {
    let [a, b] = [(); 2].map(|()| words[random.usize(..words.len())]);
    match random.usize(..6) {
        0 => format!("(edge {a} {b})"),
        1 => format!("(true (box (of {a}) {b}))"),
        2 if may_do => format!("(does {} (go {a} {b}))", ["ann", "bob"][random.usize(..2)]),
        3 | 4 if level > 0 => format!("(view{} {a} {b})", random.usize(..level)),
        _ => format!("(true (cell {a} {b} {}))", ["x", "o"][random.usize(..2)]),
    }
}

/// Safe conditions, which give values to `?a` and `?b`.
fn conditions(random: &mut Rng, level: usize, recursive: bool, may_do: bool) -> String {
    let words = ["?a", "?b", "?c", "?a", "?b", "1", "3"];
    let mut all = vec!["(index ?a)".to_owned(), "(index ?b)".into(), "(index ?c)".into()];
    for _ in 0..random.usize(1..4) {
        let [a, b] = [(); 2].map(|()| sentence(random, level, may_do, &words));
        all.push(match random.usize(..9) {
            0 | 1 => format!("(not {a})"),
            2 => format!("(or {a} (not {b}) (distinct ?a ?c))"),
            3 => format!("(not (or {a} {b}))"),
            4 => format!("(or (and {a} (not (distinct (f ?a) (f ?b)))) {b})"),
            _ => sentence(random, level + usize::from(recursive), may_do, &words),
        });
    }
    random.shuffle(&mut all);
    all.join(" ")
}

fn random_game(random: &mut Rng) -> String {
    let mut rules = vec![
        "(role ann) (role bob) (index 1) (index 2) (index 3) (other ann bob) (other bob ann)
        (init (turn bob)) (<= (next (turn ?p)) (true (turn ?q)) (other ?p ?q))
        (<= (legal ?p wait) (role ?p)) (<= (next (box (of ?a) ?b)) (does ?p (go ?a ?b)))
        (init (time 0)) (<= (next (time (s ?t))) (true (time ?t)) (distinct ?t (s (s (s (s (s 0)))))))
        (<= terminal (true (time (s (s (s (s (s 0))))))))
        (<= (goal ann 80) ahead) (<= (goal bob 20) ahead)
        (<= (goal ann 30) (not ahead)) (<= (goal bob 70) (not ahead))
        (<= (edge ?a ?c) (edge ?a ?b) (edge ?b ?c) (distinct ?a ?c))"
            .to_owned(),
    ];
    for _ in 0..3 {
        let [a, b, c, d] = [(); 4].map(|()| random.usize(1..4));
        rules.push(format!("(edge {a} {b}) (init (cell {c} {d} x)) (init (cell {a} {d} o))"));
    }
    let mut rule = |head: &str, level, recursive, may_do| {
        rules.push(format!("(<= {head} {})", conditions(random, level, recursive, may_do)));
    };
    for level in [0, 0, 1, 1, 2, 2] {
        rule(&format!("(view{level} ?a ?b)"), level, true, false);
    }
    for head in ["(cell ?a ?b x)", "(cell ?a ?b x)", "(cell ?b ?a o)", "(box (of ?a) ?b)"] {
        rule(&format!("(next {head})"), 3, false, true);
    }
    for head in ["(legal ?p (go ?a ?b)) (true (turn ?p))", "ahead"] {
        rule(head, 3, false, false);
        rule(head, 3, false, false);
    }
    random.shuffle(&mut rules);
    rules.join("\n")
}

#[test]
fn random_rules_play_as_they_say() {
    let mut random = Rng::with_seed(2);
    let mut with_a_choice = 0;
    for _ in 0..150 {
        let text = random_game(&mut random);
        let game = crate::read(&text).unwrap_or_else(|error| panic!("{error} in {text}"));
        assert!(!game.may_loop());
        with_a_choice += usize::from(game.legal_moves(&game.start()).len() > 1);
        compare(&text, &game, 12, &mut random);
    }
    assert!(with_a_choice > 100);
}

#[test]
fn a_rule_that_breaks_a_symmetry_removes_it() {
    let diagonal = "(<= (three ?p) (true (cell 1 3 ?p)) (true (cell 2 2 ?p)) (true (cell 3 1 ?p)))";
    let corners = "(<= (three ?p) (true (cell 1 1 ?p)) (true (cell 1 2 ?p)) (true (cell 3 3 ?p)))";
    let left_side = "(<= (free 1 ?row) (true (cell 1 ?row o)) (not (true (cell 1 ?row x))))";
    for (text, symmetries) in [
        (TICTACTOE.to_owned(), 8),
        (TICTACTOE.replace(diagonal, ""), 4),
        (format!("{TICTACTOE} {left_side}"), 2),
        (format!("{TICTACTOE} {corners}"), 1),
        (CONNECT4.to_owned(), 2),
    ] {
        let game = crate::read(&text).unwrap();
        assert_eq!(game.symmetries(), symmetries, "{text}");
        compare(&text, &game, 40, &mut Rng::with_seed(3));
    }
}
