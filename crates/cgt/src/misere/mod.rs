//! Misère play, in which whoever can't move wins (Conway, *On Numbers and Games*, chapter 12;
//! *Winning Ways*, chapter 13; Conway and Siegel, "On the Structure of Misère Impartial Games").
//!
//! An impartial game has a simplest form, and equal games have the same one. So here a game is a
//! [`Form`], and every method but [`Misere::simplest`] and the search for outcomes takes it to be
//! impartial and in simplest form.

mod genus;
mod outcome;
mod parts;
mod text;

use std::sync::Arc;

use crate::cache::Cache;
use crate::forms::{Form, Forms};
use crate::{Failure, Side, Store};
pub(crate) use genus::mex;
pub use genus::{Class, Genus};
pub use text::is_compact;

/// The forms, and what is known of them in misère play.
pub struct Misere {
    store: Arc<Store>,
    /// All forms, impartial or not.
    pub forms: Forms,
    simplest: Cache<Form, Form>,
    sums: Cache<(Form, Form), Form>,
    differences: Cache<(Form, Form), Option<Form>>,
    parts: Cache<Form, Vec<Form>>,
    genera: Cache<Form, Arc<Genus>>,
}

impl Misere {
    /// It leases its memory as the store does.
    pub fn new(store: &Arc<Store>) -> Misere {
        Misere {
            store: Arc::clone(store),
            forms: Forms::new(store),
            simplest: Cache::new(store),
            sums: Cache::new(store),
            differences: Cache::new(store),
            parts: Cache::new(store),
            genera: Cache::new(store),
        }
    }

    /// A heap of Nim.
    pub fn heap(&self, size: u64) -> Result<Form, Failure> {
        self.store.nimber(size).map(Form::Canonical)
    }

    /// Either player's options.
    pub fn options(&self, game: Form) -> Result<Vec<Form>, Failure> {
        self.forms.options(game, Side::Left)
    }

    /// The height of its tree.
    pub fn birthday(&self, game: Form) -> u64 {
        self.forms.impartial_height(game).unwrap_or_default()
    }

    /// What `image` makes of each option.
    fn images<T>(
        &mut self,
        game: Form,
        mut image: impl FnMut(&mut Misere, Form) -> Result<T, Failure>,
    ) -> Result<Vec<T>, Failure> {
        let store = Arc::clone(&self.store);
        self.options(game)?.into_iter().map(|option| store.deeper(|| image(self, option))).collect()
    }

    /// The simplest form of the game with these options.
    ///
    /// It is H if it has all of H's options, and each of its others can be reversed to H. If H is 0,
    /// the first player must also win it: the endgame proviso.
    pub fn game(&mut self, mut options: Vec<Form>) -> Result<Form, Failure> {
        options.sort_unstable();
        options.dedup();
        // The oldest option is none of H's, so it must lead to H.
        let Some(&oldest) = options.iter().max_by_key(|&&option| self.birthday(option)) else {
            return Ok(Form::ZERO);
        };
        for simpler in self.options(oldest)? {
            self.store.step()?;
            if self.reverses_to(&options, simpler)?
                && (simpler != Form::ZERO || self.has_winning_move(&options)?)
            {
                return Ok(simpler);
            }
        }
        self.forms.game([options.clone(), options])
    }

    fn reverses_to(&self, options: &[Form], simpler: Form) -> Result<bool, Failure> {
        let mut own = 0;
        for &option in options {
            if self.has_option(simpler, option)? {
                own += 1;
            } else if !self.has_option(option, simpler)? {
                return Ok(false);
            }
        }
        Ok(own == self.options(simpler)?.len())
    }

    fn has_option(&self, game: Form, option: Form) -> Result<bool, Failure> {
        Ok(match self.forms.as_heap(game) {
            Some(heap) => self.forms.as_heap(option).is_some_and(|smaller| smaller < heap),
            None => self.forms.has_left_option(game, option),
        })
    }

    fn has_winning_move(&mut self, options: &[Form]) -> Result<bool, Failure> {
        for &option in options {
            if self.genus(option)?.misere() == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The simplest form of any impartial form.
    pub fn simplest(&mut self, form: Form) -> Result<Form, Failure> {
        if let Form::Canonical(_) = form {
            return Ok(form);
        } else if let Some(&known) = self.simplest.get(&form) {
            return Ok(known);
        }
        let options = self.images(form, Misere::simplest)?;
        let simplest = self.game(options)?;
        self.simplest.set(form, simplest).map(|()| simplest)
    }

    /// `a + b`.
    pub fn add(&mut self, a: Form, b: Form) -> Result<Form, Failure> {
        let (a, b) = (a.min(b), a.max(b));
        if a == Form::ZERO {
            return Ok(b);
        } else if let Some(heap) = self.forms.as_heap(b).filter(|_| a == Form::STAR) {
            return self.heap(heap ^ 1);
        } else if let Some(&known) = self.sums.get(&(a, b)) {
            return Ok(known);
        }
        let mut options = self.images(a, |misere, option| misere.add(option, b))?;
        options.extend(self.images(b, |misere, option| misere.add(a, option))?);
        let sum = self.game(options)?;
        self.sums.set((a, b), sum).map(|()| sum)
    }

    /// The sum of several.
    pub fn total(&mut self, games: &[Form]) -> Result<Form, Failure> {
        games.iter().try_fold(Form::ZERO, |sum, &game| self.add(sum, game))
    }

    /// The game with a move added at each of its ends. The first player loses its sum with the game.
    pub fn mate(&mut self, game: Form) -> Result<Form, Failure> {
        self.mate_with(game, &mut Cache::new(&self.store))
    }

    fn mate_with(&mut self, game: Form, known: &mut Cache<Form, Form>) -> Result<Form, Failure> {
        if let Some(heap) = self.forms.as_heap(game) {
            return self.heap(if heap < 2 { heap ^ 1 } else { heap });
        } else if let Some(&mate) = known.get(&game) {
            return Ok(mate);
        }
        let options = self.images(game, |misere, option| misere.mate_with(option, known))?;
        let mate = self.game(options)?;
        known.set(game, mate).map(|()| mate)
    }

    /// Whether there is a game that makes a loss for the first player of each.
    pub fn are_linked(&self, a: Form, b: Form) -> Result<bool, Failure> {
        Ok(!self.has_option(a, b)? && !self.has_option(b, a)?)
    }
}
