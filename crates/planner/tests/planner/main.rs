//! The planner on made-up games, against plain search.

#[macro_use]
#[path = "../../../search/tests/common/numbered.rs"]
mod numbered;

#[path = "../../../search/tests/common/bids.rs"]
mod bids;
#[path = "../../../search/tests/common/web.rs"]
mod web;

mod loops;
mod proof_numbers;
mod random_games;
mod vast_games;
