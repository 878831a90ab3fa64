//! The steps that colour a part: its first pass, and its rounds.
//!
//! Counts that stay in memory are stored only now and then. The mail since is kept, and a worker that
//! lacks them tells it again.

use std::path::PathBuf;

use zermelo_core::Bundle;

use super::counts::{Paged, Resident};
use super::files::Log;
use super::mail::{self, Outbox};
use super::{Head, Parts, Told, edges};
use crate::Error;
use crate::library::code::{Code, RUN, is_win};
use crate::library::colouring::{self, Counts, Fresh, NARROW, WIDE};
use crate::library::list::{self, List};
use crate::library::numbered;
use crate::library::numbered::counting::{self, Edge};
use crate::library::tables::Tables;
use crate::library::whole::TOGETHER;

/// Counts are stored after this many rounds, or sooner if their mail outweighs them.
const MAX_UNSAVED: usize = 24;

impl Parts<'_> {
    pub(super) fn first_pass(
        &self,
        part: usize,
        (tables, room): (&Tables, usize),
        head: &mut Head,
        data: &mut Log,
    ) -> Result<(), Error> {
        let numbers = self.numbers(part);
        let numbering = self.library.slices.numbering();
        let counts = Counts::new(&numbers, if numbering.is_some() { WIDE } else { NARROW }, true)?;
        let (mut run, mut runs) = (Vec::new(), Vec::new());
        let mut keep = |first: u64, codes: &[Code]| {
            run.extend(codes);
            let is_last = first + codes.len() as u64 == numbers.end;
            let whole = if is_last { run.len() } else { run.len() / RUN * RUN };
            for codes in run[..whole].chunks(RUN) {
                runs.push(data.push_codes(codes)?);
            }
            run.drain(..whole);
            self.job.check()
        };
        let at = (self.slice, numbers.clone());
        let schedule = if let Some(moves) = numbering {
            let mut outbox = Outbox::new(self.folder, [part, self.count()], 0, room);
            let mut send =
                |Edge { to, from }| outbox.send_pair((to / self.size) as usize, [to, from]);
            let schedule =
                counting::first_pass((moves, tables), at, &counts, &mut keep, &mut send)?;
            head.balance = outbox.write_all()?;
            schedule
        } else {
            colouring::first_pass(tables, at, &counts, &mut keep)?
        };
        head.cells = data.push_value(&runs)?;
        for (code, list) in schedule.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
            head.schedule.push((code as Code, data.push(list)?));
            head.busy_until = head.busy_until.max(code as Code);
        }
        head.counts = Paged::new(&self.folder_of(part), counts).save()?;
        Ok(())
    }

    pub(super) fn file_moves(
        &self,
        part: usize,
        head: &mut Head,
        data: &mut Log,
    ) -> Result<(), Error> {
        let mut filing = edges::Filing::new(data, &self.numbers(part));
        for (_, path) in mail::list(&self.folder_of(part))? {
            let sum = mail::read(&path, 0, |list| {
                list::pairs(list).try_for_each(|[to, from]| filing.add(Edge { to, from }))?;
                self.job.check()
            })?;
            head.balance = head.balance.wrapping_sub(sum);
        }
        head.edges = filing.finish()?;
        Ok(())
    }

    /// Tells a part its mail and what is due, and sends the unmoves of what that decides.
    pub(super) fn round(
        &self,
        part: usize,
        (round, room): (Code, usize),
        resident: &Resident,
        head: &mut Head,
        data: &mut Log,
    ) -> Result<(), Error> {
        let (folder, numbers) = (self.folder_of(part), self.numbers(part));
        let mail = mail::list(&folder)?;
        if !mail.iter().any(|&(of, _)| of == round) && head.due(round).is_none() {
            return Ok(());
        }
        let held = resident.take(part, head.counts);
        let mut counts = held.map_or_else(|| Paged::open(&folder, &numbers, head.counts), Ok)?;
        let (mut fresh, told) = (Fresh::new(&numbers), counts.told);
        for &earlier in head.unsaved.iter().filter(|earlier| earlier.round > told) {
            if self.tell(earlier.round, (head, data, &mail), &mut counts, &mut fresh)? != earlier {
                return Err(self.lost_mail());
            }
            fresh.take();
        }
        let told = self.tell(round, (head, data, &mail), &mut counts, &mut fresh)?;
        head.balance = head.balance.wrapping_sub(told.sum);
        head.unsaved.push(told);

        let kept: u64 = head.unsaved.iter().map(|told| told.bytes).sum();
        let is_stale = kept > counts.changed_bytes() || head.unsaved.len() >= MAX_UNSAVED;
        let mut save = |counts: &mut Paged| {
            (head.counts, head.saved, head.unsaved) = (counts.save()?, round, Vec::new());
            head.schedule.retain(|&(code, _)| code > round);
            Ok::<_, Error>(())
        };
        if is_stale {
            save(&mut counts)?;
        }
        if let Some(mut counts) = resident.keep(part, counts).filter(|_| !is_stale) {
            save(&mut counts)?;
        }

        let decided = fresh.take();
        if decided.is_empty() {
            return Ok(());
        }
        let mut list = List::default();
        for &bundle in &decided {
            list.push(bundle);
            head.decided += u64::from(bundle.lanes.count_ones());
        }
        head.log.push((round, data.push(&list.take())?));
        head.longest = round;
        self.spread(part, (round, room), &decided, head, data)
    }

    fn tell(
        &self,
        round: Code,
        (head, data, mail): (&Head, &Log, &[(Code, PathBuf)]),
        counts: &mut Paged,
        fresh: &mut Fresh,
    ) -> Result<Told, Error> {
        let (mut sum, mut bytes) = (0u64, 0);
        let mut tell = |list: &[u8]| {
            bytes += list.len() as u64;
            colouring::in_batches(list, |batch| counts.tell(batch, round, fresh))?;
            self.job.check()
        };
        if let Some(extent) = head.due(round) {
            tell(&data.read(extent)?)?;
        }
        for (_, path) in mail.iter().filter(|&&(of, _)| of == round) {
            sum = sum.wrapping_add(mail::read(path, round, &mut tell)?);
        }
        counts.told = round;
        Ok(Told { round, sum, bytes })
    }

    /// Sends the unmoves of what a round has decided, for the rounds of the codes that they give.
    fn spread(
        &self,
        part: usize,
        (round, room): (Code, usize),
        decided: &[Bundle],
        head: &mut Head,
        data: &Log,
    ) -> Result<(), Error> {
        let (slices, count, shift) =
            (&*self.library.slices, self.count(), (self.size / 64).ilog2());
        let [passed, kept] = match slices.numbering() {
            Some(_) => [false, true].map(|same_mover| numbered::one_ply_before(round, same_mover)),
            None => [round + 1; 2],
        };
        let room = if self.keeps_moves() { room / 2 } else { room };
        let mut outbox = Outbox::new(self.folder, [part, count], passed, room);
        if self.keeps_moves() {
            let mut again = Outbox::new(self.folder, [count + part, count], kept, room);
            let mut send = |from: u64| {
                let (outbox, number) =
                    (if from % 2 == 1 { &mut again } else { &mut outbox }, from / 2);
                outbox.send((number / self.size) as usize, Bundle::of(number))
            };
            let edges = (data, head.edges);
            edges::each_source(edges, self.numbers(part).start, decided, &mut send, self.job)?;
            head.balance = head.balance.wrapping_add(again.write_all()?);
        } else {
            let mut before = Vec::new();
            for (index, bundles) in decided.chunks(TOGETHER).enumerate() {
                before.clear();
                if let Some(moves) = slices.retrograde() {
                    moves.unmoves(self.slice, bundles, is_win(passed), &mut before);
                } else if let Some(moves) = slices.numbering() {
                    counting::unmoves(moves, self.slice, bundles, &mut before);
                }
                before.iter().try_for_each(|&it| outbox.send((it.line >> shift) as usize, it))?;
                if index % 256 == 0 {
                    self.job.check()?;
                }
            }
        }
        head.balance = head.balance.wrapping_add(outbox.write_all()?);
        head.busy_until = head.busy_until.max(passed).max(kept);
        Ok(())
    }
}
