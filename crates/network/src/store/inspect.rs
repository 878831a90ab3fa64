//! Reads a stored network through: to check its laws, and to find its records.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Player, quoted};

use super::Stored;
use crate::{Census, Error, Folder, Job, Lookup, Phase, Records, Truth, moves_of, tasks};

/// Folds the positions of each slice on all threads, and shows `finish` each slice's result.
fn fold_slices<T: Default + Send>(
    network: &mut Stored,
    job: &Job,
    visit: impl Fn(&Stored, usize, &mut T, &[u64], Truth) -> Result<(), Error> + Sync,
    merge: impl Fn(T, T) -> T + Sync,
    mut finish: impl FnMut(&Stored, usize, T) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let seen = AtomicU64::new(0);
    job.on_threads(|| {
        for (slice, blocks) in network.block_counts().into_iter().enumerate() {
            network.forget(0);
            let network = &*network;
            let of_block = |block| {
                job.check()?;
                let (mut result, mut positions) = (T::default(), 0);
                network.scan(slice, block, |key, truth| {
                    positions += 1;
                    visit(network, slice, &mut result, key, truth)
                })?;
                job.report(Phase::Reading, seen.fetch_add(positions, Relaxed) + positions);
                Ok::<_, Error>(result)
            };
            finish(
                network,
                slice,
                tasks::fold(blocks as usize, &|block| of_block(block as u64), &merge)?,
            )?;
        }
        Ok(())
    })
}

/// Checks every byte against its checksum, and every position against its moves by the game's own
/// rules. Gives the number of positions.
///
/// These local laws prove the whole. A win rests on a shorter one, and so in the end on leaves;
/// and by induction on its true distance, no won position can be held as a draw.
pub fn verify(network: &mut Stored, job: &Job) -> Result<u64, Error> {
    network.check_memory(job.context.memory())?;
    let rules = job.rules;
    if network.truth(job.start)?.is_none() {
        return Err(Error::damaged(network.path(0), "it lacks its first position"));
    }
    let check =
        |network: &Stored, slice: usize, census: &mut Census, key: &[u64], stored: Truth| {
            let (moves, _) = moves_of(network, key)?;
            census.count(moves.iter().map(|truth| truth.score));
            let as_leaf = || {
                Some(rules.node(key))
                    .and_then(|node| Some(Truth::leaf(node.turn.view(node.score?))))
            };
            let mut sound = Truth::of_moves(moves.iter().copied()).or_else(as_leaf) == Some(stored);
            if network.stores_images() {
                for image in rules.image_keys(key) {
                    sound &= network.truth(&image)? == Some(stored);
                }
            } else {
                sound &= network.truth(key)? == Some(stored);
            }
            if sound {
                return Ok(());
            }
            let position = quoted(&rules.position_text(key));
            Err(Error::damaged(
                network.path(slice),
                format_args!("what it holds for {position} doesn't follow from its moves"),
            ))
        };
    let mut positions = 0;
    let compare = |network: &Stored, slice, census: Census| {
        positions += census.positions();
        if census == network.census(slice)? {
            Ok(())
        } else {
            Err(Error::damaged(network.path(slice), "its counts are wrong"))
        }
    };
    fold_slices(network, job, check, |a, b| a + b, compare)?;
    Ok(positions)
}

/// Finds the longest win and the mutual zugzwangs, or only those `lasting` these plies.
pub fn records(
    network: &mut Stored,
    job: &Job,
    lasting: Option<[u32; 2]>,
) -> Result<Records, Error> {
    network.check_memory(job.context.memory())?;
    let rules = job.rules;
    let note = |network: &Stored, _, records: &mut Records, key: &[u64], truth: Truth| {
        if truth.score > 0
            && truth.distance > records.longest.as_ref().map_or(0, |longest| longest.0)
        {
            records.longest = Some((truth.distance, key.to_vec()));
        }
        let loses = |truth: &Truth| truth.score < 0 && truth.distance > 0;
        if (records.zugzwangs.is_none() || loses(&truth))
            && let Some(swapped) = rules.other_turn_key(key)
        {
            records.zugzwangs.get_or_insert(0);
            if loses(&truth)
                && rules.node(key).turn == Player::First
                && let Some(other) = network.truth(&swapped)?.filter(loses)
                && Records::is_wanted([truth.distance, other.distance], lasting)
            {
                let slowest_zugzwangs = vec![([truth.distance, other.distance], key.to_vec())];
                *records = std::mem::take(records).merge(Records {
                    longest: None,
                    zugzwangs: Some(1),
                    slowest_zugzwangs,
                });
            }
        }
        Ok(())
    };
    let mut all = Records::default();
    fold_slices(network, job, note, Records::merge, |_, _, records| {
        all = std::mem::take(&mut all).merge(records);
        Ok(())
    })?;
    Ok(all)
}
