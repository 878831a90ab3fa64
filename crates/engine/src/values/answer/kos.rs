//! The figures of a sum with kos in it, which come from thermographs.

use dashu_ratio::RBig;
use zermelo_cgt::language::{Problem, Summand, Walk};
use zermelo_cgt::{Failure, Value};
use zermelo_thermography::{
    self as thermography, Cycles, Method, Settings, Thermograph, Thermographer,
};

use super::{Answering, context_beside};
use crate::exact::Exact;
use crate::thermographs::sum_with_ko;
use crate::values::report::{GameValue, Komaster, ValueFigures, ValuePart};

/// Beside a ko, the parts without loops are added up only while that takes this little.
const BYTES_TO_ADD: usize = 4 << 20;

/// The thermograph of a part with a loop, for the komaster and then for the other side.
type Fights = [Thermograph; 2];

impl Answering<'_> {
    pub fn with_kos(&mut self, parts: &[Summand]) -> Result<GameValue, Problem> {
        let komaster = self.options.komaster.unwrap_or(Komaster::Left);
        let (mut described, mut fights) = (Vec::new(), Vec::new());
        for part in parts {
            described.push(if part.loops {
                let walk = self.interpreter.walk_part(part, false)?;
                fights.push(self.fight(&walk, komaster.side())?);
                let figures = thermal_figures(&fights[fights.len() - 1][0]);
                ValuePart {
                    expression: part.text.clone(),
                    value: None,
                    notation: None,
                    figures,
                    drawing: None,
                }
            } else {
                self.describe(part)?
            });
        }
        let values = self.interpreter.values_of_parts(parts)?;
        let (mut mean, mut are_numbers) = (RBig::ZERO, true);
        for &value in &values {
            mean += self.store.mean_and_temperature(value)?.0.to_ratio();
            are_numbers &= self.store.is_number(value);
        }
        let walks = self.walks_of_sum(parts, &values)?;
        let figures_for = |master: usize, side| {
            let whole = match (&fights[..], &walks) {
                ([only], _) if are_numbers => Some(only[master].shifted(&mean.clone().into())),
                (_, Some(walks)) => sum_with_ko(walks, side, context_beside(&self.store))
                    .map_err(Problem::source)?,
                (_, None) => None,
            };
            let means = fights.iter().map(|fight| fight[master].mean().to_big());
            Ok::<_, Problem>(whole.as_ref().map(thermal_figures).unwrap_or_else(|| ValueFigures {
                mean: Exact::new(means.fold(mean.clone(), |sum, mean| sum + mean)),
                temperature: None,
                left_stop: None,
                right_stop: None,
            }))
        };
        let figures = figures_for(0, komaster.side())?;
        let other = match self.options.komaster {
            None => Some(figures_for(1, thermography::Side::Right)?),
            Some(_) => None,
        };
        // A sum can be too large for one komaster alone, which is no difference between them.
        let differs = |other: &ValueFigures| {
            let are_whole = other.temperature.is_some() && figures.temperature.is_some();
            other.mean != figures.mean || are_whole && *other != figures
        };
        Ok(GameValue {
            value: None,
            notation: None,
            latex: None,
            loopy: None,
            outcome: None,
            komaster: Some(komaster),
            right_komaster: other.filter(differs),
            figures,
            parts: if parts.len() > 1 { described } else { Vec::new() },
            left_move: None,
            right_move: None,
        })
    }

    /// The parts of a sum with ko, with the `values` of those without loops added up, unless
    /// their sum is large.
    fn walks_of_sum(
        &mut self,
        parts: &[Summand],
        values: &[Value],
    ) -> Result<Option<Vec<(Walk, usize)>>, Problem> {
        let (most, mut sums) = (self.store.bytes() + BYTES_TO_ADD, [Value::ZERO; 2]);
        for &value in values {
            let sum = &mut sums[usize::from(self.store.is_nus(value))];
            match self.store.add(*sum, value) {
                Ok(total) if self.store.bytes() <= most => *sum = total,
                Err(Failure::Interrupted) => return Err(Failure::Interrupted.into()),
                _ => return Ok(None),
            }
        }
        let mut walks = Vec::from(sums.map(|sum| (self.interpreter.walk_value(sum), 1)));
        for (part, copies) in self.interpreter.distinct_loops(parts) {
            walks.push((self.interpreter.walk_part(part, false)?, copies));
        }
        Ok(Some(walks))
    }

    /// If a komaster was named, the other side's thermograph is not asked for.
    fn fight(&self, walk: &Walk, komaster: thermography::Side) -> Result<Fights, Problem> {
        let solve = |komaster| {
            let (method, cycles) = if walk.is_go() {
                (Method::TopDown, Cycles::Bar)
            } else {
                (Method::BottomUp, Cycles::Refuse)
            };
            let settings = Settings {
                komaster,
                method,
                cycles,
                context: context_beside(&self.store),
                ..Settings::default()
            };
            let mut thermographer = Thermographer::new(walk.clone(), settings);
            let thermograph = thermographer.thermograph(&walk.start);
            thermographer.tree().check()?;
            thermograph.map_err(|error| walk.explain(error))
        };
        let own = solve(komaster)?;
        Ok([own.clone(), if self.options.komaster.is_some() { own } else { solve(!komaster)? }])
    }
}

fn thermal_figures(thermograph: &Thermograph) -> ValueFigures {
    let exact = |number: thermography::Rational| Exact::new(number.to_big());
    let [left_stop, right_stop] =
        thermography::Side::BOTH.map(|side| Some(exact(thermograph.stop(side))));
    ValueFigures {
        mean: exact(thermograph.mean()),
        temperature: Some(exact(thermograph.temperature())),
        left_stop,
        right_stop,
    }
}
