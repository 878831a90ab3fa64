//! The part of JSON Schema that our types need, as a tree.

use serde_json::{Map, Value};

#[derive(Clone, PartialEq)]
pub enum Shape {
    Null,
    Boolean,
    Integer,
    Float,
    Text,
    /// An exact number or a path, by the name that each module gives it.
    Alias(String),
    /// This text and no other.
    Word(String),
    /// Another definition.
    Named(String),
    List(Box<Shape>),
    Tuple(Vec<Shape>),
    /// An object with any keys.
    Dictionary(Box<Shape>),
    Object(Vec<Field>),
    Union(Vec<Shape>),
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub about: String,
    pub shape: Shape,
    /// Whether the JSON always has it.
    pub required: bool,
}

pub struct Definition {
    pub name: String,
    pub about: String,
    pub shape: Shape,
}

pub fn definitions(schemas: &Map<String, Value>) -> Vec<Definition> {
    let define = |(name, schema): (&String, &Value)| Definition {
        name: type_name(name),
        about: about(schema),
        shape: Shape::of(schema),
    };
    schemas.iter().map(define).collect()
}

/// `BidPair_double`, an instance of a generic type, becomes `BidPairDouble`.
fn type_name(name: &str) -> String {
    name.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}

/// The first paragraph of the documentation, on one line and without its links.
fn about(schema: &Value) -> String {
    let text = schema["description"].as_str().and_then(|text| text.split("\n\n").next());
    let text = text.unwrap_or_default().replace('\n', " ");
    let mut pieces = text.split("](");
    let first = pieces.next().unwrap_or_default().to_owned();
    let text = pieces.fold(first, |text, piece| {
        text + "]" + piece.split_once(')').map_or(piece, |(_, rest)| rest)
    });
    text.replace("[`", "`").replace("`]", "`")
}

impl Shape {
    fn of(schema: &Value) -> Shape {
        if let Some(path) = schema["$ref"].as_str() {
            return Shape::Named(type_name(path.rsplit('/').next().unwrap_or(path)));
        }
        if let Some(cases) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
            // The fields beside a flattened enum belong to each of its variants.
            let with_shared = |case| match Shape::of(case) {
                Shape::Object(own) => Shape::Object([fields(schema), own].concat()),
                other => other,
            };
            return Shape::union(cases.iter().map(with_shared));
        }
        let word = |word: &Value| word.as_str().map_or(Shape::Null, |w| Shape::Word(w.into()));
        match (schema.get("const"), schema["enum"].as_array(), &schema["type"]) {
            (Some(only), ..) => word(only),
            (_, Some(words), _) => Shape::union(words.iter().map(word)),
            (.., Value::Array(kinds)) => {
                Shape::union(kinds.iter().map(|kind| Shape::of_kind(kind, schema)))
            }
            (.., kind) => Shape::of_kind(kind, schema),
        }
    }

    fn of_kind(kind: &Value, schema: &Value) -> Shape {
        let alias = schema["format"].as_str().filter(|name| name.starts_with(char::is_uppercase));
        match (kind.as_str().unwrap_or_default(), alias) {
            ("null", _) => Shape::Null,
            (_, Some(alias)) => Shape::Alias(alias.into()),
            ("boolean", _) => Shape::Boolean,
            ("integer", _) => Shape::Integer,
            ("number", _) => Shape::Float,
            ("string", _) => Shape::Text,
            ("array", _) => match schema["prefixItems"].as_array() {
                Some(items) => Shape::Tuple(items.iter().map(Shape::of).collect()),
                None => Shape::List(Box::new(Shape::of(&schema["items"]))),
            },
            ("object", _) => match &schema["additionalProperties"] {
                values @ Value::Object(_) => Shape::Dictionary(Box::new(Shape::of(values))),
                _ => Shape::Object(fields(schema)),
            },
            _ => panic!("no type is known for the schema {schema}"),
        }
    }

    /// Any of the shapes, each named once.
    pub fn union(shapes: impl IntoIterator<Item = Shape>) -> Shape {
        let mut cases = Vec::new();
        for case in shapes.into_iter().flat_map(Shape::cases) {
            if !cases.contains(&case) {
                cases.push(case);
            }
        }
        if cases.len() == 1 { cases.remove(0) } else { Shape::Union(cases) }
    }

    pub fn cases(self) -> Vec<Shape> {
        match self {
            Shape::Union(cases) => cases,
            only => vec![only],
        }
    }
}

fn fields(schema: &Value) -> Vec<Field> {
    let required = schema["required"].as_array();
    let field = |(name, schema): (&String, &Value)| Field {
        name: name.clone(),
        about: about(schema),
        shape: Shape::of(schema),
        required: required.is_some_and(|names| names.iter().any(|known| known == name)),
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}
