//! Decides what an expression's thermograph is of: a canonical form, a tree, one game with ko, or
//! a sum with ko, which has a thermograph for each part, and one of its own if it is small.

use zermelo_cgt::language::{Summand, Walk};
use zermelo_cgt::{Failure, Value};
use zermelo_core::Context;
use zermelo_thermography::economist::Board;
use zermelo_thermography::{self as inner, Cycles, Method, Product, Rational, Settings, Side};

use super::analysis::{Request, Subject, outline, walls};
use super::names::Parts;
use super::{Thermograph, ThermographMethod, komaster_of};
use crate::{Calculator, Error, ErrorKind, Komaster};

/// The main lines of a canonical form are extras, and get only this many bytes.
const BYTES_FOR_LINES: usize = 16 << 20;

/// A sum with ko has walls only if its parts have at most this many positions, and moves, between
/// them.
const MAX_POSITIONS: u64 = 20_000;
const MAX_MOVES: usize = 200_000;

pub(super) fn thermograph(
    calculator: &mut Calculator,
    expression: &str,
    request: &Request,
) -> Result<Thermograph, Error> {
    let summands = calculator.summands(expression)?;
    let text = expression.split_whitespace().collect::<Vec<_>>().join(" ");
    if request.options.tree {
        return as_one_game(calculator, text, &summands, request);
    }
    let rest = calculator.canonical_sum(&summands)?;
    let (looped, plain): (Vec<_>, Vec<_>) = summands.iter().partition(|summand| summand.loops);
    match (&looped[..], number(calculator, rest)) {
        ([], _) => canonical(calculator, text, rest, request),
        ([only], Some(shift)) => as_written(calculator, text, only, shift, request),
        _ => {
            let (mut parts, mut walks) = (Vec::new(), vec![(calculator.walk_value(rest), 1)]);
            for (summand, copies) in calculator.distinct_loops(&summands) {
                walks.push((calculator.walk(summand, false)?, copies));
            }
            for summand in looped {
                parts.push(as_written(
                    calculator,
                    summand.text.clone(),
                    summand,
                    Rational::ZERO,
                    request,
                )?);
            }
            if !plain.is_empty() {
                let texts: Vec<_> = plain.iter().map(|summand| &*summand.text).collect();
                parts.push(canonical(calculator, texts.join(" + "), rest, request)?);
            }
            sum(&text, parts, request, |komaster| {
                sum_with_ko(&walks, komaster, calculator.context())
            })
        }
    }
}

fn number(calculator: &Calculator, value: Value) -> Option<Rational> {
    calculator.store().as_number(value).map(|number| number.to_ratio().into())
}

/// Go's silly lines hold long cycles and are far too many to open, so it alone bars cycles.
fn settings(calculator: &Calculator, request: &Request, loops: bool, go: bool) -> Settings {
    let top_down = go || request.options.tree && !loops && !request.needs_all_followers();
    let method = match request.options.method {
        Some(ThermographMethod::TopDown) => Method::TopDown,
        None if top_down => Method::TopDown,
        _ => Method::BottomUp,
    };
    let cycles = if go { Cycles::Bar } else { Cycles::Refuse };
    Settings { method, cycles, context: calculator.context(), ..Settings::default() }
}

/// The thermographer doesn't count what a position holds on the heap: a board's key, or a list of
/// parts. So it is given a share of the memory.
pub(super) fn heap_factor(walk: &Walk) -> usize {
    if walk.is_board() && !walk.is_go() { 2 } else { 1 }
}

fn canonical(
    calculator: &mut Calculator,
    text: String,
    value: Value,
    request: &Request,
) -> Result<Thermograph, Error> {
    let (options, walk) = (request.options, calculator.walk_value(value));
    let mut settings = settings(calculator, request, false, false);
    let needs_walk = options.followers.is_some() || options.savings || options.method.is_some();
    if !needs_walk {
        settings.context = settings.context.up_to(BYTES_FOR_LINES);
    }
    let (start, shift) = (walk.start.clone(), Rational::ZERO);
    let subject = Subject { text, tree: || walk.clone(), start, shift, settings };
    match subject.report(request) {
        Ok(report) => {
            Ok(Thermograph { counts: report.counts.clone().filter(|_| needs_walk), ..report })
        }
        Err(error) if error.kind() == ErrorKind::TooLarge && !needs_walk => {
            let figure = calculator.store().thermograph(value).map_err(Error::value)?;
            Ok(walls(&subject.text, &figure, request))
        }
        Err(error) => Err(error),
    }
}

fn as_written(
    calculator: &mut Calculator,
    text: String,
    summand: &Summand,
    shift: Rational,
    request: &Request,
) -> Result<Thermograph, Error> {
    let walk = calculator.walk(summand, true)?;
    let mut settings = settings(calculator, request, summand.loops, summand.loops && walk.is_go());
    settings.context = settings.context.part(heap_factor(&walk));
    Subject { text, start: walk.start.clone(), tree: || walk.clone(), shift, settings }
        .report(request)
}

fn as_one_game(
    calculator: &mut Calculator,
    text: String,
    summands: &[Summand],
    request: &Request,
) -> Result<Thermograph, Error> {
    if let [only] = summands {
        return as_written(calculator, text, only, Rational::ZERO, request);
    }
    let walks = summands.iter().map(|summand| calculator.walk(summand, true));
    let parts = Parts(walks.collect::<Result<_, _>>()?);
    let go = summands.iter().zip(&parts.0).any(|(summand, walk)| summand.loops && walk.is_go());
    let mut settings =
        settings(calculator, request, summands.iter().any(|summand| summand.loops), go);
    settings.context = settings.context.part(1 + parts.0.iter().map(heap_factor).sum::<usize>());
    let tree = || Product::new(parts.clone());
    let (start, shift) = tree().position(parts.starts());
    Subject { text, tree, start, shift, settings }.report(request)
}

/// The thermograph of a sum in which a ko is fought within its own part, unless it is too large.
/// Each part comes with its number of copies.
pub(crate) fn sum_with_ko(
    walks: &[(Walk, usize)],
    komaster: Side,
    context: Context,
) -> Result<Option<inner::Thermograph>, Error> {
    let parts = Parts(walks.iter().map(|(walk, _)| walk.clone()).collect());
    let starts = (parts.starts().into_iter().zip(walks))
        .flat_map(|(start, &(_, copies))| std::iter::repeat_n(start, copies));
    let settings = Settings {
        komaster,
        most_positions: MAX_POSITIONS,
        most_moves: MAX_MOVES,
        context: context.clone(),
        ..Settings::default()
    };
    let mut board = Board::new(parts, settings);
    let spots: Option<Vec<_>> = starts.map(|start| board.add(start).ok()).collect();
    let figure = spots.and_then(|spots| board.thermograph_of_sum(&spots));
    if context.stopped() {
        return Err(Error::value(Failure::Interrupted));
    }
    Ok(figure.filter(|_| board.tree().check().is_ok()))
}

/// The report on a sum, from those on its parts and from what `whole` finds for a komaster.
fn sum(
    text: &str,
    parts: Vec<Thermograph>,
    request: &Request,
    whole: impl Fn(Side) -> Result<Option<inner::Thermograph>, Error>,
) -> Result<Thermograph, Error> {
    let total = |komaster: Side| {
        let cases = parts.iter().map(|part| match &part.right_komaster {
            Some(other) if komaster == Side::Right => other,
            _ => part,
        });
        let mean = cases.filter_map(|part| Some(part.figure.as_ref()?.mean())).sum();
        let report = match whole(komaster)? {
            Some(figure) => walls(text, &figure, request),
            None => outline(text, &mean, request),
        };
        Ok::<_, Error>(Thermograph {
            komaster: parts.iter().find_map(|part| part.komaster).map(|_| komaster_of(komaster)),
            barred: parts.iter().any(|part| part.barred),
            hyperactive: parts.iter().filter_map(|part| part.hyperactive).max(),
            ..report
        })
    };
    let named = request.options.komaster.map(Komaster::side);
    let mut report = total(named.unwrap_or(Side::Left))?;
    if named.is_none() && report.komaster.is_some() {
        let other = total(Side::Right)?;
        let temperatures = other.temperature.as_ref().zip(report.temperature.as_ref());
        let differs = other.mean != report.mean || temperatures.is_some_and(|(a, b)| a != b);
        report.right_komaster = differs.then(|| Box::new(other));
    }
    Ok(Thermograph { parts, ..report })
}
