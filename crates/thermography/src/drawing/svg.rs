//! Thermographs as SVG, side by side.

use zermelo_draw::escape;

use super::{Extent, label};
use crate::{Rational, Side, Thermograph, Trajectory};

const PANEL: (f64, f64) = (520.0, 440.0);
/// The edges of the plot within a panel.
const LEFT: f64 = 102.0;
const RIGHT: f64 = 496.0;
const TOP: f64 = 68.0;
const BOTTOM: f64 = 366.0;
const PANELS_ACROSS: usize = 2;
const MAX_TITLE: usize = 56;

const COLOURS: [&str; 2] = ["#1f5fbf", "#c23b22"];
const INK: &str = "#222";

/// A picture of thermographs, each under its title.
pub fn svg(panels: &[(&str, &Thermograph)], scaffolds: bool) -> String {
    let width = PANEL.0 * panels.len().clamp(1, PANELS_ACROSS) as f64;
    let height = PANEL.1 * panels.len().div_ceil(PANELS_ACROSS) as f64;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\" role=\"img\">\n\
         <title>Thermograph</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    for (index, (title, thermograph)) in panels.iter().enumerate() {
        let (x, y) = (index % PANELS_ACROSS, index / PANELS_ACROSS);
        let mut panel = Panel::new(thermograph, scaffolds);
        panel.headings(title);
        panel.axes();
        panel.figure();
        panel.legend();
        let (x, y) = (x as f64 * PANEL.0, y as f64 * PANEL.1);
        let (plot, inside) = (panel.plot(), panel.svg);
        svg +=
            &format!("<g transform=\"translate({x} {y})\" data-plot=\"{plot}\">\n{inside}</g>\n");
    }
    svg + "</svg>\n"
}

struct Panel<'a> {
    thermograph: &'a Thermograph,
    scaffolds: bool,
    extent: Extent,
    svg: String,
}

type Point = (f64, f64);

impl Panel<'_> {
    fn new(thermograph: &Thermograph, scaffolds: bool) -> Panel<'_> {
        let Extent { top, least, greatest } = Extent::of(thermograph, scaffolds);
        let margin = ((&greatest - &least) / 10).max(Rational::new(1, 4));
        let extent = Extent { top, least: least - &margin, greatest: greatest + margin };
        Panel { thermograph, scaffolds, extent, svg: String::new() }
    }

    /// For a page that draws on the plot: its left, right, top and bottom, and then the value or
    /// the tax at each.
    fn plot(&self) -> String {
        let Extent { top, least, greatest } = &self.extent;
        let [left, right, top] = [greatest, least, top].map(Rational::to_f64);
        format!("{LEFT} {RIGHT} {TOP} {BOTTOM} {left} {right} {top} -1")
    }

    fn x(&self, value: &Rational) -> f64 {
        let Extent { least, greatest, .. } = &self.extent;
        LEFT + (RIGHT - LEFT) * ((greatest - value) / (greatest - least)).to_f64()
    }

    fn y(&self, tax: &Rational) -> f64 {
        BOTTOM - (BOTTOM - TOP) * ((tax + 1) / (&self.extent.top + 1)).to_f64()
    }

    /// A trajectory between two taxes.
    fn points(&self, trajectory: &Trajectory, from: &Rational, to: &Rational) -> Vec<Point> {
        let corners = trajectory.corners().map(|(tax, _)| tax).filter(|tax| from < tax && tax < to);
        let taxes = [from.clone()].into_iter().chain(corners).chain([to.clone()]);
        let point = |tax| (self.x(&trajectory.at(&tax)).clamp(LEFT, RIGHT), self.y(&tax));
        taxes.map(point).collect()
    }

    fn shape(&mut self, element: &str, points: &[Point], style: &str) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.svg += &format!("<{element} points=\"{}\" {style}/>\n", points.join(" "));
    }

    fn line(&mut self, points: &[Point], colour: &str, width: f64, dashed: bool) {
        let dashes = if dashed { " stroke-dasharray=\"5 4\"" } else { "" };
        let style = format!("stroke=\"{colour}\" stroke-width=\"{width}\"{dashes}");
        self.shape("polyline", points, &format!("fill=\"none\" stroke-linejoin=\"round\" {style}"));
    }

    fn text(&mut self, (x, y): Point, anchor: &str, style: &str, text: &str) {
        self.svg += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" fill=\"{INK}\"{style}>{}</text>\n",
            escape(text)
        );
    }

    fn headings(&mut self, title: &str) {
        let mut short: String = title.chars().take(MAX_TITLE).collect();
        if short.len() < title.len() {
            short.push('…');
        }
        let (mean, temperature) = (self.thermograph.mean(), self.thermograph.temperature());
        let figures = format!("mean {}, temperature {}", label(&mean), label(&temperature));
        self.text(
            (PANEL.0 / 2.0, 26.0),
            "middle",
            " font-size=\"14\" font-weight=\"bold\"",
            &short,
        );
        self.text((PANEL.0 / 2.0, 46.0), "middle", "", &figures);
    }

    /// Marks the taxes and values that matter, most important first, where their labels have room.
    fn axes(&mut self) {
        let thermograph = self.thermograph;
        let mut taxes = vec![thermograph.temperature(), Rational::ZERO, Rational::MINUS_ONE];
        let mut values = vec![thermograph.mean()];
        values.extend(Side::BOTH.map(|side| thermograph.stop(side)));
        for (tax, value) in
            Side::BOTH.iter().flat_map(|&side| thermograph.wall(side).corners().rev())
        {
            taxes.push(tax);
            values.push(value);
        }
        let mut taken: Vec<f64> = Vec::new();
        for tax in taxes {
            let y = self.y(&tax);
            if taken.iter().all(|other| (other - y).abs() >= 13.0) {
                taken.push(y);
                self.line(&[(LEFT, y), (RIGHT, y)], "#e2e2e2", 1.0, false);
                self.text((LEFT - 6.0, y + 4.0), "end", "", &label(&tax));
            }
        }
        let mut taken: Vec<(f64, f64)> = Vec::new();
        for value in values {
            let (x, label) = (self.x(&value), label(&value));
            let reach = 3.8 * label.len() as f64 + 3.0;
            if taken.iter().all(|(other, room)| (other - x).abs() >= reach + room) {
                taken.push((x, reach));
                self.line(&[(x, TOP), (x, BOTTOM + 4.0)], "#e2e2e2", 1.0, false);
                self.text((x, BOTTOM + 18.0), "middle", "", &label);
            }
        }
        let ground = self.y(&Rational::ZERO);
        self.line(&[(LEFT, ground), (RIGHT, ground)], "#888", 1.0, false);
        self.line(&[(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], "#888", 1.0, false);
        self.text((LEFT - 6.0, TOP - 6.0), "end", " font-style=\"italic\"", "tax");
        let caption = "value (Left is ahead to the left)";
        self.text(
            ((LEFT + RIGHT) / 2.0, BOTTOM + 36.0),
            "middle",
            " font-style=\"italic\"",
            caption,
        );
    }

    fn figure(&mut self) {
        let (thermograph, top) = (self.thermograph, self.extent.top.clone());
        let [left, right] = Side::BOTH.map(|side| thermograph.wall(side));
        let walls = [left, right].map(|wall| self.points(wall, &Rational::MINUS_ONE, &top));
        let outline: Vec<_> = walls[0].iter().chain(walls[1].iter().rev()).copied().collect();
        self.shape("polygon", &outline, "fill=\"#f2c14e\" fill-opacity=\"0.25\"");
        for side in Side::BOTH {
            if let Some(scaffold) = thermograph.scaffold(side).filter(|_| self.scaffolds) {
                let points = self.points(scaffold, &Rational::MINUS_ONE, &top);
                self.line(&points, COLOURS[side as usize], 1.2, true);
            }
            self.line(&walls[side as usize], COLOURS[side as usize], 2.2, false);
        }
        left.stretches(right, |stretch| {
            if stretch.order.is_eq() {
                let mast = self.points(left, stretch.from, stretch.to.unwrap_or(&top));
                self.line(&mast, INK, 2.8, false);
            }
        });
        let x = self.x(&thermograph.mean());
        let arrow = [(x, TOP - 8.0), (x - 5.0, TOP + 3.0), (x + 5.0, TOP + 3.0)];
        self.shape("polygon", &arrow, &format!("fill=\"{INK}\""));
    }

    fn legend(&mut self) {
        let mut keys = vec![
            ("left wall", COLOURS[0], false),
            ("right wall", COLOURS[1], false),
            ("mast", INK, false),
        ];
        keys.extend(self.scaffolds.then_some(("scaffolds", "#666", true)));
        let start = (LEFT + RIGHT) / 2.0 - 48.0 * keys.len() as f64;
        for (index, (name, colour, dashed)) in keys.into_iter().enumerate() {
            let (x, y) = (start + 100.0 * index as f64, BOTTOM + 56.0);
            self.line(&[(x, y), (x + 22.0, y)], colour, if dashed { 1.2 } else { 2.2 }, dashed);
            self.text((x + 28.0, y + 4.0), "start", "", name);
        }
    }
}
