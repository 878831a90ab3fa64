//! Classes for the Python package.

use super::shape::{Definition, Field, Shape};

const HEAD: &str = r#""""The engine's reports and options. `.ci/types` writes this file from the Rust types; don't edit it."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

from ._report import Report

Exact: TypeAlias = Fraction
ExactOrInfinite: TypeAlias = Fraction | float
FilePath: TypeAlias = str | PathLike[str]
Probability: TypeAlias = Fraction | Literal["*"]
Score: TypeAlias = int | Fraction
"#;

/// Python's keywords and a mapping's methods. A field of such a name is an item only.
const RESERVED: [&str; 16] = [
    "and", "as", "class", "for", "from", "get", "if", "in", "is", "items", "keys", "not", "or",
    "pass", "values", "with",
];

pub fn module(reports: &[Definition], options: &[Definition]) -> String {
    // A report gives None for a field that the JSON leaves out.
    let or_none = |field: &Field| {
        let absent = (!field.required).then_some(Shape::Null);
        Shape::union([field.shape.clone()].into_iter().chain(absent))
    };
    let mut all: Vec<_> =
        reports.iter().map(|report| declared(report, "Report", or_none)).collect();
    for option in options.iter().filter(|option| reports.iter().all(|r| r.name != option.name)) {
        all.push(declared(option, "TypedDict, total=False", |field| field.shape.clone()));
    }
    // Annotations are read lazily, but an alias needs its classes to stand before it.
    all.sort_by_key(|text| !text.trim_start().starts_with("class "));
    HEAD.to_owned() + &all.concat()
}

fn declared(definition: &Definition, base: &str, shape_of: impl Fn(&Field) -> Shape) -> String {
    let Definition { name, about, shape } = definition;
    let Some(fields) = merged(shape) else {
        return format!("\n\n{name}: TypeAlias = {}\n", written(shape));
    };
    let docstring = |about: &str| format!("    \"\"\"{}\"\"\"\n", about.replace('"', "'"));
    let mut text = format!("\n\nclass {name}({base}):\n{}\n", docstring(about));
    for field in fields.iter().filter(|field| !RESERVED.contains(&&*field.name)) {
        text += &format!("    {}: {}\n", field.name, written(&shape_of(field)));
        if !field.about.is_empty() {
            text += &docstring(&field.about);
        }
    }
    text
}

/// The fields of an object. The variants of an enum make one class, with the fields of them all.
fn merged(shape: &Shape) -> Option<Vec<Field>> {
    let (variants, mut all) = (shape.clone().cases(), Vec::<Field>::new());
    for (index, variant) in variants.into_iter().enumerate() {
        let Shape::Object(fields) = variant else { return None };
        for known in &mut all {
            known.required &= fields.iter().any(|own| own.name == known.name && own.required);
        }
        for field in fields {
            match all.iter_mut().find(|known| known.name == field.name) {
                Some(known) => known.shape = Shape::union([known.shape.clone(), field.shape]),
                None => all.push(Field { required: field.required && index == 0, ..field }),
            }
        }
    }
    Some(all)
}

fn written(shape: &Shape) -> String {
    match shape {
        Shape::Null => "None".into(),
        Shape::Boolean => "bool".into(),
        Shape::Integer => "int".into(),
        Shape::Float => "float".into(),
        Shape::Text => "str".into(),
        Shape::Alias(name) | Shape::Named(name) => name.clone(),
        Shape::Word(word) => format!("Literal['{word}']"),
        Shape::List(item) => format!("list[{}]", written(item)),
        Shape::Tuple(items) => format!("list[{}]", written(&Shape::union(items.clone()))),
        Shape::Dictionary(value) => format!("Mapping[str, {}]", written(value)),
        Shape::Object(_) => "Report".into(),
        Shape::Union(cases) => {
            let cases: Vec<_> = cases.iter().map(written).collect();
            cases.join(" | ").replace("'] | Literal['", "', '")
        }
    }
}
