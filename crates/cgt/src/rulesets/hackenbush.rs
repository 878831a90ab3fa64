//! Hackenbush (*Winning Ways*, chapters 1, 2 and 7). A player cuts an edge of his own colour, or a
//! green one, and all that is then off the ground falls. In the childish game only the cut of
//! a green edge may make anything fall.

use std::collections::HashMap;
use std::sync::Arc;

use zermelo_core::{BadInput, refuse};

use super::{Insight, Key, Position, Ruleset};
use crate::boards::BoardError;
use crate::{Failure, Side, Store, Value};

const MAX_EDGES: usize = 1000;

pub(super) const COLOURS: &str = "write L or B for Left, R for Right, and E or G for either";

/// Who may move there, if not both.
pub(super) type Owner = Option<Side>;

pub(super) fn owner_of(sign: char) -> Option<Owner> {
    match sign.to_ascii_uppercase() {
        'L' | 'B' | 'X' => Some(Some(Side::Left)),
        'R' | 'O' => Some(Some(Side::Right)),
        'E' | 'G' | '#' => Some(None),
        _ => None,
    }
}

/// A position is the vertex that serves as the ground, and then the numbers of its edges, in order.
struct Picture {
    /// The ends and the owner of each edge.
    edges: Vec<([u64; 2], Owner)>,
    /// The edges at each vertex.
    touching: Vec<Vec<u64>>,
    is_childish: bool,
}

/// A picture as a walk from the ground: each letter is an edge to a new vertex, `(…;…)` are branches
/// from one vertex, and `:A` or `:{name}` names the vertex, which makes it one with any other so named.
pub fn hackenbush(text: &str, is_childish: bool) -> Result<Position, BadInput> {
    let (mut edges, mut forks, mut at) = (Vec::new(), Vec::new(), 0);
    // The vertex that each one has been joined to. The edge numbered n leads to vertex n + 1.
    let (mut joined, mut names) = (vec![0], HashMap::new());
    let root = |joined: &[usize], mut vertex: usize| {
        while joined[vertex] != vertex {
            vertex = joined[vertex];
        }
        vertex
    };
    let mut signs = text.chars().zip(1..).filter(|(sign, _): &(char, usize)| !sign.is_whitespace());
    while let Some((sign, place)) = signs.next() {
        match (sign, owner_of(sign), forks.last()) {
            (_, Some(_), _) if edges.len() == MAX_EDGES => {
                refuse!("the limit for a picture is {MAX_EDGES} edges")
            }
            (_, Some(owner), _) => {
                edges.push(([at, joined.len()], owner));
                at = joined.len();
                joined.push(at);
            }
            ('(', ..) => forks.push(at),
            (';', _, Some(&fork)) => at = fork,
            (')', _, Some(_)) => at = forks.pop().unwrap_or_default(),
            (';' | ')', ..) => refuse!(
                "the {sign} at letter {place} is in no brackets; branches are written as L(R;LL)"
            ),
            (':', ..) => {
                let name: String = match signs.next() {
                    Some(('{', _)) => signs
                        .by_ref()
                        .map(|(sign, _)| sign)
                        .take_while(|&sign| sign != '}')
                        .collect(),
                    Some((letter, _)) if letter.is_alphanumeric() => letter.into(),
                    _ => refuse!("the : at letter {place} needs a name, as in :A or :{{waist}}"),
                };
                let ends = [root(&joined, at), root(&joined, *names.entry(name).or_insert(at))];
                joined[ends[0].max(ends[1])] = ends[0].min(ends[1]);
            }
            _ => refuse!("letter {place} is {sign:?}; {COLOURS}"),
        }
    }
    if !forks.is_empty() {
        refuse!("a ( in the picture is never closed");
    }
    let edges: Vec<_> = edges
        .into_iter()
        .map(|(ends, owner)| (ends.map(|end| root(&joined, end) as u64), owner))
        .collect();
    let mut touching = vec![Vec::new(); joined.len()];
    for (number, (ends, _)) in (0..).zip(&edges) {
        ends.iter().for_each(|&end| touching[end as usize].push(number));
    }
    let key = [0].into_iter().chain(0..edges.len() as u64).collect();
    Ok(Position { key, rules: Arc::new(Picture { edges, touching, is_childish }) })
}

impl Picture {
    /// What stands on `ground` when one edge of a position is cut. Parts that meet only at the ground
    /// are apart.
    fn without(&self, key: &[u64], cut: Option<u64>, ground: u64) -> Vec<Key> {
        let mut is_free = vec![false; self.edges.len()];
        key[1..].iter().for_each(|&edge| is_free[edge as usize] = Some(edge) != cut);
        let mut parts = Vec::new();
        for &first in &self.touching[ground as usize] {
            let (mut part, mut pending) = (Vec::new(), vec![first]);
            while let Some(edge) = pending.pop() {
                if std::mem::take(&mut is_free[edge as usize]) {
                    part.push(edge);
                    let ends = self.edges[edge as usize].0.into_iter().filter(|&end| end != ground);
                    pending.extend(ends.flat_map(|end| &self.touching[end as usize]));
                }
            }
            if !part.is_empty() {
                part.sort_unstable();
                parts.push([&[ground], &part[..]].concat());
            }
        }
        parts
    }

    /// Each edge that a side may cut, and what that leaves.
    fn cuts(&self, key: &[u64], side: Side) -> impl Iterator<Item = (u64, Vec<Key>)> {
        let own = key[1..].iter().filter(move |&&edge| self.edges[edge as usize].1 != Some(!side));
        own.map(|&edge| (edge, self.without(key, Some(edge), key[0]))).filter(|(edge, parts)| {
            !self.is_childish
                || self.edges[*edge as usize].1.is_none()
                || parts.iter().map(|part| part.len() - 1).sum::<usize>() + 2 == key.len()
        })
    }
}

impl Ruleset for Picture {
    fn options(
        &self,
        _store: &Store,
        key: &[u64],
        side: Side,
    ) -> Result<Vec<Vec<Key>>, BoardError> {
        Ok(self.cuts(key, side).map(|(_, parts)| parts).collect())
    }

    fn move_name(&self, key: &[u64], side: Side, index: usize, _after: &[Key]) -> String {
        format!("edge {}", self.cuts(key, side).nth(index).map_or(0, |(edge, _)| edge + 1))
    }

    /// The colon principle: what stands on a single edge matters by its value alone.
    fn insight(&self, store: &Store, key: &[u64]) -> Result<Insight, Failure> {
        let (ground, parts) = (key[0], self.without(key, None, key[0]));
        let feet = self.touching[ground as usize]
            .iter()
            .filter(|edge| key[1..].binary_search(edge).is_ok());
        Ok(match feet.collect::<Vec<_>>()[..] {
            // An ordinal sum on 0 is the branch itself.
            _ if parts.len() != 1 => Insight::Above(Value::ZERO, parts),
            [&foot] if !self.is_childish => {
                let ([a, b], owner) = self.edges[foot as usize];
                let base = owner.map_or(Ok(Value::STAR), |side| store.integer(side.sign()))?;
                Insight::Above(base, self.without(key, Some(foot), if a == ground { b } else { a }))
            }
            _ => Insight::None,
        })
    }
}
