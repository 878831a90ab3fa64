//! The shapes of `provinces.txt`.

pub type Point = (f64, f64);

/// A line of the file.
pub struct Shape {
    pub name: &'static str,
    points: Vec<Point>,
}

impl Shape {
    pub fn all() -> Vec<Shape> {
        let lines = include_str!("provinces.txt").lines().filter(|line| !line.starts_with('#'));
        let shape = |line: &'static str| {
            let (name, points) = line.split_once(' ')?;
            let point = |text: &str| {
                let (x, y) = text.split_once(',')?;
                x.parse().ok().zip(y.parse().ok())
            };
            Some(Shape { name, points: points.split(' ').map(point).collect::<Option<_>>()? })
        };
        lines.map(|line| shape(line).expect("a name and its points")).collect()
    }

    /// Whether it is a province or a coast, and not scenery.
    fn is_place(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }

    pub fn is_province(&self) -> bool {
        self.is_place() && !self.name.contains('/')
    }

    pub fn unit(&self) -> Point {
        self.points[0]
    }

    pub fn label(&self) -> Point {
        self.points[1]
    }

    pub fn corners(&self) -> &[Point] {
        &self.points[if self.is_place() { 2 } else { 0 }..]
    }

    pub fn is_land(&self) -> bool {
        self.name != "line" && !self.corners().is_empty()
    }

    /// Its outline, as an SVG path.
    pub fn path(&self) -> String {
        let corners: Vec<String> = self.corners().iter().map(|(x, y)| format!("{x} {y}")).collect();
        format!("M{}{}", corners.join("L"), if self.is_land() { "Z" } else { "" })
    }
}

/// The pairs of land provinces whose outlines share a side.
pub fn land_borders() -> Vec<(&'static str, &'static str)> {
    let shapes: Vec<Shape> = Shape::all().into_iter().filter(Shape::is_province).collect();
    let touch = |(a, b): &(&Shape, &Shape)| {
        a.name < b.name
            && a.corners().iter().filter(|corner| b.corners().contains(corner)).count() > 1
    };
    let pairs = shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b)));
    pairs.filter(touch).map(|(a, b)| (a.name, b.name)).collect()
}
