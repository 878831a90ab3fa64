//! The genus of a game, and whether it is tame (Siegel, *Combinatorial Game Theory*, V.2).

use std::fmt;
use std::sync::Arc;

use super::Misere;
use crate::cache::heap_bytes;
use crate::failure::Failure;
use crate::forms::Form;

/// How like Nim a game is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// It is a heap.
    Heap,
    /// Every follower has the genus of a position of Nim.
    Tame,
    /// It has such a genus by its generally tame options alone, and its others are reversible.
    GenerallyTame,
    /// The same, with tameable games in place of generally tame ones.
    Tameable,
    /// Its options are tame, and its normal value is below 2 but not its misère value.
    Restive,
    /// It has such a genus by its generally tame options alone, and its others are reversible.
    GenerallyRestive,
    /// Its options are generally tame, and its misère value is below 2 but not its normal value.
    Restless,
    /// None of those.
    Wild,
}

/// The nim values of a game in normal and in misère play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genus {
    /// In normal play.
    pub normal: u64,
    /// In misère play with 0, 1, 2 and more heaps of 2 added. The last two alternate for ever.
    values: Vec<u64>,
    /// How like Nim the game is.
    pub class: Class,
}

/// The least number that is not among them.
pub(crate) fn mex(values: impl IntoIterator<Item = u64>) -> u64 {
    let mut values: Vec<u64> = values.into_iter().collect();
    values.sort_unstable();
    values.into_iter().fold(0, |least, value| least + u64::from(value == least))
}

impl Genus {
    fn of_heap(size: u64) -> Genus {
        let values = if size < 2 { vec![size ^ 1, size ^ 2, size] } else { vec![size, size ^ 2] };
        Genus { normal: size, values, class: Class::Heap }
    }

    /// The size of the heap whose sum with the game is a loss for the first player.
    pub fn misere(&self) -> u64 {
        self.values[0]
    }

    fn with_twos(&self, count: usize) -> u64 {
        let last_pair = self.values.len() - 2;
        self.values[if count < last_pair { count } else { last_pair + (count - last_pair) % 2 }]
    }

    fn is_like_nim(&self) -> bool {
        self.normal == self.misere() || self.normal.max(self.misere()) < 2
    }

    /// Whether it is 0¹ or 1⁰, as when every heap is a single counter.
    pub(super) fn is_fickle(&self) -> bool {
        self.normal != self.misere()
    }
}

/// As `4^146`. A heap has its size alone, and a tame or restive game one figure after the `^`.
impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = match self.class {
            Class::Heap => return self.normal.fmt(f),
            Class::Tameable | Class::Restless | Class::Wild => &self.values[..],
            _ => &self.values[..1],
        };
        let figures: Vec<String> = shown.iter().map(u64::to_string).collect();
        if shown.iter().all(|&value| value < 10) {
            write!(f, "{}^{}", self.normal, figures.concat())
        } else {
            write!(f, "{}^({})", self.normal, figures.join(","))
        }
    }
}

impl Misere {
    /// The genus.
    pub fn genus(&mut self, game: Form) -> Result<Arc<Genus>, Failure> {
        if let Some(size) = self.forms.as_heap(game) {
            return Ok(Arc::new(Genus::of_heap(size)));
        } else if let Some(known) = self.genera.get(&game) {
            return Ok(Arc::clone(known));
        }
        let options = self.images(game, Misere::genus)?;
        let longest = options.iter().map(|option| option.values.len()).max().unwrap_or(0);
        let mut values: Vec<u64> = Vec::new();
        // Once every option alternates, a value that recurs after two steps goes on doing so.
        while values.len() <= longest || values[values.len() - 1] != values[values.len() - 3] {
            let in_a_two = values.last().into_iter().flat_map(|&last| [last, last ^ 1]);
            let count = values.len();
            values.push(mex(options.iter().map(|option| option.with_twos(count)).chain(in_a_two)));
        }
        while values.len() > 2 && values[values.len() - 1] == values[values.len() - 3] {
            values.pop();
        }
        let normal = mex(options.iter().map(|option| option.normal));
        let mut genus = Genus { normal, values, class: Class::Wild };
        genus.class = self.class_of(game, &genus, &options)?;
        let (bytes, genus) = (heap_bytes(&genus.values) + 2 * size_of::<Genus>(), Arc::new(genus));
        self.genera.set_holding(game, Arc::clone(&genus), bytes).map(|()| genus)
    }

    fn class_of(
        &mut self,
        game: Form,
        genus: &Genus,
        options: &[Arc<Genus>],
    ) -> Result<Class, Failure> {
        let wildest = options.iter().map(|option| option.class).max().unwrap_or(Class::Heap);
        let small_or_near = |value: u64| value < 2 || value ^ genus.misere() < 2;
        Ok(if genus.is_like_nim() {
            let within = |class| move |reply: &Genus| reply.class <= class;
            match () {
                _ if wildest <= Class::Tame => Class::Tame,
                _ if self.rests_on(
                    game,
                    genus,
                    Class::GenerallyTame,
                    within(Class::GenerallyTame),
                )? =>
                {
                    Class::GenerallyTame
                }
                _ if self.rests_on(game, genus, Class::Tameable, within(Class::Tameable))? => {
                    Class::Tameable
                }
                _ => Class::Wild,
            }
        } else if genus.normal < 2 {
            let may_revert = |reply: &Genus| {
                let is_orderly = matches!(reply.class, Class::Restive | Class::GenerallyRestive)
                    || reply.class <= Class::GenerallyTame;
                is_orderly && small_or_near(reply.normal) && small_or_near(reply.misere())
            };
            match () {
                _ if wildest <= Class::Tame => Class::Restive,
                _ if self.rests_on(game, genus, Class::GenerallyTame, may_revert)? => {
                    Class::GenerallyRestive
                }
                _ => Class::Wild,
            }
        } else if genus.misere() < 2 && wildest <= Class::GenerallyTame {
            Class::Restless
        } else {
            Class::Wild
        })
    }

    /// Whether the options that are no wilder than `class` give both values by themselves, and each
    /// other option has replies that restore each value.
    fn rests_on(
        &mut self,
        game: Form,
        genus: &Genus,
        class: Class,
        may_revert: impl Fn(&Genus) -> bool,
    ) -> Result<bool, Failure> {
        let mut sound = Vec::new();
        for option in self.options(game)? {
            let own = self.genus(option)?;
            if own.class <= class {
                sound.push(own);
                continue;
            }
            let mut replies = self.images(option, Misere::genus)?;
            replies.retain(|reply| may_revert(reply));
            if !replies.iter().any(|reply| reply.normal == genus.normal)
                || !replies.iter().any(|reply| reply.misere() == genus.misere())
            {
                return Ok(false);
            }
        }
        // With no such option it is like the endgame, whose misère value is no mex.
        let is_like_endgame = sound.is_empty() && class == Class::Tameable;
        Ok(mex(sound.iter().map(|option| option.normal)) == genus.normal
            && (is_like_endgame
                || mex(sound.iter().map(|option| option.misere())) == genus.misere()))
    }

    /// Whether a game is not generally tame, but two copies of it are, with the genus 0⁰.
    pub fn is_half_tame(&mut self, game: Form) -> Result<bool, Failure> {
        if self.genus(game)?.class <= Class::GenerallyTame {
            return Ok(false);
        }
        let double = self.add(game, game)?;
        let genus = self.genus(double)?;
        Ok(genus.class <= Class::GenerallyTame && (genus.normal, genus.misere()) == (0, 0))
    }
}
