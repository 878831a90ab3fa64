//! What can be read off a canonical stopper: its stops, followers, degree and variety.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::{Loopy, Node};
use crate::cache::Cache;
use crate::{Dyadic, Failure, Side};

impl Loopy {
    /// `on` for Left, and `off` for Right.
    pub fn endless(&mut self, side: Side) -> Result<Node, Failure> {
        self.stopper([&[], &[]], Some(side))
    }

    /// The side that has free moves for ever, if the game is `on` or `off`.
    pub fn as_endless(&self, node: Node) -> Option<Side> {
        let Node::Stored(number) = node else { return None };
        let options = &self.entries[number as usize].options;
        Side::BOTH
            .into_iter()
            .find(|&side| options[side as usize] == [node] && options[!side as usize].is_empty())
    }

    /// x, and the side that is ahead of it, if the game is `x + over` or `x + under`.
    pub fn as_over(&self, node: Node) -> Option<(Dyadic, Side)> {
        let Node::Stored(number) = node else { return None };
        let options = &self.entries[number as usize].options;
        Side::BOTH.into_iter().find_map(|side| match options[side as usize][..] {
            [Node::Short(value)] if options[!side as usize] == [node] => {
                Some((self.store.as_number(value)?, side))
            }
            _ => None,
        })
    }

    /// The number that a game is, give or take `over`.
    pub fn number_near(&self, node: Node) -> Option<Dyadic> {
        match node {
            Node::Short(value) => self.store.as_number(value),
            _ => self.as_over(node).map(|(number, _)| number),
        }
    }

    /// Whether it is a number, `on`, `off`, or a number plus `over` or `under`.
    pub fn is_pseudonumber(&self, node: Node) -> bool {
        self.number_near(node).is_some() || self.as_endless(node).is_some()
    }

    /// The pseudonumber that best play of a stopper reaches when `side` moves first.
    pub fn stop(&mut self, stopper: Node, side: Side) -> Result<Node, Failure> {
        self.stop_with(stopper, side, &mut Cache::new(&self.store))
    }

    fn stop_with(
        &mut self,
        node: Node,
        side: Side,
        known: &mut Cache<(Node, Side), Node>,
    ) -> Result<Node, Failure> {
        let store = self.store.clone();
        if let Node::Short(value) = node {
            return store.number(store.stop(value, side)?).map(Node::Short);
        } else if self.is_pseudonumber(node) {
            return Ok(node);
        } else if let Some(&stop) = known.get(&(node, side)) {
            return Ok(stop);
        }
        let mut best = self.endless(!side)?;
        for option in self.options(node, side)? {
            let stop = store.deeper(|| self.stop_with(option, !side, known))?;
            let (high, low) = side.order(stop, best);
            if self.side_at_most(low, high, Side::Left)? {
                best = stop;
            }
        }
        known.set((node, side), best).map(|()| best)
    }

    /// The number that both stops of a stopper are, give or take `over`.
    pub fn number_at_stops(&mut self, stopper: Node) -> Result<Option<Dyadic>, Failure> {
        let (left, right) = (self.stop(stopper, Side::Left)?, self.stop(stopper, Side::Right)?);
        Ok(self.number_near(left).filter(|left| self.number_near(right).as_ref() == Some(left)))
    }

    /// x, the side that is ahead of it, and G, if a stopper is x plus tiny-G or miny-G for a G
    /// whose right stop is positive.
    pub fn as_tiny(&mut self, node: Node) -> Result<Option<(Dyadic, Side, Node)>, Failure> {
        let is_nus = matches!(node, Node::Short(value) if self.store.is_nus(value));
        if is_nus || self.standing(node) != super::Standing::Stopper {
            return Ok(None);
        }
        for side in Side::BOTH {
            if let [Node::Short(base)] = self.options(node, side)?[..]
                && let Some(number) = self.store.as_number(base)
                && let [reply] = self.options(node, !side)?[..]
                && self.options(reply, side)? == [Node::Short(base)]
                && let [threat] = self.options(reply, !side)?[..]
            {
                // The threat must be worse for `side` than x by more than a short infinitesimal.
                let stop = self.stop(threat, side)?;
                let (high, low) = side.order(stop, Node::Short(base));
                if self.side_at_most(low, high, Side::Left)? {
                    continue;
                }
                let shift = Node::Short(self.store.negative(base)?);
                let loss = self.add_sides(threat, shift, Side::Left)?;
                let size =
                    if side == Side::Left { self.negative_side(loss, Side::Left)? } else { loss };
                return Ok(Some((number, side, size)));
            }
        }
        Ok(None)
    }

    /// The game and all that play can reach. Of the integers it lists only those that no integer
    /// leads to, unless `with_integers`.
    pub fn followers(&self, node: Node, with_integers: bool) -> Result<Vec<Node>, Failure> {
        let (mut seen, mut list, mut next) = (Cache::new(&self.store), vec![node], 0);
        seen.set(node, ())?;
        while let Some(&node) = list.get(next) {
            next += 1;
            if with_integers || self.as_integer(node).is_none() {
                for option in self.both_options(node)?.concat() {
                    self.store.step()?;
                    if seen.get(&option).is_none() {
                        seen.set_holding(option, (), 3 * size_of::<Node>())?;
                        list.push(option);
                    }
                }
            }
        }
        Ok(list)
    }

    fn as_integer(&self, node: Node) -> Option<IBig> {
        if let Node::Short(value) = node { self.store.as_integer(value) } else { None }
    }

    /// How many followers it has, itself included.
    pub fn follower_count(&self, node: Node) -> Result<IBig, Failure> {
        let followers = self.followers(node, false)?;
        let integers: Vec<IBig> =
            followers.iter().filter_map(|&node| self.as_integer(node)).collect();
        let others = IBig::from(followers.len() - integers.len());
        // An integer leads to every one between it and 0.
        Ok(match (integers.iter().min(), integers.iter().max()) {
            (Some(least), Some(most)) => {
                others + most.max(&IBig::ZERO) + least.min(&IBig::ZERO).unsigned_abs() + 1
            }
            _ => others,
        })
    }

    /// Whether its only cycles are passes.
    pub fn is_plumtree(&self, node: Node) -> Result<bool, Failure> {
        for follower in self.followers(node, false)? {
            if self.is_cyclic(follower) {
                for option in self.both_options(follower)?.concat() {
                    if option != follower
                        && self.is_cyclic(option)
                        && self.followers(option, false)?.contains(&follower)
                    {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// The degree of loopiness of a stopper: the onside of its difference from itself.
    pub fn degree(&mut self, stopper: Node) -> Result<Node, Failure> {
        let negative = self.negative_side(stopper, Side::Left)?;
        self.add_sides(stopper, negative, Side::Left)
    }
}
