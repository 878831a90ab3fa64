//! Games with all their options, for what depends on the form and not the value alone: misère
//! play, the base of an ordinal sum, and the other ways to compound two games.

use std::sync::Arc;

use dashu_int::IBig;

use crate::cache::{Cache, heap_bytes};
use crate::products::nim_product;
use crate::{Dyadic, Failure, Side, Store, Value};

/// A game tree in one [`Forms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// A canonical form. Every heap of Nim is written so.
    Canonical(Value),
    /// Any other, by its number.
    Written(u32),
}

impl Form {
    /// The game with no moves.
    pub const ZERO: Form = Form::Canonical(Value::ZERO);
    /// `{0|0}`.
    pub const STAR: Form = Form::Canonical(Value::STAR);
}

/// A way to play two games at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compound {
    /// Move in one.
    Sum,
    /// Move in both.
    Conjunctive,
    /// Move in one; a move in the first removes the second.
    Ordinal,
    /// Each of Left's moves in the second stands for a copy of the first, and each of Right's for
    /// its negative, joined as ordinal sums.
    OrdinalProduct,
}

struct Entry {
    options: [Vec<Form>; 2],
    /// The height of its tree, if it is impartial.
    impartial_height: Option<u64>,
}

/// Each form once.
pub struct Forms {
    pub(crate) store: Arc<Store>,
    entries: Vec<Entry>,
    index: Cache<[Vec<Form>; 2], Form>,
    values: Cache<u32, Value>,
    negatives: Cache<u32, Form>,
    compounds: Cache<(Compound, Form, Form), Form>,
    products: Cache<(Form, Form), Value>,
    impartial_versions: Cache<Form, Form>,
}

impl Forms {
    /// It leases its memory as the store does.
    pub fn new(store: &Arc<Store>) -> Forms {
        Forms {
            store: Arc::clone(store),
            entries: Vec::new(),
            index: Cache::new(store),
            values: Cache::new(store),
            negatives: Cache::new(store),
            compounds: Cache::new(store),
            products: Cache::new(store),
            impartial_versions: Cache::new(store),
        }
    }

    /// One side's options.
    pub fn options(&self, form: Form, side: Side) -> Result<Vec<Form>, Failure> {
        Ok(match form {
            Form::Canonical(value) => {
                self.store.options(value, side)?.map(Form::Canonical).collect()
            }
            Form::Written(number) => self.entries[number as usize].options[side as usize].clone(),
        })
    }

    /// Whether a form that is not canonical has this among Left's options.
    pub(crate) fn has_left_option(&self, form: Form, option: Form) -> bool {
        matches!(form, Form::Written(number) if self.entries[number as usize].options[0].binary_search(&option).is_ok())
    }

    /// The size of the heap of Nim that a form is, if it is one.
    pub fn as_heap(&self, form: Form) -> Option<u64> {
        let Form::Canonical(value) = form else { return None };
        self.store.as_nimber(value)
    }

    /// The height of its tree, if both sides have the same options throughout.
    pub fn impartial_height(&self, form: Form) -> Option<u64> {
        match form {
            Form::Canonical(_) => self.as_heap(form),
            Form::Written(number) => self.entries[number as usize].impartial_height,
        }
    }

    /// The form with these options, which may be in any order, and may repeat.
    pub fn game(&mut self, mut options: [Vec<Form>; 2]) -> Result<Form, Failure> {
        for side in &mut options {
            side.sort_unstable();
            side.dedup();
            side.shrink_to_fit();
        }
        let (is_symmetric, count) = (options[0] == options[1], options[0].len() as u64);
        let is_smaller_heap =
            |&option: &Form| self.as_heap(option).is_some_and(|heap| heap < count);
        if is_symmetric && options[0].iter().all(is_smaller_heap) {
            return self.store.nimber(count).map(Form::Canonical);
        } else if let Some(&known) = self.index.get(&options) {
            return Ok(known);
        }
        let height = |most: u64, &option| Some(most.max(self.impartial_height(option)? + 1));
        let impartial_height = options[0].iter().try_fold(0, height).filter(|_| is_symmetric);
        let form = Form::Written(u32::try_from(self.entries.len()).map_err(|_| Failure::Memory)?);
        let bytes =
            2 * (heap_bytes(&options[0]) + heap_bytes(&options[1])) + 3 * size_of::<Entry>();
        self.index.set_holding(options.clone(), form, bytes)?;
        self.entries.push(Entry { options, impartial_height });
        Ok(form)
    }

    /// What `image` makes of each option of each side.
    fn images<T>(
        &mut self,
        form: Form,
        mut image: impl FnMut(&mut Forms, Form) -> Result<T, Failure>,
    ) -> Result<[Vec<T>; 2], Failure> {
        let (store, mut images) = (Arc::clone(&self.store), [Vec::new(), Vec::new()]);
        for side in Side::BOTH {
            for option in self.options(form, side)? {
                images[side as usize].push(store.deeper(|| image(self, option))?);
            }
        }
        Ok(images)
    }

    /// Its value in normal play.
    pub fn value(&mut self, form: Form) -> Result<Value, Failure> {
        let number = match form {
            Form::Canonical(value) => return Ok(value),
            Form::Written(number) => number,
        };
        if let Some(&known) = self.values.get(&number) {
            return Ok(known);
        }
        let [left, right] = self.values_of_options(form)?;
        let value = self.store.game(&left, &right)?;
        self.values.set(number, value).map(|()| value)
    }

    /// The value of each option of each side.
    pub fn values_of_options(&mut self, form: Form) -> Result<[Vec<Value>; 2], Failure> {
        self.images(form, Forms::value)
    }

    /// The same with the roles swapped.
    pub fn negative(&mut self, form: Form) -> Result<Form, Failure> {
        let number = match form {
            Form::Canonical(value) => return self.store.negative(value).map(Form::Canonical),
            Form::Written(number) => number,
        };
        if let Some(&known) = self.negatives.get(&number) {
            return Ok(known);
        }
        let [left, right] = self.images(form, Forms::negative)?;
        let negative = self.game([right, left])?;
        self.negatives.set(number, negative).map(|()| negative)
    }

    /// The same game when either side may make any move.
    pub fn impartial_version(&mut self, form: Form) -> Result<Form, Failure> {
        if self.impartial_height(form).is_some() {
            return Ok(form);
        } else if let Some(&known) = self.impartial_versions.get(&form) {
            return Ok(known);
        }
        let options = self.images(form, Forms::impartial_version)?.concat();
        let version = self.game([options.clone(), options])?;
        self.impartial_versions.set(form, version).map(|()| version)
    }

    /// Two games played at once.
    pub fn compound(&mut self, kind: Compound, a: Form, b: Form) -> Result<Form, Failure> {
        if a == Form::ZERO || b == Form::ZERO {
            let is_empty = matches!(kind, Compound::Conjunctive | Compound::OrdinalProduct);
            return Ok(if is_empty {
                Form::ZERO
            } else if a == Form::ZERO {
                b
            } else {
                a
            });
        } else if let Some(&known) = self.compounds.get(&(kind, a, b)) {
            return Ok(known);
        }
        let (store, mut options) = (Arc::clone(&self.store), [Vec::new(), Vec::new()]);
        for side in Side::BOTH {
            options[side as usize] = store.deeper(|| self.compound_options(kind, a, b, side))?;
        }
        let form = self.game(options)?;
        self.compounds.set((kind, a, b), form).map(|()| form)
    }

    fn compound_options(
        &mut self,
        kind: Compound,
        a: Form,
        b: Form,
        side: Side,
    ) -> Result<Vec<Form>, Failure> {
        let (in_a, in_b, mut options) =
            (self.options(a, side)?, self.options(b, side)?, Vec::new());
        match kind {
            Compound::Ordinal => options.extend(&in_a),
            Compound::Sum => {
                for &moved in &in_a {
                    options.push(self.compound(kind, moved, b)?);
                }
            }
            Compound::Conjunctive => {}
            Compound::OrdinalProduct => {
                for (copy, owner) in [(a, Side::Left), (self.negative(a)?, Side::Right)] {
                    for lower in self.options(b, owner)? {
                        let lower = self.compound(kind, a, lower)?;
                        for moved in self.options(copy, side)? {
                            options.push(self.compound(Compound::Ordinal, lower, moved)?);
                        }
                    }
                }
                return Ok(options);
            }
        }
        for &moved in &in_b {
            if kind != Compound::Conjunctive {
                options.push(self.compound(kind, a, moved)?);
            } else {
                for &other in &in_a {
                    self.store.step()?;
                    options.push(self.compound(kind, other, moved)?);
                }
                options.sort_unstable();
                options.dedup();
            }
        }
        Ok(options)
    }

    /// The value of Conway's product, which for numbers is the usual one.
    pub fn conway_product(&mut self, a: Form, b: Form) -> Result<Value, Failure> {
        let (store, (a, b)) = (Arc::clone(&self.store), (a.min(b), a.max(b)));
        if let Some(product) = self.product_at_sight(a, b)? {
            return Ok(product);
        }
        let mut options = [Vec::new(), Vec::new()];
        for (a_side, b_side) in Side::BOTH.into_iter().flat_map(|a| Side::BOTH.map(|b| (a, b))) {
            for a_moved in self.options(a, a_side)? {
                for b_moved in self.options(b, b_side)? {
                    let mut product = |a, b| store.deeper(|| self.conway_product(a, b));
                    let sum = store.add(product(a_moved, b)?, product(a, b_moved)?)?;
                    let option = store.subtract(sum, product(a_moved, b_moved)?)?;
                    options[usize::from(a_side != b_side)].push(option);
                }
            }
        }
        let product = store.game(&options[0], &options[1])?;
        self.products.set((a, b), product).map(|()| product)
    }

    fn product_at_sight(&mut self, a: Form, b: Form) -> Result<Option<Value>, Failure> {
        let number = |form| match form {
            Form::Canonical(value) => self.store.as_number(value),
            Form::Written(_) => None,
        };
        let integer = |number: &Option<Dyadic>| -> Option<IBig> {
            number.as_ref().filter(|number| number.exponent() == 0).map(|n| n.numerator().clone())
        };
        let (x, y) = (number(a), number(b));
        let copies = integer(&x).map(|count| (count, b)).or(integer(&y).map(|count| (count, a)));
        if let (Some(x), Some(y)) = (x, y) {
            self.store.number(&x * &y).map(Some)
        } else if let Some((count, game)) = copies {
            let game = self.value(game)?;
            self.store.copies(&count, game).map(Some)
        } else if let (Some(a), Some(b)) = (self.as_heap(a), self.as_heap(b)) {
            self.store.nimber(nim_product(a, b)).map(Some)
        } else {
            Ok(self.products.get(&(a, b)).copied())
        }
    }
}
