//! Writes the strategies of a certificate as JSON Lines.

use std::io::{BufWriter, Write};

use serde::Serialize;
use zermelo_checker::{Claim, KeySet, Strategy};
use zermelo_core::Context;

use super::certificate::Certificate;
use crate::{Error, ErrorKind, ExportFormat, ExportOptions, Player, Resources};

#[derive(Serialize)]
struct Row {
    position: String,
    mover: Player,
    best: Option<String>,
}

impl Certificate {
    /// Writes a line of JSON for each position that a side can face by its strategy: the
    /// `position`, the `mover` and the `best` move, which is null where a library takes over.
    /// Unless [`side`](ExportOptions::side) says otherwise, that is the winner, or both in a draw.
    pub fn export(
        &self,
        options: &ExportOptions,
        resources: &Resources,
        mut output: impl Write,
    ) -> Result<(), Error> {
        self.export_to(options, resources, &mut output)
    }

    fn export_to(
        &self,
        options: &ExportOptions,
        resources: &Resources,
        output: &mut dyn Write,
    ) -> Result<(), Error> {
        if options.format != ExportFormat::JsonLines {
            return Err(Error::bad_input("a certificate's only format is jsonl"));
        }
        let root = self.game().key_at(options.branch.as_ref().unwrap_or(self.start()))?;
        let context = self.game().context(resources)?;
        let (followed, mut output) = (self.load(&context)?, BufWriter::new(output));
        let top = followed.strategies.iter().map(|strategy| strategy.score).max();
        let is_wanted = |strategy: &&Strategy| match options.side {
            Some(side) => side == Player::of(strategy.side),
            None => Some(strategy.score) == top,
        };
        let mut written = Err(Error::bad_input("the certificate has no strategy for that side"));
        for strategy in followed.strategies.iter().filter(is_wanted) {
            let claim = followed.claim(strategy);
            written = if strategy.covers(&claim, &root).map_err(Error::network)? {
                Ok(write(strategy, &claim, &root, options, &context, &mut output)?)
            } else {
                written.or(Err(self.lacks(&root)))
            };
        }
        self.game().unless_faulty(written)?;
        output.flush().map_err(Error::unwritable)
    }
}

/// Follows one strategy, breadth first.
fn write(
    strategy: &Strategy,
    claim: &Claim,
    root: &[u64],
    options: &ExportOptions,
    context: &Context,
    output: &mut dyn Write,
) -> Result<(), Error> {
    let (rules, words, mut found) = (claim.rules, root.len(), KeySet::new(context));
    let (mut ply, mut ply_end, mut index) = (0, 1, 0);
    found
        .insert(&if options.expand_symmetry { root.to_vec() } else { claim.name(root) })
        .map_err(Error::network)?;
    while let Some(key) = found.keys().chunks(words).nth(index).map(<[u64]>::to_vec) {
        if context.stopped() {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        } else if index == ply_end {
            (ply, ply_end) = (ply + 1, found.keys().len() / words);
        }
        index += 1;
        let (node, mut next) = (rules.node(&key), rules.next_keys(&key));
        if node.turn == strategy.side && node.score.is_none() {
            let best = strategy.best(claim, &key).map_err(Error::network)?;
            next = best.map_or(Vec::new(), |best| next[best * words..][..words].to_vec());
            let best = best.map(|best| rules.move_name(&key, best));
            let row =
                Row { position: rules.position_text(&key), mover: Player::of(node.turn), best };
            let written = serde_json::to_writer(&mut *output, &row).map_err(Into::into);
            written.and_then(|()| output.write_all(b"\n")).map_err(Error::unwritable)?;
        }
        for next in next.chunks(words).filter(|_| options.depth.is_none_or(|depth| ply < depth)) {
            if rules.node(next).score.is_none()
                && strategy.covers(claim, next).map_err(Error::network)?
            {
                let next = if options.expand_symmetry { next.to_vec() } else { claim.name(next) };
                found.insert(&next).map_err(Error::network)?;
            }
        }
    }
    Ok(())
}
