//! Writes the page's and Python's types of reports, from the JSON Schema of the Rust types.
//!
//! It is all test code, so no release compiles it. `.ci/types` writes the files, and the test fails
//! while they are stale. A type that a report holds takes
//! `#[cfg_attr(test, derive(schemars::JsonSchema))]`, and a new report goes in a list below.

mod python;
mod shape;
mod typescript;

use std::borrow::Cow;
use std::path::Path;
use std::{env, fs};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use self::shape::{Definition, definitions};
use crate as engine;

/// The definitions of these types, and of all that they hold.
macro_rules! reachable {
    ($settings:expr; $($name:ident),* $(,)?) => {{
        let mut generator = $settings.into_generator();
        $(generator.subschema_for::<engine::$name>();)*
        definitions(generator.definitions())
    }};
}

fn page_reports() -> Vec<Definition> {
    reachable!(SchemaSettings::default().for_serialize();
        Auction, BidReport, Check, GameInfo, GameReview, GoEndgame, Heaps, Ledger, PayolaAdvice, Proper,
        RefereeQuestion, Scoresheet, Solution, Thermograph, ValueAnswer, Verdict,
    )
}

fn python_reports() -> Vec<Definition> {
    reachable!(SchemaSettings::default().for_serialize();
        Auction, BidReport, CertifiedPosition, Check, Cost, DesignReport, EndgamePlan, Endgames, GameInfo, GameValue,
        GoEndgame, Heaps, Ledger, Map, Openings, PayolaAdvice, Perft, Proper, Records, RefereeQuestion,
        Reply, Review, Row, Scoresheet, SizeEstimate, Solution, Standing, Thermograph,
        Tsumego, Verified,
    )
}

/// The options that more than one Python signature takes.
fn python_options() -> Vec<Definition> {
    reachable!(SchemaSettings::default().for_deserialize(); SolveOptions)
}

/// A list that serialises as an object, for `schemars(with = …)`.
pub type ByName<T> = std::collections::BTreeMap<String, T>;

/// An [`Exact`](crate::Exact) that may be infinite, for `schemars(with = …)`.
pub struct ExactOrInfinite;

/// A path that a caller gives, for `schemars(with = …)`.
pub struct FilePath;

/// The schemas of the types that serialise as text, but are exact numbers or paths, as a `format` says.
macro_rules! formats {
    ($($type:ty => $schema:tt,)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

formats! {
    FilePath => {"type": "string", "format": "FilePath"},
    engine::Exact => {"type": "string", "format": "Exact"},
    ExactOrInfinite => {"type": "string", "format": "ExactOrInfinite"},
    engine::Probability => {"type": "string", "format": "Probability"},
    engine::Score => {"type": ["integer", "string"], "format": "Score"},
}

#[test]
fn generated_types_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (file, text) in [
        ("crates/server/page/reports.d.ts", typescript::module(&page_reports())),
        ("python/zermelo/_shapes.py", python::module(&python_reports(), &python_options())),
    ] {
        let path = root.join(file);
        if env::var_os("ZERMELO_WRITE_TYPES").is_some() {
            fs::write(&path, &text).unwrap();
        }
        let found = fs::read_to_string(path).unwrap();
        assert!(found.lines().eq(text.lines()), "{file} is stale; run .ci/types");
    }
}
