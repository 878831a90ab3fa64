//! Lays out an expression's summands as the parts of a board.

use zermelo_cgt::language::{Summand, Walk};
use zermelo_core::Context;
use zermelo_thermography::economist::{Board, Spot};
use zermelo_thermography::{Cycles, Method, Rational, Settings, Side, Thermographer};

use super::super::analysis::run;
use super::super::names::Parts;
use super::super::sums::heap_factor;
use crate::{Calculator, Error, ErrorKind};

/// A game without loops is played as written, or on its board, unless that opens more positions
/// than this. Then it is played in canonical form.
const MAX_WRITTEN: u64 = 200_000;
const BYTES_FOR_WRITTEN: usize = 128 << 20;

pub(super) struct Setup {
    pub board: Board<Parts>,
    pub spots: Vec<Spot>,
    pub texts: Vec<String>,
    /// If a part has a ko: whether some part's mean depends on the komaster.
    pub hyperactive: Option<bool>,
    /// What is left for solving the sum exactly.
    pub context: Context,
}

impl Setup {
    pub fn new(
        calculator: &mut Calculator,
        expression: &str,
        komaster: Side,
    ) -> Result<Setup, Error> {
        let (summands, mut walks, mut hyperactive) =
            (calculator.summands(expression)?, Vec::new(), None);
        for summand in &summands {
            let walk = playable(calculator, summand)?;
            if summand.loops {
                let found = is_hyperactive(&walk, walk.is_go(), komaster, calculator.context())?;
                hyperactive = hyperactive.max(found);
            }
            walks.push(walk);
        }
        let (parts, whole) = (Parts(walks), calculator.context());
        let spare = whole.part(4);
        let context = whole.part(parts.0.iter().map(heap_factor).max().unwrap_or(1));
        // Only Go can still have a cycle to bar.
        let (method, cycles, starts) = (Method::TopDown, Cycles::Bar, parts.starts());
        let settings = Settings { komaster, method, cycles, context, ..Settings::default() };
        let mut board = Board::new(parts, settings);
        let spots: Result<_, _> = starts.into_iter().map(|start| board.add(start)).collect();
        board.tree().check()?;
        let spots = spots.map_err(|cause| board.tree().explain(cause, Parts::name))?;
        let texts = summands.into_iter().map(|summand| summand.text).collect();
        Ok(Setup { board, spots, texts, hyperactive, context: spare })
    }
}

/// The mean, and whether a ko was met.
fn mean(walk: &Walk, settings: Settings) -> Result<(Rational, bool), Error> {
    run(Thermographer::new(walk.clone(), settings), |thermographer| {
        Ok((thermographer.thermograph(&walk.start)?.mean(), thermographer.counts().kos > 0))
    })
}

fn playable(calculator: &mut Calculator, summand: &Summand) -> Result<Walk, Error> {
    let (walk, context) = (calculator.walk(summand, true)?, calculator.context());
    if summand.loops {
        return Ok(walk);
    }
    let context = context.part(4).up_to(BYTES_FOR_WRITTEN);
    let (method, most_positions) = (Method::TopDown, MAX_WRITTEN);
    match mean(&walk, Settings { method, most_positions, context, ..Settings::default() }) {
        Err(error) if error.kind() == ErrorKind::TooLarge => calculator.walk(summand, false),
        result => result.map(|_| walk),
    }
}

/// `None` if there is no ko. Refuses interdependent kos, except in Go.
fn is_hyperactive(
    walk: &Walk,
    go: bool,
    komaster: Side,
    context: Context,
) -> Result<Option<bool>, Error> {
    let (method, cycles) =
        if go { (Method::TopDown, Cycles::Bar) } else { (Method::BottomUp, Cycles::Refuse) };
    let settings = Settings { komaster, method, cycles, context, ..Settings::default() };
    let (own, has_ko) = mean(walk, settings.clone())?;
    if !has_ko {
        return Ok(None);
    }
    match mean(walk, Settings { komaster: !komaster, ..settings }) {
        // A cycle that only the other komaster meets doesn't spoil this game.
        Err(error) if error.kind() == ErrorKind::BadInput => Ok(Some(false)),
        other => Ok(Some(other?.0 != own)),
    }
}
