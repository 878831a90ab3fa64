//! Certificates and divided proofs, against minimax and retrograde analysis by the rules alone.

mod certificates;
mod maze;
mod work;

use std::sync::Arc;

use zermelo_core::Context;
use zermelo_dyngame::Searchable;

fn context() -> Context {
    Context::new(1, 256 << 20)
}

fn named(name: &str) -> Arc<dyn Searchable> {
    zermelo_catalogue::named(name).unwrap().1
}
