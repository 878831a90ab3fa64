//! The loopy games that have names, and functions that take loopy games as well as short ones.

use std::cmp::Ordering;

use super::call::Call;
use super::{Answer, Function, function};
use crate::language::object::Object;
use crate::language::problem::Problem;
use crate::loopy::{Node, Sides, Standing};
use crate::{Dyadic, Ending, Side, Value};

pub const FUNCTIONS: &[Function] = &[
    function("on", |call| Ok(call.loopy().endless(Side::Left)?.into())),
    function("off", |call| Ok(call.loopy().endless(Side::Right)?.into())),
    function("over", |call| {
        Ok(call.loopy().stopper([&[Node::ZERO], &[]], Some(Side::Right))?.into())
    }),
    function("under", |call| {
        Ok(call.loopy().stopper([&[], &[Node::ZERO]], Some(Side::Left))?.into())
    }),
    function("upon", |call| {
        Ok(call.loopy().stopper([&[], &[Node::Short(Value::STAR)]], Some(Side::Left))?.into())
    }),
    function("dud", |call| {
        Ok(Sides([call.loopy().endless(Side::Left)?, call.loopy().endless(Side::Right)?]).into())
    }),
    function("Left", |_| Ok(Side::Left.to_string().into())),
    function("Right", |_| Ok(Side::Right.to_string().into())),
    function("tiny(G)", |call| tiny(call).map(Object::from)),
    function("miny(G)", |call| {
        let tiny = tiny(call)?;
        Ok(call.loopy().negative(tiny)?.into())
    }),
    function("onside(G)", |call| side(call, Side::Left)),
    function("offside(G)", |call| side(call, Side::Right)),
    function("upsum(G, H)", |call| sum(call, Side::Left)),
    function("downsum(G, H)", |call| sum(call, Side::Right)),
    function("left_options(G)", |call| options(call, Side::Left)),
    function("right_options(G)", |call| options(call, Side::Right)),
    function("options(G[, Left])", |call| match call.object(0)? {
        Object::Misere(game) => Ok(call.misere().options(game)?.into()),
        _ if call.arguments.len() == 1 => {
            Err(call.refuse("say whose: left_options(G) or right_options(G)"))
        }
        _ => call.side(1).and_then(|side| options(call, side)),
    }),
    function("followers(G)", |call| {
        let game = call.stopper(0)?;
        Ok(call.loopy().followers(game, true)?.into())
    }),
    function("follower_count(G)", |call| {
        let game = call.stopper(0)?;
        call.integer(call.interpreter.loopy.follower_count(game)?)
    }),
    function("left_stop(G)", |call| stop(call, Side::Left)),
    function("right_stop(G)", |call| stop(call, Side::Right)),
    function("stop(G, Left)", |call| call.side(1).and_then(|side| stop(call, side))),
    function("outcome_class(G)", |call| {
        let game = call.sides(0)?;
        Ok(class_name(call.loopy().endings(game)?))
    })
    .or("outcome"),
    function("degree(G)", |call| {
        let game = call.stopper(0)?;
        let degree = call.loopy().degree(game)?;
        as_stopper(call, degree).map(Object::from)
    }),
    function("upsum_variety(G, D)", |call| {
        call.stopper(1).and_then(|degree| variety(call, degree, Side::Left)).map(Object::from)
    }),
    function("downsum_variety(G, D)", |call| {
        call.stopper(1).and_then(|degree| variety(call, degree, Side::Right)).map(Object::from)
    }),
    function("variety(G)", |call| match varieties(call)? {
        [up, down] if up == down => Ok(up.into()),
        _ => Err(call.refuse_argument(0, "stable, with equal upsum and downsum varieties")),
    }),
    function("is_stable(G)", |call| varieties(call).map(|[up, down]| (up == down).into())),
    function("is_idempotent(G)", |call| {
        let game = call.sides(0)?;
        is_idempotent(call, game).map(Object::from)
    }),
    function("is_stopper(G)", |call| Ok(call.as_stopper(0)?.is_some().into())),
    function("is_stopper_sided(G)", |call| {
        let game = call.settled(0)?;
        Ok((call.loopy().standing_of_sides(game) == Standing::Stopper).into())
    }),
    function("is_plumtree(G)", |call| {
        Ok(call.as_stopper(0)?.map_or(Ok(false), |game| call.loopy().is_plumtree(game))?.into())
    }),
    function("is_pseudonumber(G)", |call| {
        Ok(call.as_stopper(0)?.is_some_and(|game| call.loopy().is_pseudonumber(game)).into())
    }),
    function("is_number_tiny(G)", |call| {
        let Some(game) = call.as_stopper(0)? else { return Ok(false.into()) };
        let is_number = matches!(game, Node::Short(value) if call.store.is_number(value));
        Ok((is_number || call.loopy().as_tiny(game)?.is_some()).into())
    }),
    function("is_numberish(G)", |call| {
        let mut numbers = Vec::new();
        for side in call.sides(0)?.0 {
            let side = as_stopper(call, side)?;
            numbers.push(call.loopy().number_at_stops(side)?);
        }
        Ok((numbers[0].is_some() && numbers[0] == numbers[1]).into())
    }),
    function("is_infinitesimal(G)", |call| {
        let (game, loopy) = (call.sides(0)?, call.loopy());
        if let Some(stopper) = game.only() {
            return Ok((loopy.number_at_stops(stopper)? == Some(Dyadic::ZERO)).into());
        }
        let over = loopy.stopper([&[Node::ZERO], &[]], Some(Side::Right))?;
        let under = loopy.negative_side(over, Side::Left)?;
        let is_below = loopy.side_at_most(game.of(Side::Left), over, Side::Left)?;
        Ok((is_below && loopy.side_at_most(under, game.of(Side::Right), Side::Right)?).into())
    }),
];

/// The letter of an outcome class. A hat marks draws where Left can't lose, and a check where
/// Right can't.
pub fn class_name(endings: [Ending; 2]) -> Object {
    use Ending::{Draw, Loss, Win};
    Object::Text(String::from(match endings {
        [Win, Loss] => "L",
        [Loss, Win] => "R",
        [Win, Win] => "N",
        [Loss, Loss] => "P",
        [Draw, Draw] => "D",
        [Win, Draw] => "NHat",
        [Draw, Loss] => "PHat",
        [Draw, Win] => "NCheck",
        [Loss, Draw] => "PCheck",
    }))
}

/// A side can stand as a game only if it is a stopper.
fn as_stopper(call: &mut Call, side: Node) -> Result<Node, Problem> {
    match call.loopy().standing(side) {
        Standing::Stopper => Ok(side),
        Standing::NoStopper => {
            Err(call.refuse("this needs a side that is a stopper, and this one is not"))
        }
        Standing::Unsettled => {
            Err(call.refuse("this needs a side that is a stopper, and none was found"))
        }
    }
}

fn side(call: &mut Call, bias: Side) -> Answer {
    let side = call.sides(0)?.of(bias);
    as_stopper(call, side).map(Object::from)
}

fn add(call: &mut Call, a: Node, b: Node, bias: Side) -> Result<Node, Problem> {
    let sum = call.loopy().add_sides(a, b, bias)?;
    as_stopper(call, sum)
}

fn sum(call: &mut Call, bias: Side) -> Answer {
    let (a, b) = (call.stopper(0)?, call.stopper(1)?);
    add(call, a, b, bias).map(Object::from)
}

fn tiny(call: &mut Call) -> Result<Sides, Problem> {
    let (game, loopy) = (call.stopper(0)?, call.loopy());
    let threat = loopy.negative_side(game, Side::Left)?;
    let reply = loopy.stopper([&[Node::ZERO], &[threat]], None)?;
    Ok(loopy.stopper([&[Node::ZERO], &[reply]], None)?.into())
}

fn options(call: &mut Call, side: Side) -> Answer {
    let game = call.stopper(0)?;
    Ok(call.loopy().options(game, side)?.into())
}

fn stop(call: &mut Call, side: Side) -> Answer {
    let game = call.stopper(0)?;
    Ok(call.loopy().stop(game, side)?.into())
}

fn is_idempotent(call: &mut Call, game: Sides) -> Result<bool, Problem> {
    if let Object::Short(value) = game.into() {
        return Ok(value == Value::ZERO);
    }
    let double = call.loopy().add(game, game)?;
    Ok(call.loopy().compare(double, game)? == Some(Ordering::Equal))
}

/// The upsum variety is G upsum (−G downsum −D), and the downsum variety its mirror image.
fn variety(call: &mut Call, degree: Node, bias: Side) -> Result<Node, Problem> {
    let game = call.stopper(0)?;
    if !is_idempotent(call, degree.into())? {
        return Err(call.refuse("a variety needs a degree that is idempotent"));
    }
    let (negative, minus_degree) =
        (call.loopy().negative_side(game, bias)?, call.loopy().negative_side(degree, bias)?);
    let inner = add(call, negative, bias.order(minus_degree, degree).0, !bias)?;
    add(call, game, inner, bias)
}

fn varieties(call: &mut Call) -> Result<[Node; 2], Problem> {
    let game = call.stopper(0)?;
    let degree = call.loopy().degree(game)?;
    let degree = as_stopper(call, degree)?;
    Ok([variety(call, degree, Side::Left)?, variety(call, degree, Side::Right)?])
}
