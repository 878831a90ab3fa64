//! Reports on one game: its walls, lines and followers, for one komaster or both.

use zermelo_thermography as inner;
use zermelo_thermography::{
    Kind, Method, Rational, SemiStable, Settings, Side, Step, Thermographer, Trajectory,
};

use super::names::Named;
use super::*;

const MAX_FOLLOWERS: usize = 10_000;

/// The options, with the tax read.
pub(super) struct Request<'a> {
    pub options: &'a ThermographOptions,
    pub tax: Option<Rational>,
}

impl Request<'_> {
    fn semi_stable(&self) -> SemiStable {
        if self.options.semi_stable_is_unstable { SemiStable::Unstable } else { SemiStable::Stable }
    }

    /// Whether it asks for more than the walls and the main lines.
    pub fn needs_all_followers(&self) -> bool {
        self.options.scaffolds || self.options.followers.is_some() || self.tax.is_some()
    }
}

/// A game to report on.
pub(super) struct Subject<T: Named, F: Fn() -> T> {
    pub text: String,
    pub tree: F,
    pub start: T::Position,
    /// Points to add to it.
    pub shift: Rational,
    pub settings: Settings,
}

impl<T: Named, F: Fn() -> T> Subject<T, F> {
    /// The report for the komaster that is asked for, beside the other's if that is wanted.
    pub fn report(&self, request: &Request) -> Result<Thermograph, Error> {
        let named = request.options.komaster.map(Komaster::side);
        let komaster = named.unwrap_or(Side::Left);
        let mut report = self.report_for(komaster, request)?;
        if report.komaster.is_none() {
            return Ok(report);
        }
        let mut other = match self.report_for(!komaster, request) {
            // A cycle that only the other komaster meets doesn't spoil the answer asked for.
            Err(error) if named.is_some() && error.kind() == crate::ErrorKind::BadInput => {
                return Ok(report);
            }
            other => other?,
        };
        report.hyperactive = Some(report.mean != other.mean);
        if named.is_none() && (report.mean != other.mean || report.temperature != other.temperature)
        {
            (other.komaster, other.hyperactive) = (Some(Komaster::Right), report.hyperactive);
            report.right_komaster = Some(Box::new(other));
        }
        Ok(report)
    }

    fn thermographer(&self, komaster: Side, method: Method) -> Thermographer<T> {
        Thermographer::new((self.tree)(), Settings { komaster, method, ..self.settings.clone() })
    }

    fn report_for(&self, komaster: Side, request: &Request) -> Result<Thermograph, Error> {
        let method = self.settings.method;
        let mut report = run(self.thermographer(komaster, method), |thermographer| {
            self.describe(thermographer, komaster, request)
        })?;
        if let Some(counts) = report.counts.as_mut().filter(|_| request.options.savings) {
            let own = counts.opened;
            let opened = |other| match other == method {
                true => Ok(own),
                false => run(self.thermographer(komaster, other), |thermographer| {
                    thermographer.thermograph(&self.start).map(|_| thermographer.counts().opened)
                }),
            };
            counts.top_down = Some(opened(Method::TopDown)?);
            counts.bottom_up = Some(opened(Method::BottomUp)?);
        }
        Ok(report)
    }

    fn describe(
        &self,
        thermographer: &mut Thermographer<T>,
        komaster: Side,
        request: &Request,
    ) -> Result<Thermograph, inner::Error<T::Position>> {
        let (start, semi_stable) = (&self.start, request.semi_stable());
        let figure = thermographer.thermograph(start)?.shifted(&self.shift);
        let (counts, mut report) = (thermographer.counts(), walls(&self.text, &figure, request));
        report.komaster = (counts.kos > 0).then(|| komaster_of(komaster));
        report.barred = thermographer.rests_on_bar(start);
        let method = match self.settings.method {
            Method::BottomUp => ThermographMethod::BottomUp,
            Method::TopDown => ThermographMethod::TopDown,
        };
        report.counts =
            Some(FollowerCounts { method, opened: counts.opened, bottom_up: None, top_down: None });
        report.kind = Some(match thermographer.kind_if(start, semi_stable)? {
            Kind::Settled => PlayKind::Settled,
            Kind::Gote => PlayKind::Gote,
            Kind::Sente(Side::Left) => PlayKind::LeftSente,
            Kind::Sente(Side::Right) => PlayKind::RightSente,
            Kind::DoubleSente => PlayKind::DoubleSente,
            Kind::Ko => PlayKind::Ko,
        });

        let mut line = |side, tax: &Rational| {
            if !figure.is_active_for(side, tax) {
                return Ok(Vec::new());
            }
            if let Some(number) = thermographer.tree().number(start) {
                let option = number.last_place().map(|step| number - Side::view(side, step));
                let to = |option: Rational| LineMove {
                    side: Role::of(side),
                    name: option.to_string(),
                    ko: false,
                };
                return Ok(option.map(to).into_iter().collect());
            }
            let steps = thermographer.line(start, side, tax, semi_stable)?;
            let before = [start].into_iter().chain(steps.iter().map(|step| &step.position));
            let moves =
                before.zip(&steps).map(|(from, step)| name(thermographer.tree(), from, step));
            Ok(moves.collect::<Vec<_>>())
        };
        let temperature = figure.temperature();
        if temperature >= Rational::ZERO {
            report.left_line = line(Side::Left, &temperature)?;
            report.right_line = line(Side::Right, &temperature)?;
        }
        if let (Some(tax), Some(at_tax)) = (&request.tax, &mut report.at_tax) {
            at_tax.left_line = line(Side::Left, tax)?;
            at_tax.right_line = line(Side::Right, tax)?;
        }
        if let Some(depth) = request.options.followers {
            let followers = thermographer.followers(start, semi_stable, depth, MAX_FOLLOWERS)?;
            report.followers_cut_short = Some(!followers.complete);
            report.followers = Some(self.classes(thermographer.tree(), &followers.list));
        }
        Ok(report)
    }

    fn classes(
        &self,
        tree: &mut T,
        followers: &[inner::Follower<T::Position>],
    ) -> Vec<FollowerClass> {
        let mut classes: Vec<FollowerClass> = Vec::new();
        for follower in followers {
            let (path, from) = match follower.parent {
                Some(parent) => (&*classes[parent].path, &followers[parent].step.position),
                None => ("", &self.start),
            };
            classes.push(FollowerClass {
                path: format!("{path}{:.1}", follower.step.side),
                last: name(tree, from, &follower.step),
                mean: exact(&(&follower.mean + &self.shift)),
                temperature: exact(&follower.temperature),
                stability: match follower.stability {
                    inner::Stability::Stable => Stability::Stable,
                    inner::Stability::SemiStable => Stability::SemiStable,
                    inner::Stability::Unstable => Stability::Unstable,
                },
                mainline: follower.mainline,
                repeats: follower.repeats,
            });
        }
        classes
    }
}

/// Does some work with a thermographer, and explains any failure in the game's own words.
pub(super) fn run<T: Named, V>(
    mut thermographer: Thermographer<T>,
    work: impl FnOnce(&mut Thermographer<T>) -> Result<V, inner::Error<T::Position>>,
) -> Result<V, Error> {
    let result = work(&mut thermographer);
    thermographer.tree().check()?;
    result.map_err(|cause| thermographer.tree().explain(cause))
}

fn name<T: Named>(tree: &mut T, from: &T::Position, step: &Step<T::Position>) -> LineMove {
    let name = tree.move_name(from, step.side, step.option);
    LineMove { side: Role::of(step.side), name, ko: step.ko }
}

/// A report with a mean and a temperature, and nothing else yet.
pub(super) fn outline(text: &str, mean: &Rational, request: &Request) -> Thermograph {
    Thermograph {
        game: text.to_owned(),
        mean: exact(mean),
        temperature: None,
        left_stop: None,
        right_stop: None,
        left_wall: None,
        right_wall: None,
        left_scaffold: None,
        right_scaffold: None,
        active: Vec::new(),
        kind: None,
        left_line: Vec::new(),
        right_line: Vec::new(),
        komaster: None,
        hyperactive: None,
        barred: false,
        counts: None,
        at_tax: None,
        followers: None,
        followers_cut_short: None,
        parts: Vec::new(),
        right_komaster: None,
        figure: None,
        shows_scaffolds: request.options.scaffolds,
    }
}

/// All of a report that the thermograph alone can tell.
pub(super) fn walls(text: &str, figure: &inner::Thermograph, request: &Request) -> Thermograph {
    let pair = |(a, b): (Rational, Rational)| (exact(&a), exact(&b));
    let wall = |side| Some(figure.wall(side).corners().map(pair).collect());
    let scaffold = |scaffold: &Trajectory| {
        let beyond = scaffold.last_corner().0.max(figure.temperature()) + 1;
        scaffold.corners().chain([(beyond.clone(), scaffold.at(&beyond))]).map(pair).collect()
    };
    let at_tax = |tax: &Rational| AtTax {
        tax: exact(tax),
        left: exact(&figure.wall(Side::Left).at(tax)),
        right: exact(&figure.wall(Side::Right).at(tax)),
        active: figure.is_active(tax),
        activation_temperature: figure
            .activation_temperature(tax)
            .filter(|lower| lower < tax)
            .as_ref()
            .map(exact),
        left_line: Vec::new(),
        right_line: Vec::new(),
    };
    Thermograph {
        left_stop: Some(exact(&figure.stop(Side::Left))),
        right_stop: Some(exact(&figure.stop(Side::Right))),
        left_wall: wall(Side::Left),
        right_wall: wall(Side::Right),
        left_scaffold: figure.scaffold(Side::Left).map(scaffold),
        right_scaffold: figure.scaffold(Side::Right).map(scaffold),
        active: figure.active_ranges(&Side::BOTH).into_iter().map(pair).collect(),
        at_tax: request.tax.as_ref().map(at_tax),
        figure: Some(figure.clone()),
        temperature: Some(exact(&figure.temperature())),
        ..outline(text, &figure.mean(), request)
    }
}
