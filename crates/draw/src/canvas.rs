//! The shapes that pictures of boards are made of.

use std::fmt::Write;

use crate::svg::escape;

/// An SVG picture on a ground of one colour. It has no `id`s and no styles, so a page can hold many.
pub struct Canvas(String);

impl Canvas {
    pub fn new(width: f64, height: f64, ground: &str, title: &str) -> Canvas {
        Canvas(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" text-anchor=\"middle\" \
             role=\"img\" aria-label=\"{}\">\n\
             <rect width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"{ground}\"/>\n",
            escape(title)
        ))
    }

    /// Adds an element that holds no user's text.
    pub fn add(&mut self, element: std::fmt::Arguments) {
        let _ = writeln!(self.0, "<{element}/>");
    }

    pub fn disc(&mut self, (x, y): (f64, f64), radius: f64, fill: &str) {
        self.add(format_args!(r#"circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}""#));
    }

    pub fn ring(&mut self, (x, y): (f64, f64), radius: f64, colour: &str, width: f64) {
        self.add(format_args!(
            r#"circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="none" stroke="{colour}" stroke-width="{width}""#
        ));
    }

    /// A rectangle about its centre.
    pub fn tile(&mut self, (x, y): (f64, f64), (w, h): (f64, f64), corner: f64, fill: &str) {
        let (x, y) = (x - w / 2.0, y - h / 2.0);
        self.add(format_args!(
            r#"rect x="{x:.1}" y="{y:.1}" width="{w}" height="{h}" rx="{corner}" fill="{fill}""#
        ));
    }

    pub fn stroke(&mut self, path: &str, colour: &str, width: f64) {
        self.add(format_args!(
            r#"path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round""#
        ));
    }

    /// A filled outline, whose path is about `at`. A negative `scale` faces it the other way.
    pub fn figure(&mut self, (x, y): (f64, f64), scale: f64, path: &str, fill: &str, edge: &str) {
        self.add(format_args!(
            r#"path transform="matrix({scale:.2} 0 0 {:.2} {x:.1} {y:.1})" d="{path}" fill="{fill}" stroke="{edge}" stroke-width="1.4" stroke-linejoin="round" stroke-linecap="round""#,
            scale.abs()
        ));
    }

    /// Text about its centre.
    pub fn text(&mut self, (x, y): (f64, f64), size: f64, fill: &str, text: &str) {
        let (y, text) = (y + 0.35 * size, escape(text));
        let _ = writeln!(
            self.0,
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.0}" fill="{fill}">{text}</text>"#
        );
    }

    /// Text that begins at `x`.
    pub fn text_from(&mut self, (x, y): (f64, f64), size: f64, fill: &str, text: &str) {
        self.0 += r#"<g text-anchor="start">"#;
        self.text((x, y), size, fill, text);
        self.0 += "</g>\n";
    }

    /// A path with a note that shows under the pointer. Its attributes hold no user's text.
    pub fn titled(&mut self, attributes: std::fmt::Arguments, note: &str) {
        let _ = writeln!(self.0, "<path {attributes}><title>{}</title></path>", escape(note));
    }

    /// Text that shrinks from `size` to fit `room`.
    pub fn fitted_text(&mut self, at: (f64, f64), size: f64, room: f64, fill: &str, text: &str) {
        self.text(at, size.min(room / 0.62 / text.chars().count() as f64).max(5.0), fill, text);
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}
