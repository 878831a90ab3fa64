//! The moves into a part, in a game that can't make them backwards.
//!
//! They are filed by the *page* of numbers that they lead to, so a round reads only the pages in which it
//! has decided something. A page's moves are a chain of lists, in which each is a word:
//!
//! ```text
//! | Edge::from | where in the page it leads: 11 |
//! ```

use std::ops::Range;

use zermelo_core::Bundle;

use super::files::{Extent, Log};
use crate::library::numbered::counting::Edge;
use crate::{Error, Job};

const PAGE: u64 = 1 << 11;

/// The lists in hand take two bytes for each number at most.
const LIST: usize = PAGE as usize / 4;

/// Files the moves into some numbers.
pub struct Filing<'a> {
    data: &'a mut Log,
    first: u64,
    /// For each page, its last list on the disk and the one in hand.
    pages: Vec<(Extent, Vec<u64>)>,
}

impl<'a> Filing<'a> {
    pub fn new(data: &'a mut Log, numbers: &Range<u64>) -> Filing<'a> {
        let pages = vec![Default::default(); (numbers.end - numbers.start).div_ceil(PAGE) as usize];
        Filing { data, first: numbers.start, pages }
    }

    pub fn add(&mut self, Edge { to, from }: Edge) -> Result<(), Error> {
        let (last, list) = &mut self.pages[((to - self.first) / PAGE) as usize];
        list.push(from * PAGE + to % PAGE);
        if list.len() == LIST {
            *last = self.data.push_link(*last, &std::mem::take(list))?;
        }
        Ok(())
    }

    /// Gives the list of where each page's chain ends.
    pub fn finish(self) -> Result<Extent, Error> {
        let ends = self.pages.iter().map(|(last, list)| self.data.push_link(*last, list));
        let ends: Vec<Extent> = ends.collect::<Result<_, _>>()?;
        self.data.push_value(&ends)
    }
}

/// Shows [`Edge::from`] of each move to some numbers, which are in order. The part begins at `first`.
pub fn each_source(
    (data, ends): (&Log, Extent),
    first: u64,
    bundles: &[Bundle],
    visit: &mut dyn FnMut(u64) -> Result<(), Error>,
    job: &Job,
) -> Result<(), Error> {
    let (ends, page_of) = (data.value::<Vec<Extent>>(ends)?, |it: &Bundle| 64 * it.line / PAGE);
    for bundles in bundles.chunk_by(|a, b| page_of(a) == page_of(b)) {
        job.check()?;
        let mut wanted = [0; PAGE as usize / 64];
        bundles.iter().for_each(|it| wanted[(it.line % (PAGE / 64)) as usize] = it.lanes);
        let mut next = ends[(page_of(&bundles[0]) - first / PAGE) as usize];
        while let Some(words) = data.follow_link(&mut next)? {
            let is_wanted =
                |word: &u64| wanted[(word % PAGE / 64) as usize] >> (word % 64) & 1 == 1;
            words.into_iter().filter(is_wanted).try_for_each(|word| visit(word / PAGE))?;
        }
    }
    Ok(())
}
