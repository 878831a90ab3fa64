//! Writes a certificate. The checker's own walk asks for each entry, so what is written holds.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use zermelo_checker::{
    ALL_CLASSES, Claim, Entries, Entry, Header, Promise, Tally, Visit, Walk, Writer, sorted_moves,
};
use zermelo_core::{Player, Score, quoted};
use zermelo_dyngame::Searchable;
use zermelo_network::Error;
use zermelo_planner::{Finding, Planner};

use crate::choice::Chooser;
use crate::trail::Trail;

/// Levels of compression with the bytes of their tables: the usual, and one for a small memory.
const LEVELS: [(i32, usize); 2] = [(7, 8 << 20), (1, 1 << 20)];

type Leaves<'a> = &'a dyn Fn(&[u64]) -> Result<Option<Score>, Error>;

/// The strategies that prove an exact finding, with the winner's first. A side's is left out if
/// it would show only that the other can't do better than win, unless wins have `margins`.
pub fn promises(finding: &Finding, mover: Player, margins: bool) -> Vec<Promise> {
    let score = if margins { finding.lower } else { finding.lower.signum() };
    let (side, score) = if score < 0 { (!mover, -score) } else { (mover, score) };
    let other = Promise { side: (!side).into(), score: -score };
    let first = Promise { side: side.into(), score };
    if margins || score == 0 { vec![first, other] } else { vec![first] }
}

/// What a certificate is made from.
pub struct Certifier<'a> {
    /// The game.
    pub game: &'a Arc<dyn Searchable>,
    /// The planner that solved the position, with what it has built.
    pub planner: &'a mut Planner,
    /// The mover's score, in a position at which lines may end since a library holds it.
    pub library: Leaves<'a>,
}

impl Certifier<'_> {
    /// Plays out the header's strategies from `start`, and gives the counts and the file's size.
    pub fn write(
        self,
        header: &Header,
        start: &[u64],
        output: &mut dyn Write,
    ) -> Result<(Tally, u64), Error> {
        let (context, mut tally) = (self.planner.context().restarted(), Tally::default());
        let (level, bytes) = LEVELS[usize::from(LEVELS[0].1 > context.memory() / 4)];
        let _tables = context.account.lease_up_to(bytes.min(context.memory() / 4));
        let mut writer = Writer::new(header, level).map_err(unwritable)?;
        let mut chooser = Chooser::new(self.game, self.planner, start);
        for &promise in &header.strategies {
            let claim = Claim::new(self.game.rules(), promise, header.symmetry);
            let (chooser, writer, library) = (&mut chooser, &mut writer, self.library);
            let (trail, entered) = (Trail::new(&context), HashSet::new());
            let mut author = Author { claim, chooser, writer, library, trail, entered };
            let walk = Walk::new(claim, ALL_CLASSES, &context, &mut tally);
            walk.run(start, &mut author, &mut |key| library(key))?;
        }
        Ok((tally, writer.finish(output).map_err(unwritable)?))
    }
}

fn unwritable(error: io::Error) -> Error {
    Error::Io(format!("can't write the certificate: {error}"))
}

struct Author<'a, 'b> {
    claim: Claim<'a>,
    chooser: &'a mut Chooser<'b>,
    writer: &'a mut Writer,
    library: Leaves<'a>,
    trail: Trail,
    /// In a win where play can loop: each position on the path, and some that have been proved.
    entered: HashSet<Vec<u64>>,
}

impl Author<'_, '_> {
    fn entry(&mut self, visit: &Visit) -> Result<Entry, Error> {
        let (claim, key) = (&self.claim, visit.key);
        if visit.proved.rank(visit.name).is_some() {
            return Ok(Entry::Seen);
        }
        self.trail.enter(claim, visit);
        if (self.library)(key)?.is_some() {
            return Ok(Entry::Stored);
        } else if claim.must_end() && claim.rules.can_loop() {
            if self.entered.len() > 2 * visit.ply + 64 {
                self.entered.retain(|name| visit.proved.rank(name).is_none());
            }
            if !self.entered.insert(visit.name.to_vec()) {
                let position = quoted(&claim.rules.position_text(key));
                return Err(Error::TooLarge(format!(
                    "the searches find no way to make progress from {position}; give a --library that holds it"
                )));
            }
        }
        if claim.rules.node(key).turn != claim.side {
            return Ok(Entry::Play(0));
        }
        let index = self.chooser.choose(claim, visit, &mut self.trail)?;
        let place = sorted_moves(claim.rules, key).iter().position(|&other| other == index);
        Ok(Entry::Play(place.unwrap_or_default()))
    }
}

impl Entries for Author<'_, '_> {
    fn next(&mut self, visit: &Visit) -> Result<Option<Entry>, Error> {
        let entry = self.entry(visit)?;
        self.writer.push(entry).map_err(unwritable)?;
        Ok(Some(entry))
    }
}
