//! A mistake gets its line, its cause and a suggestion.

use zermelo_core::{Game, Notation};
use zermelo_gdl::Gdl;

use crate::TICTACTOE;

fn refusal(text: &str) -> String {
    crate::read(text).err().unwrap_or_else(|| panic!("accepted: {text}")).message
}

#[test]
fn a_faulty_rule_is_named_by_its_line() {
    let line = format!("line {}: ", TICTACTOE.lines().count() + 1);
    for (rule, cause, advice) in [
        ("(<= won (three x)", "never closed", "add a \")\""),
        ("(<= won (three x)\n(<= room won)", "still open at the rule on line", "add a \")\""),
        ("(index 4))", "closes nothing", "remove it"),
        ("((index 4))", "a name must follow", "remove the spare"),
        ("won :- three(x)", "is not KIF", "(<= (head ?x)"),
        ("(=> (three x) won)", "begins no rule", "(<= HEAD"),
        ("(<= (three ?q) won)", "?q is unsafe", "add a condition"),
        ("(<= won (not (three ?p)))", "?p is unsafe", "add a condition"),
        ("(<= won (or room (three ?p)) (distinct ?p x))", "?p is unsafe", "add a condition"),
        ("(<= (three ?plyer) (role ?player))", "?plyer is unsafe", "write ?player"),
        ("(<= won (three x o))", "2 arguments here, but 1 on line", "make them agree"),
        ("(<= won (true cell 1 1 x))", "4 arguments, but takes 1", "(true (NAME"),
        ("(<= won (distinct x))", "takes two terms", "(distinct ?a ?b)"),
        ("(<= (not won) room)", "can't stand here", "one relation as its head"),
        ("(<= won (not terminal))", "not stratified", "define \"terminal\" without \"won\""),
        ("(<= (nxet (control x)) won)", "no rule uses \"nxet\"", "did you mean next?"),
        ("(<= (true (control x)) won)", "may conclude \"true\"", "\"init\" or \"next\""),
        ("(<= terminal (does x noop))", "may not depend on \"does\"", "record the move"),
        ("(<= (init (control o)) won)", "may not depend on \"true\"", "the start must"),
        ("(<= (legal y noop) won)", "\"y\" is not a role", "\"x\" or \"o\""),
        ("(<= (goal x win) won)", "the goal is \"win\"", "0 to 100"),
        ("(role z)", "a third role", "two players"),
        ("(role random)", "chance", "without chance"),
        ("(<= (sees x won) won)", "hidden information", "perfect information"),
        ("(legal o look)", "both roles choose at once", "a single move, such as noop"),
        ("(<= (goal o 100) (three x))", "o has two goals, 0 and 100", "excludes the other"),
        ("(<= (index (s ?n)) (index ?n))", "limit of 1000 bytes in a term", "count with a table"),
    ] {
        let message = refusal(&format!("{TICTACTOE}{rule}"));
        let is_whole = message.contains(cause) && message.contains(advice);
        assert!(message.starts_with(&line) && is_whole, "{rule}: {message}");
    }
}

#[test]
fn a_condition_that_can_never_hold_is_false_and_gets_a_warning() {
    let plain = crate::read(TICTACTOE).unwrap();
    for (rule, warning, is_likely_slip) in [
        ("(<= won (thre x))", "defines \"thre\", so it is never true; did you mean three?", true),
        ("(<= won (cell 1 1 x))", "so write (true (cell …))", true),
        (
            "(<= won (true (cel 1 1 x)))",
            "gives \"cel\", so it is never true; did you mean cell?",
            true,
        ),
        ("(<= room (not (resigned x)) room)", "defines \"resigned\", so it is never true", false),
        ("(<= (base (score ?n)) (tally ?n))", "defines \"tally\", so it is never true", false),
    ] {
        let text = format!("{TICTACTOE}{rule}");
        let game = crate::read(&text).unwrap();
        assert_eq!(game.legal_moves(&game.start()).len(), plain.legal_moves(&plain.start()).len());
        let [found] = &zermelo_gdl::warnings(&text).unwrap()[..] else { panic!("{rule}") };
        assert!(found.message.ends_with(warning), "{}", found.message);
        assert_eq!((found.line, found.is_likely_slip), (text.lines().count(), is_likely_slip));
    }
    assert!(zermelo_gdl::warnings(TICTACTOE).unwrap().is_empty());
}

#[test]
fn a_game_that_we_cannot_solve_is_refused_with_the_reason() {
    for (old, new, reason) in [
        ("(role o)", "", "there is one role"),
        ("(role o)", "(roel o)", "did you mean role?"),
        ("(<= terminal", "(<= over", "no rule concludes \"terminal\""),
        ("?player 50", "?player 40", "only constant-sum games"),
        ("(role ?player) (not won)", "(role ?player) (not won) won", "has no goal"),
        ("(or won (not room))", "won", "has no legal move, yet the game is not over"),
    ] {
        let message = refusal(&TICTACTOE.replace(old, new));
        assert!(message.contains(reason), "{new}: {message}");
    }
    assert!(refusal("").contains("no roles"));
}

#[test]
fn a_file_past_a_limit_is_refused() {
    assert!(refusal(&" ".repeat(5 << 20)).contains("a GDL file may have at most 4M"));
    let numbers: String = (0..200).map(|number| format!("(n {number})")).collect();
    let relations: String = (0..2000).map(|number| format!("(r{number} 1)")).collect();
    let variables: String = (0..65).map(|number| format!("(index ?v{number})")).collect();
    for (more, limit) in [
        ("(f ".repeat(100_000), "64 brackets"),
        (relations, "2000 relations"),
        (format!("(<= won {variables})"), "64 variables"),
        (format!("(<= won {})", "room ".repeat(501)), "500 conditions"),
        (format!("(<= won {})", "(or room won)".repeat(40)), "multiplied out"),
        (format!("{numbers} (<= (init (far ?a ?b)) (n ?a) (n ?b))"), "16384 facts"),
        (format!("{numbers} (<= (legal x (m ?a ?b ?c)) (n ?a) (n ?b) (n ?c))"), "65535 different"),
        (format!("{numbers} (<= won (n ?a) (n ?b) (n ?c))"), "2000000 rules"),
        (format!("{numbers} (<= (index 1) (n ?a) (n ?b) (n ?c) (n ?d))"), "60000000 steps"),
    ] {
        let message = refusal(&format!("{TICTACTOE}{more}"));
        assert!(message.contains("past the limit") && message.contains(limit), "{message}");
    }
}

/// A game that goes wrong only if X says yes twenty times running, which no trial does.
fn combination_lock(at_the_end: &str) -> Gdl {
    let steps: String = (0..20).map(|step| format!("(after {step} {})", step + 1)).collect();
    let text = format!(
        "(role x) (role o) {steps} (init (at 0)) (legal x yes) (legal x no) (legal o noop)
        (<= (next (at ?b)) (true (at ?a)) (after ?a ?b) (does x yes)) (<= (next (at ?a)) (true (at ?a)))
        (<= (next out) (does x no)) (<= terminal (true out)) (goal x 50) (goal o 50) {at_the_end}"
    );
    crate::read(&text).unwrap()
}

#[test]
fn a_violation_that_only_play_finds_is_a_fault() {
    for (rule, cause) in
        [("(<= (legal o look) (true (at 20)))", "choose at once"), ("", "go on for ever")]
    {
        let game = combination_lock(rule);
        let mut position = game.play_list(game.start(), &"yes ".repeat(19)).unwrap();
        assert_eq!((game.score(&position), game.fault()), (None, None));
        while game.score(&position).is_none() {
            position = game.play_list(position, "yes").unwrap();
        }
        assert!(game.fault().unwrap().0.contains(cause));
    }
}

#[test]
fn a_bad_move_or_position_says_what_would_do() {
    let game = crate::read(TICTACTOE).unwrap();
    let moves = |list| game.play_list(game.start(), list).unwrap_err().message;
    assert!(moves("(mark 1 1) (mark 1 1)").contains("not legal for o, who can play (mark 1 2)"));
    assert!(moves("(mark 1").starts_with("move 1 of"));
    let position = |text| game.read_position(text).unwrap_err().message;
    assert!(position("(control x) (cel 1 1 x)").ends_with("did you mean (cell 1 1 x)?"));
    assert!(position("(cell 1 1 x)").contains("whose turn it is"));
    assert_eq!(game.fault(), None);
}
