//! Games played at random when the rules are read. They refuse most games that we can't solve
//! before any work is spent on them, and show what GDL leaves unsaid, such as whose turn it is.

use zermelo_core::{BadInput, Score};

use crate::bits::Bits;
use crate::ground::Ground;
use crate::machine::{Joint, Machine, Options, Violation};

/// The positions of all the games together.
const POSITIONS: usize = 2_000;

/// A message lists no more moves than this.
const MAX_SHOWN: usize = 60;

/// The sum of the goals, if no trial comes to an end.
const USUAL_SUM: Score = 100;

/// A position of a trial. Unless the game is over, the next in the list follows from it.
pub struct Seen {
    pub facts: Bits,
    pub options: Options,
}

pub struct Trials {
    pub seen: Vec<Seen>,
    /// What the two goals add up to.
    pub sum: Score,
}

impl Trials {
    pub fn play(machine: Machine, ground: &Ground) -> Result<Trials, BadInput> {
        // Knuth's MMIX generator. It is written here because no update of a library may change it.
        let mut state = 0u64;
        let mut below = |count: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % count
        };
        let (mut seen, mut sum, mut line) = (Vec::new(), None, Vec::new());
        let mut facts = machine.layout.start.clone();
        while seen.len() < POSITIONS {
            let options = machine.options(&facts);
            let goals = machine.judge(&facts, &options, sum);
            let next = match goals.map_err(|why| refusal(machine, ground, why, &facts, &line))? {
                Some([a, b]) => {
                    sum = Some(a + b);
                    line.clear();
                    machine.layout.start.clone()
                }
                None => {
                    let joint = options.legal.each_ref().map(|moves| moves[below(moves.len())]);
                    line.push((joint, options.chooser()));
                    machine.next(&facts, joint)
                }
            };
            seen.push(Seen { facts: std::mem::replace(&mut facts, next), options });
        }
        Ok(Trials { seen, sum: sum.unwrap_or(USUAL_SUM) })
    }

    /// Each position that is not a leaf, with the facts after the move made from it.
    pub fn plies(&self) -> impl Iterator<Item = (&Seen, &Bits)> {
        let plies = self.seen.windows(2).filter(|pair| !pair[0].options.over);
        plies.map(|pair| (&pair[0], &pair[1].facts))
    }
}

fn refusal(
    machine: Machine,
    ground: &Ground,
    violation: Violation,
    facts: &Bits,
    line: &[(Joint, Option<usize>)],
) -> BadInput {
    // Where neither role has a choice, the longer name is less likely to be that of waiting.
    let name = |&(joint, chooser): &(Joint, Option<usize>)| {
        let [a, b] = [0, 1].map(|role| &*machine.layout.moves[role][usize::from(joint[role])]);
        [a, b][chooser.unwrap_or(usize::from(b.len() > a.len()))]
    };
    let when = match line.len() {
        0 => "at the start".into(),
        1..=MAX_SHOWN => format!("after {}", line.iter().map(name).collect::<Vec<_>>().join(" ")),
        plies => format!("after {plies} plies of a random game"),
    };
    let refusal = BadInput::new(format!("{} (found {when})", violation.cause));
    match ground.line_of(violation.atom, &machine.explain(facts)) {
        Some(line) => refusal.located(line),
        None => refusal,
    }
}
