//! A schematic map of the Diplomacy board, with units, theatres and offers.

mod outlines;

use crate::canvas::Canvas;
use crate::svg::escape;
pub use outlines::land_borders;
use outlines::{Point, Shape};

const SEA: &str = "#d3e6ef";
const SEA_INK: &str = "#4f7f98";
const LAND: &str = "#f6f0df";
const WASTE: &str = "#e4e0d4";
const BORDER: &str = "#b3a88e";
const INK: &str = "#26241f";
const DEFENCE: &str = "#c8321e";
const ATTACK: &str = "#d98a00";
const SILVER: &str = "#ffffff";

/// Each power's name, the colour of its units, and that of its centres.
const POWERS: [(&str, &str, &str); 7] = [
    ("Austria", "#b8322a", "#f0c5bc"),
    ("England", "#283c8f", "#bfc4e6"),
    ("France", "#1782c4", "#b0d8f2"),
    ("Germany", "#3f4045", "#c3c3c6"),
    ("Italy", "#24803f", "#bfe0b8"),
    ("Russia", "#85479e", "#e0c8e8"),
    ("Turkey", "#94700a", "#f3e08e"),
];

const UNIT_RADIUS: f64 = 11.5;
const HULL: &str = "M-14 -8.5H14L9 9.5H-9Z";

/// What to draw. Places are abbreviations, such as `MAO` and `Spa/sc`, and a power is its place in
/// the order of the alphabet.
#[derive(Clone, Debug, Default)]
pub struct EuropeMap {
    /// The heading.
    pub title: String,
    /// Every province.
    pub provinces: Vec<MapProvince>,
    /// The units.
    pub units: Vec<MapUnit>,
    /// The orders.
    pub orders: Vec<MapOrder>,
}

/// A province, and its part in the position.
#[derive(Clone, Debug, Default)]
pub struct MapProvince {
    /// Its abbreviation.
    pub place: String,
    /// What a pointer shows of it.
    pub note: String,
    /// The units that could stand in it, for a page on which a click sets one.
    pub pieces: Vec<String>,
    /// Whether it is a supply centre.
    pub is_centre: bool,
    /// Who owns it.
    pub owner: Option<usize>,
    /// Whether we own it, if it is the stake of a theatre.
    pub is_defended: Option<bool>,
}

/// A unit.
#[derive(Clone, Debug)]
pub struct MapUnit {
    /// Where it stands.
    pub place: String,
    /// Its owner.
    pub power: usize,
    /// Whether it is a fleet.
    pub is_fleet: bool,
    /// Whether it must retreat. It is then drawn to one side.
    pub is_dislodged: bool,
}

/// An order.
#[derive(Clone, Debug)]
pub struct MapOrder {
    /// The place of its unit.
    pub from: String,
    /// Where the unit moves or gives support, unless it just stays.
    pub to: Option<String>,
    /// Whether it gives support, or convoys.
    pub is_support: bool,
    /// What is offered, or a sign for a build or a removal.
    pub label: String,
}

/// The point that is `distance` from `from` toward `to`.
fn toward(from: Point, to: Point, distance: f64) -> Point {
    let part = distance / (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part)
}

fn draw_unit(canvas: &mut Canvas, at: Point, colour: &str, is_fleet: bool) {
    if is_fleet {
        canvas.figure(at, 1.0, HULL, colour, SILVER);
    } else {
        canvas.disc(at, UNIT_RADIUS, colour);
        canvas.ring(at, UNIT_RADIUS, SILVER, 1.4);
    }
    canvas.text(at, 14.0, SILVER, if is_fleet { "F" } else { "A" });
}

/// An arrow for a move, or a dashed line that ends in a dot for a support.
fn draw_line(canvas: &mut Canvas, from: Point, to: Point, is_support: bool) {
    let neck = toward(to, from, if is_support { 0.0 } else { 9.0 });
    let path = format!("M{:.1} {:.1}L{:.1} {:.1}", from.0, from.1, neck.0, neck.1);
    canvas.stroke(&path, SILVER, 5.5);
    if is_support {
        canvas.add(format_args!(
            r#"path d="{path}" stroke="{INK}" stroke-width="2.4" stroke-dasharray="4 3""#
        ));
        return canvas.disc(to, 3.8, INK);
    }
    let (dx, dy) = ((to.0 - neck.0) * 0.7, (to.1 - neck.1) * 0.7);
    let head = format!("M{:.1} {:.1}L{dy:.1} {:.1}L{:.1} {dx:.1}Z", dx * 2.0, dy * 2.0, -dx, -dy);
    canvas.figure(neck, 1.0, &head, INK, SILVER);
    canvas.stroke(&path, INK, 2.8);
}

/// A coin with an amount on it.
fn draw_coin(canvas: &mut Canvas, at: Point, label: &str) {
    let width = 10.0 + 7.0 * label.chars().count().min(6) as f64;
    canvas.tile(at, (width + 2.0, 19.0), 9.5, INK);
    canvas.tile(at, (width - 0.5, 16.5), 8.25, SILVER);
    canvas.fitted_text(at, 12.0, width - 4.0, INK, label);
}

impl EuropeMap {
    /// The whole picture. Each province has a transparent shape on top, whose `data-place`,
    /// `data-pieces` and `data-centre` tell a page what a click there can mean.
    pub fn svg(&self) -> String {
        let shapes = Shape::all();
        let shape = |place: &str| shapes.iter().find(|shape| shape.name == place);
        let provinces: Vec<(&MapProvince, &Shape)> = self
            .provinces
            .iter()
            .filter_map(|province| Some((province, shape(&province.place)?)))
            .collect();
        let mut canvas = Canvas::new(1000.0, 860.0, SEA, &self.title);
        draw_ground(&mut canvas, &shapes, &provinces);
        let spot = |place: &str| shape(place).map_or((0.0, 0.0), Shape::unit);
        let stands = |unit: &MapUnit| {
            let (x, y) = spot(&unit.place);
            if unit.is_dislodged { (x + 15.0, y + 13.0) } else { (x, y) }
        };
        // Of two units in a place, the dislodged one has the order.
        let start = |order: &MapOrder| {
            let here = self.units.iter().filter(|unit| unit.place == order.from);
            here.max_by_key(|unit| unit.is_dislodged).map_or(spot(&order.from), stands)
        };
        for unit in &self.units {
            if unit.is_dislodged {
                canvas.ring(stands(unit), UNIT_RADIUS + 4.0, DEFENCE, 2.5);
            }
            draw_unit(&mut canvas, stands(unit), POWERS[unit.power].1, unit.is_fleet);
        }
        for order in &self.orders {
            let from = start(order);
            let Some(place) = &order.to else {
                canvas.ring(from, UNIT_RADIUS + 4.5, INK, 2.2);
                continue;
            };
            let is_crowded = order.is_support || self.units.iter().any(|unit| unit.place == *place);
            let end = toward(spot(place), from, if is_crowded { UNIT_RADIUS + 4.0 } else { 4.0 });
            draw_line(&mut canvas, toward(from, end, UNIT_RADIUS + 1.0), end, order.is_support);
        }
        for order in self.orders.iter().filter(|order| !order.label.is_empty()) {
            // Behind the unit, where it hides neither the arrow nor, as a rule, the label above.
            let from = start(order);
            let side = order.to.as_ref().map_or(1.0, |to| (from.0 - spot(to).0).signum());
            draw_coin(&mut canvas, (from.0 + 18.0 * side, from.1 + 9.0), &order.label);
        }
        self.draw_legend(&mut canvas);
        draw_targets(&mut canvas, &provinces);
        canvas.finish()
    }

    fn draw_legend(&self, canvas: &mut Canvas) {
        let has_advice = self.provinces.iter().any(|province| province.is_defended.is_some());
        let height = if has_advice { 222.0 } else { 128.0 };
        canvas.tile((102.0, 12.0 + height / 2.0), (180.0, height), 8.0, "#fbfaf5");
        canvas.fitted_text((102.0, 32.0), 16.0, 170.0, INK, &self.title);
        let place = |index: usize, top: f64| {
            (28.0 + 86.0 * (index % 2) as f64, top + 21.0 * (index / 2) as f64)
        };
        let caption = |canvas: &mut Canvas, (x, y): Point, text: &str| {
            canvas.text_from((x + 13.0, y), 12.0, INK, text);
        };
        for (index, (name, colour, _)) in POWERS.iter().enumerate() {
            canvas.disc(place(index, 60.0), 7.0, colour);
            caption(canvas, place(index, 60.0), name);
        }
        draw_centre(canvas, place(7, 60.0));
        caption(canvas, place(7, 60.0), "centre");
        if !has_advice {
            return;
        }
        for (index, text) in
            ["defend", "attack", "move", "support", "hold", "AgP"].iter().enumerate()
        {
            let (x, y) = place(index, 166.0);
            match index {
                0 | 1 => canvas.stroke(
                    &format!("M{} {}h14v12h-14z", x - 7.0, y - 6.0),
                    [DEFENCE, ATTACK][index],
                    2.5,
                ),
                2 | 3 => draw_line(canvas, (x - 9.0, y), (x + 6.0, y), index == 3),
                4 => canvas.ring((x, y), 7.0, INK, 2.2),
                _ => draw_coin(canvas, (x, y), "5"),
            }
            caption(canvas, (x, y), text);
        }
    }
}

fn draw_centre(canvas: &mut Canvas, at: Point) {
    canvas.disc(at, 3.6, INK);
    canvas.disc(at, 1.6, SILVER);
}

fn draw_ground(canvas: &mut Canvas, shapes: &[Shape], provinces: &[(&MapProvince, &Shape)]) {
    let paths =
        |keep: fn(&&Shape) -> bool| shapes.iter().filter(keep).map(Shape::path).collect::<String>();
    let outline = |canvas: &mut Canvas, path: &str, fill: &str, colour: &str, width: f64| {
        canvas.add(format_args!(
            r#"path d="{path}" fill="{fill}" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round""#
        ));
    };
    // Wide strokes under the land show only as shallows and a coastline.
    outline(canvas, &paths(|shape| shape.is_land()), "none", "#c4dce9", 12.0);
    canvas.stroke(&paths(|shape| shape.name == "line"), "#8fb4c8", 1.2);
    outline(canvas, &paths(|shape| shape.is_land()), "none", SEA_INK, 3.0);
    outline(canvas, &paths(|shape| shape.name == "waste"), WASTE, BORDER, 1.0);
    let land = || provinces.iter().filter(|(_, shape)| shape.is_land());
    for (province, shape) in land() {
        outline(
            canvas,
            &shape.path(),
            province.owner.map_or(LAND, |owner| POWERS[owner].2),
            BORDER,
            1.0,
        );
    }
    for (is_defended, colour) in [(false, ATTACK), (true, DEFENCE)] {
        for (_, shape) in land().filter(|(province, _)| province.is_defended == Some(is_defended)) {
            outline(canvas, &shape.path(), "none", colour, 3.2);
        }
    }
    for (province, shape) in provinces {
        let ((x, y), is_centre) = (shape.label(), province.is_centre);
        let ink = if is_centre {
            INK
        } else if shape.is_land() {
            "#756c58"
        } else {
            SEA_INK
        };
        canvas.text((if is_centre { x + 4.0 } else { x }, y), 12.0, ink, shape.name);
        if is_centre {
            draw_centre(canvas, (x - 13.0, y));
        }
    }
}

/// A sea's target is a disc about its unit, under those of the land.
fn draw_targets(canvas: &mut Canvas, provinces: &[(&MapProvince, &Shape)]) {
    let (land, seas): (Vec<_>, Vec<_>) = provinces.iter().partition(|(_, shape)| shape.is_land());
    for &(province, shape) in seas.into_iter().chain(land) {
        let (x, y) =
            ((shape.unit().0 + shape.label().0) / 2.0, (shape.unit().1 + shape.label().1) / 2.0);
        let path = if shape.is_land() {
            shape.path()
        } else {
            format!("M{x} {}a42 42 0 1 0 .01 0Z", y - 42.0)
        };
        let (place, pieces) = (escape(&province.place), escape(&province.pieces.join(",")));
        canvas.titled(
            format_args!(
                r#"d="{path}" fill-opacity="0" data-place="{place}" data-pieces="{pieces}" data-centre="{}""#,
                province.is_centre
            ),
            &province.note,
        );
    }
}
