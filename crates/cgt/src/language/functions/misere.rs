//! Functions of games in misère play. Each takes its game as it is written.

use super::call::Call;
use super::loopy::class_name;
use super::{Answer, Function, function};
use crate::failure::Failure;
use crate::forms::Form;
use crate::language::object::Object;
use crate::language::problem::Problem;
use crate::misere::{Class, Misere};

/// `[a, b]` inside `*[ ]`: the game with those options.
pub const MISERE_SET: Function = function("misere_set(G)", |call| {
    let options = members(call)?;
    Ok(call.misere().game(options)?.into())
});

/// `*[a, b]`: the same, but that one game is itself.
pub const MISERE_GROUP: Function = function("misere_group(G)", |call| {
    let games = members(call)?;
    Ok(call.misere().group(games)?.into())
});

pub const FUNCTIONS: &[Function] = &[
    function("misere(G)", |call| call.simplest(0).map(Object::from)).or("MisereCanonicalForm"),
    function("misere_outcome_class(G)", |call| {
        Ok(class_name(call.interpreter.misere_outcome(call.arguments[0])?.endings()))
    })
    .or("misere_outcome"),
    function("genus(G)", |call| {
        of_simplest(call, |misere, game| Ok(misere.genus(game)?.to_string()))
    }),
    function("misere_nim_value(G)", |call| {
        let game = call.simplest(0)?;
        let genus = call.misere().genus(game)?;
        call.integer(genus.misere())
    }),
    function("mate(G)", |call| of_simplest(call, Misere::mate)),
    function("parts(G)", |call| of_simplest(call, Misere::proper_parts)),
    function("partitions(G)", |call| of_simplest(call, Misere::partitions)),
    function("misere_minus(G, H)", |call| {
        let (whole, part) = (call.simplest(0)?, call.simplest(1)?);
        Ok(call
            .misere()
            .subtract(whole, part)?
            .ok_or_else(|| call.refuse("H is no part of G, so they have no difference"))?
            .into())
    }),
    function("is_linked_to(G, H)", |call| {
        let (a, b) = (call.simplest(0)?, call.simplest(1)?);
        Ok(call.misere().are_linked(a, b)?.into())
    }),
    function("is_prime(G)", |call| of_simplest(call, Misere::is_prime)),
    function("is_extraverted(G)", |call| of_simplest(call, Misere::is_extraverted)),
    function("is_introverted(G)", |call| of_simplest(call, Misere::is_introverted)),
    function("is_half_tame(G)", |call| of_simplest(call, Misere::is_half_tame)),
    function("is_nim_heap(G)", |call| is_within(call, Class::Heap, Class::Heap)),
    function("is_tame(G)", |call| is_within(call, Class::Heap, Class::Tame)),
    function("is_generally_tame(G)", |call| is_within(call, Class::Heap, Class::GenerallyTame)),
    function("is_tameable(G)", |call| is_within(call, Class::Heap, Class::Tameable)),
    function("is_restive(G)", |call| is_within(call, Class::Restive, Class::Restive)),
    function("is_generally_restive(G)", |call| {
        is_within(call, Class::Restive, Class::GenerallyRestive)
    }),
    function("is_restless(G)", |call| is_within(call, Class::Restless, Class::Restless)),
];

/// In a list, a whole number is a heap.
fn members(call: &mut Call) -> Result<Vec<Form>, Problem> {
    let count = call.arguments.len();
    let member = |index| match call.object(index)? {
        Object::Short(value) if value != crate::Value::ZERO && call.store.is_number(value) => {
            let size = call.count(index)?;
            Ok(call.misere().heap(size)?)
        }
        _ => call.simplest(index),
    };
    (0..count).map(member).collect()
}

fn of_simplest<T: Into<Object>>(
    call: &mut Call,
    work: fn(&mut Misere, Form) -> Result<T, Failure>,
) -> Answer {
    let game = call.simplest(0)?;
    Ok(work(call.misere(), game)?.into())
}

fn is_within(call: &mut Call, first: Class, last: Class) -> Answer {
    let game = call.simplest(0)?;
    Ok((first..=last).contains(&call.misere().genus(game)?.class).into())
}
