//! Classes a position's followers: as stable or not by their ancestors' temperatures, and as
//! mainline or sideline by whether sound play of many copies keeps coming to them.

use std::cmp::Ordering;
use std::collections::HashSet;

use crate::network::NodeId;
use crate::{Error, Rational, SemiStable, Side, Step, Thermographer, Tree};

/// How a follower's temperature compares with its ancestors'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stability {
    /// All of them are hotter.
    Stable,
    /// None is cooler, but one is just as hot.
    SemiStable,
    /// One is cooler.
    Unstable,
}

/// A follower, as one line of play reaches it.
#[derive(Clone, Debug)]
pub struct Follower<P> {
    /// The place in the list of the follower that it comes from; `None` for an option of the root.
    pub parent: Option<usize>,
    /// The move to it.
    pub step: Step<P>,
    /// Its mean, with the points banked on the way.
    pub mean: Rational,
    /// Its initial temperature.
    pub temperature: Rational,
    /// Its stability on this line.
    pub stability: Stability,
    /// Whether it is mainline.
    pub mainline: bool,
    /// Whether its own followers are left out, because they are listed above in the same classes.
    pub repeats: bool,
}

/// The followers of a position, each before its own.
#[derive(Clone, Debug)]
pub struct Followers<P> {
    /// Left's options come before Right's.
    pub list: Vec<Follower<P>>,
    /// Whether no limit cut the list short.
    pub complete: bool,
}

/// All that the classes of a node's followers depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Situation {
    id: NodeId,
    /// The lowest temperature of the node and its ancestors.
    coolest: Rational,
    /// On a main line: the tax of the next move, and who may soundly make it.
    sound: Option<(Rational, [bool; 2])>,
}

struct Visit {
    context: Situation,
    place: Option<usize>,
    banked: i64,
    /// Its options that are still to list, last first.
    options: Vec<(Side, usize)>,
}

impl<T: Tree> Thermographer<T> {
    /// Lists up to `most` followers, down to `depth` moves away. Numbers have none. Top-down, only
    /// those that were solved are listed.
    pub fn followers(
        &mut self,
        position: &T::Position,
        semi_stable: SemiStable,
        depth: usize,
        most: usize,
    ) -> Result<Followers<T::Position>, Error<T::Position>> {
        let id = self.solve(position)?;
        let coolest = self.temperature_of(id);
        let context = Situation { id, sound: self.at_rest(id, &coolest, semi_stable), coolest };
        let (mut list, mut complete, mut listed) = (Vec::new(), true, HashSet::new());
        let mut stack = vec![self.visit(context, None, 0)];
        while let Some(visit) = stack.last_mut() {
            let Some((side, option)) = visit.options.pop() else {
                stack.pop();
                continue;
            };
            let from = &visit.context;
            let Some(edge) = self.network.solved_option(from.id, side, option) else { continue };
            if list.len() == most {
                return Ok(Followers { list, complete: false });
            }
            let original = self.network.original(edge.to);
            self.solve_node(original)?;
            let thermograph = self.network.walls.thermograph(self.network.shape(original));
            let (banked, temperature) =
                (visit.banked + i64::from(edge.points), thermograph.temperature());
            let tax = from.sound.as_ref().and_then(|(tax, movers)| {
                (movers[side as usize] && self.is_best(from.id, side, edge, tax)).then_some(tax)
            });
            let sound =
                tax.and_then(|tax| match self.next_mover(edge.to, side, tax, semi_stable) {
                    Some(mover) => Some((tax.clone(), Side::BOTH.map(|side| side == mover))),
                    None => self.at_rest(edge.to, tax, semi_stable),
                });
            let context = Situation {
                id: edge.to,
                coolest: (&temperature).min(&from.coolest).clone(),
                sound,
            };
            let next = self.visit(context, Some(list.len()), banked);
            let repeats = !next.options.is_empty() && listed.contains(&next.context);
            list.push(Follower {
                parent: visit.place,
                step: self.step(from.id, side, option, edge),
                mean: thermograph.mean() + banked,
                stability: match temperature.cmp(&from.coolest) {
                    Ordering::Less => Stability::Stable,
                    Ordering::Equal => Stability::SemiStable,
                    Ordering::Greater => Stability::Unstable,
                },
                temperature,
                mainline: tax.is_some(),
                repeats,
            });
            if !repeats && stack.len() < depth {
                listed.insert(next.context.clone());
                stack.push(next);
            } else {
                complete &= repeats || next.options.is_empty();
            }
        }
        Ok(Followers { list, complete })
    }

    fn visit(&mut self, context: Situation, place: Option<usize>, banked: i64) -> Visit {
        let mut options = Vec::new();
        for side in [Side::Right, Side::Left] {
            options.extend(
                (0..self.network.open(context.id, side)).rev().map(|option| (side, option)),
            );
        }
        Visit { context, place, banked, options }
    }

    /// The tax at which sound play returns to a node that it leaves at `tax`, and who moves then.
    /// A player with sente takes it in every copy before the reverse sente is worth its price.
    fn at_rest(
        &mut self,
        id: NodeId,
        tax: &Rational,
        semi_stable: SemiStable,
    ) -> Option<(Rational, [bool; 2])> {
        let thermograph = self.network.walls.thermograph(self.network.shape(id));
        let temperature = thermograph.temperature();
        let tax = thermograph.activation_temperature(tax.min(&temperature))?;
        let active = Side::BOTH.map(|side| thermograph.is_active_for(side, &tax));
        let sente = Side::BOTH.map(|side| {
            let line = self.line_from(id, side, &tax, semi_stable);
            active[side as usize] && line.last().is_some_and(|step| step.side != side)
        });
        let movers = if sente.contains(&true) { sente } else { active };
        (temperature > Rational::MINUS_ONE).then_some((tax, movers))
    }
}
