//! The sweep over α as a chart.

use zermelo_draw::{Chart, Series};

use super::position::DiplomacyPosition;
use super::report::{PayolaAdvice, SweepRow};
use crate::Exact;

impl PayolaAdvice {
    /// The chart of the sweep if there is one, or else the map if there is a position.
    pub fn svg(&self) -> Option<String> {
        self.sweep_svg().or_else(|| self.position.as_ref().map(DiplomacyPosition::svg))
    }

    /// The sweep as an SVG chart, with a line for each opponent, or `None` if there is no sweep.
    pub fn sweep_svg(&self) -> Option<String> {
        let series = |name: &str, cost: &dyn Fn(&SweepRow) -> Option<Exact>| {
            let point = |row| Some((SweepRow::alpha(row), cost(row)?.to_f64()));
            Series { name: name.into(), points: self.sweep.iter().map(point).collect() }
        };
        let of_opponent = |(index, total): (usize, &super::report::OpponentTotal)| {
            series(&total.name, &|row| row.opponents.get(index)?.cost.clone())
        };
        let mut all: Vec<Series> =
            self.sweep.first()?.opponents.iter().enumerate().map(of_opponent).collect();
        if all.len() > 1 {
            all.insert(0, series("All", &|row| row.cost.clone()));
        }
        let chart = Chart {
            title: "What the theatres cost against each opponent",
            across: "α: alliance below 0, peace near 0, war at 1",
            up: "Cost in AgP",
            series: all,
        };
        Some(chart.svg())
    }
}

impl SweepRow {
    fn alpha(&self) -> f64 {
        self.satisfaction.to_f64()
    }
}
