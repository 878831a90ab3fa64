//! Declarations for the page.

use super::shape::{Definition, Field, Shape};

const HEAD: &str = r#"// The engine's reports. `.ci/types` writes this file from the Rust types; don't edit it.

export type Exact = string;
export type ExactOrInfinite = string;
export type Probability = string;
export type Score = number | Exact;
"#;

pub fn module(definitions: &[Definition]) -> String {
    let declare = |Definition { name, shape, .. }: &Definition| match shape {
        Shape::Object(fields) => {
            let lines: String = fields.iter().map(|f| format!("  {};\n", member(f))).collect();
            format!("\nexport interface {name} {{\n{lines}}}\n")
        }
        Shape::Union(cases) if matches!(cases[0], Shape::Object(_)) => {
            format!("\nexport type {name} =\n  | {};\n", joined(cases, "\n  | "))
        }
        shape => format!("\nexport type {name} = {};\n", written(shape)),
    };
    HEAD.to_owned() + &definitions.iter().map(declare).collect::<String>()
}

/// A field that the JSON may leave out is never null there.
fn member(Field { name, shape, required, .. }: &Field) -> String {
    if *required {
        return format!("{name}: {}", written(shape));
    }
    let present = shape.clone().cases().into_iter().filter(|case| *case != Shape::Null);
    format!("{name}?: {}", written(&Shape::union(present)))
}

fn joined(shapes: &[Shape], separator: &str) -> String {
    shapes.iter().map(written).collect::<Vec<_>>().join(separator)
}

fn written(shape: &Shape) -> String {
    match shape {
        Shape::Null => "null".into(),
        Shape::Boolean => "boolean".into(),
        Shape::Integer | Shape::Float => "number".into(),
        Shape::Text => "string".into(),
        Shape::Alias(name) | Shape::Named(name) => name.clone(),
        Shape::Word(word) => format!("{word:?}"),
        Shape::List(item) if matches!(**item, Shape::Union(_)) => format!("({})[]", written(item)),
        Shape::List(item) => format!("{}[]", written(item)),
        Shape::Tuple(items) => format!("[{}]", joined(items, ", ")),
        Shape::Dictionary(value) => format!("Record<string, {}>", written(value)),
        Shape::Object(fields) => {
            format!("{{ {} }}", fields.iter().map(member).collect::<Vec<_>>().join("; "))
        }
        Shape::Union(cases) => joined(cases, " | "),
    }
}
