//! Ways to make one game of two: products, ordinal sums and the other compounds.

use dashu_int::IBig;

use super::call::Call;
use super::{Answer, Function, Shape, function};
use crate::forms::Compound;
use crate::language::object::Object;
use crate::language::problem::Problem;
use crate::loopy::{Node, Sides};
use crate::products::add_copies;
use crate::{Dyadic, Side, Value};

/// The most letters that repeating a string may make.
const MAX_TEXT: usize = 1 << 16;

/// `G*H`.
pub const TIMES: Function = function("times(n, G)", times).shaped(Shape::Multiple);

/// A sum that is written as one word, such as `2over`, and so stands for its canonical form.
pub const AS_ONE: Function = function("game_value(G)", |call| call.sides(0).map(Object::from));

/// `x/y`.
pub const DIVIDE: Function = function("divide(x, y)", |call| {
    let (above, below) = (call.number(0)?.to_ratio(), call.number(1)?.to_ratio());
    let quotient = (!below.is_zero()).then(|| Dyadic::from_ratio(&(above / below))).flatten();
    let quotient = quotient.ok_or_else(|| {
        call.refuse("this is no game's value: a denominator must be a power of 2")
    })?;
    Ok(call.store.number(quotient)?.into())
});

/// `G & H`.
pub const SIDES: Function = function("sides(G, H)", |call| {
    let (on, off) = (call.sides(0)?.of(Side::Left), call.sides(1)?.of(Side::Right));
    if !call.loopy().are_sides(on, off)? {
        return Err(call.refuse("an onside must be at least its offside"));
    }
    Ok(Sides([on, off]).into())
});

/// `G:H`.
pub const ORDINAL_SUM: Function = function("ordinal_sum(G, H)", |call| {
    let (base, branch) = (call.base(0)?, call.sides(1)?);
    Ok(call.loopy().ordinal_sum(&base, branch)?.into())
})
.shaped(Shape::Compound(Compound::Ordinal));

/// `^<x>`: for G = {0|H}, it is {0 | H:(1 − x)}.
pub const POW: Function = function("pow(G, x)", |call| {
    let (game, excess) = (call.short(0)?, excess_over_one(call, Value::ZERO)?);
    let [left, right] = call.store.both_options(game)?;
    let ([Value::ZERO], &[reply]) = (&left[..], &right[..]) else {
        return Err(call.refuse_argument(0, "a game of the form {0|H}"));
    };
    let (base, loopy) = (call.store.both_options(reply)?, call.loopy());
    let shortfall = loopy.negative(excess)?;
    let reply = loopy.ordinal_sum(&base, shortfall)?.of(Side::Left);
    Ok(loopy.stopper([&[Node::ZERO], &[reply]], None)?.into())
});

/// `^[x]`: G:(x − 1), which for G = {0|H} is the sum of its first x powers.
pub const POW_TO: Function = function("pow_to(G, x)", |call| {
    if call.object(1)? == Object::Short(Value::ZERO) {
        return call.short(0).map(|_| Value::ZERO.into());
    }
    let (base, excess) = (call.base(0)?, excess_over_one(call, call.store.integer(-1)?)?);
    Ok(call.loopy().ordinal_sum(&base, excess)?.into())
});

pub const FUNCTIONS: &[Function] = &[
    ORDINAL_SUM,
    POW,
    POW_TO,
    function("subordinate(G, B)", |call| {
        let (game, base) = (call.stopper(0)?, call.base(1)?);
        let branch = call.loopy().subordinate(game, &base)?;
        Ok(branch.ok_or_else(|| call.refuse("no game H was found for which this G is B:H"))?.into())
    }),
    function("norton_product(G, U)", |call| {
        Ok(call.store.clone().norton_product(call.short(0)?, call.short(1)?)?.into())
    }),
    function("conway_product(G, H)", |call| {
        let (a, b) = (call.form(0)?, call.form(1)?);
        Ok(call.misere().forms.conway_product(a, b)?.into())
    }),
    compound("ordinal_product(G, H)", Compound::OrdinalProduct),
    compound("conjunctive_sum(G, H)", Compound::Conjunctive),
    function("impartial(G)", |call| {
        Ok(call.interpreter.impartial_value(call.arguments[0])?.into())
    })
    .shaped(Shape::Impartial),
    function("canonical_form(G)", |call| match call.object(0)? {
        Object::Misere(game) => Ok(call.misere().forms.value(game)?.into()),
        _ => call.short(0).map(Object::from),
    }),
    AS_ONE,
];

const fn compound(usage: &'static str, kind: Compound) -> Function {
    let value = |call: &mut Call| {
        let form = call.interpreter.form_of(call.term, false)?;
        Ok(call.misere().forms.value(form)?.into())
    };
    function(usage, value).shaped(Shape::Compound(kind))
}

/// x − 1, for an exponent x for which that is at least `least`.
fn excess_over_one(call: &mut Call, least: Value) -> Result<Sides, Problem> {
    let (exponent, minus_one) = (call.stopper(1)?, Node::Short(call.store.integer(-1)?));
    let loopy = call.loopy();
    let excess = loopy.add_sides(exponent, minus_one, Side::Left)?;
    if loopy.is_pseudonumber(exponent)
        && loopy.side_at_most(Node::Short(least), excess, Side::Left)?
    {
        return Ok(excess.into());
    }
    let least = if least == Value::ZERO { 1 } else { 0 };
    Err(call.refuse_argument(
        1,
        &format!("a number or a pseudonumber, such as on, and at least {least}"),
    ))
}

fn times(call: &mut Call) -> Answer {
    let (a, b, store) = (call.object(0)?, call.object(1)?, call.store.clone());
    let number = |object: &Object| {
        if let Object::Short(value) = object { store.as_number(*value) } else { None }
    };
    if let (Some(a), Some(b)) = (number(&a), number(&b)) {
        return Ok(store.number(&a * &b)?.into());
    }
    let Some((count, game)) = call.interpreter.as_multiple(&call.arguments)? else {
        return Err(call.refuse("* makes copies, so one side of it must be an integer; for other products there are norton_product(G, U) and conway_product(G, H)"));
    };
    match call.interpreter.object(game)? {
        Object::Short(game) => Ok(store.copies(&count, game)?.into()),
        Object::Misere(game) => {
            Ok(add_copies(&count, crate::forms::Form::ZERO, game, |a, b| call.misere().add(a, b))?
                .into())
        }
        Object::Text(text) => match usize::try_from(count) {
            Ok(count) if count.saturating_mul(text.len()) <= MAX_TEXT => {
                Ok(text.repeat(count).into())
            }
            _ => Err(call.refuse(format_args!(
                "a string can be repeated from 0 times, up to {MAX_TEXT} letters"
            ))),
        },
        _ => {
            let (game, loopy) = (call.interpreter.sides_of(game)?, call.loopy());
            let game = if count < IBig::ZERO { loopy.negative(game)? } else { game };
            Ok(add_copies(&count, Node::ZERO.into(), game, |a, b| loopy.add(a, b))?.into())
        }
    }
}
