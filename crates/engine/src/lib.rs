//! The public types, the planner, and a module for each analysis. This crate is internal: the
//! `zermelo` crate exports its root as the supported API.

mod batch;
mod bidding;
mod catalogue;
mod check;
mod cost;
mod custom;
mod efg;
mod endgames;
mod error;
mod exact;
mod game;
mod go_endgame;
mod input;
mod mapped;
mod network;
mod openings;
mod options;
mod output;
mod payola;
mod play;
mod proper;
mod records;
mod report;
mod resources;
mod review;
mod sample;
#[cfg(test)]
mod schema;
mod solution;
mod solver;
mod spreadsheet;
mod thermographs;
mod values;

pub use batch::{Batch, BatchEntry};
pub use bidding::{
    BidAdvice, BidCoins, BidGoal, BidMode, BidMoney, BidMove, BidNode, BidOptions, BidPair,
    BidProspect, BidReport, BidRule, BidTree,
};
pub use catalogue::{GameInfo, OptionInfo, games};
pub use check::{Check, CheckOptions, CheckWarning};
pub use cost::{Cost, CostOptions, Growth, Order, cost};
pub use custom::{CustomGame, Planes, Standing};
pub use endgames::{EndgameOptions, EndgamePlan, EndgameSlice, Endgames, SlicePlan};
pub use error::{Error, ErrorKind};
pub use exact::Exact;
pub use game::{Game, Perft, Setup};
pub use go_endgame::{
    GoColour, GoEndgame, GoLeftOut, GoMoveReview, GoOptions, GoRecord, GoRegion, GoRegionKind,
    GoRules, GoStatus, GoTally, GoValue, Tsumego, TsumegoOptions,
};
pub use network::{
    ByPly, Colour, ExportFormat, ExportOptions, LongestWin, Loop, Map, MapOptions, Method,
    MoveValue, Network, Records, RecordsOptions, Row, SizeEstimate, Verified, Zugzwang,
};
pub use openings::{OpeningOptions, Openings};
pub use output::{OutputDraft, OutputFile, OutputKind};
pub use payola::{
    AdjustmentAdvice, AdjustmentChoice, Budget, CentreAdvice, DiplomacyPosition, DiplomacyPower,
    OpponentTotal, PayolaAdvice, PayolaOptions, PayolaSetup, PlanCost, PostureCosts, PricedPlan,
    Season, SeasonResult, SweepRow, TheatreAdvice, TheatreKind, TheatreShare, Theatres, UnitBid,
    UnitOffer,
};
pub use play::{Auction, BiddingMatch, Match, PlayOptions, PlayStyle, Reply, Scoresheet};
pub use proper::{
    CheapestMistake, EfgOptions, Probability, Proper, ProperBoard, ProperFormat, ProperMove,
    ProperOptions,
};
pub use report::{
    Course, DesignReport, FirstShare, GameLengths, GameReport, Interval, NetworkShape, OnlyMoves,
    OpeningValue, ProvedFacts, ReportOptions, RuleUse, Rung, SampledFacts, SampledOpening,
    SelfPlay, report, sweep,
};
pub use resources::{Phase, Progress, Resources, Stop};
pub use review::{GameReview, Grades, Mistake, PlayerGrades, PlyGrades, Review, ReviewOptions};
pub use sample::{Sample, SampleOptions, SampleOutcome, Split};
pub use solution::{
    Certified, CertifiedPosition, MoveVerdict, Outcome, Player, Score, ScoreBounds, Solution,
    Verdict,
};
pub use solver::proofs::{Certificate, Simulation};
pub use solver::{Algorithm, SolveOptions, Solver};
pub use thermographs::{
    AtTax, Contestant, EconomistOptions, FollowerClass, FollowerCounts, Ledger, LedgerEntry,
    LedgerPart, LineMove, OrdinaryPlay, PartMove, PlayKind, Referee, RefereeQuestion, RefereeTopic,
    Role, Stability, StrategyAdvice, Thermograph, ThermographMethod, ThermographOptions, economist,
    thermograph,
};
pub use values::{
    Calculator, GameValue, Heaps, HeapsOptions, Incentives, Komaster, LoopyValue, MisereValue,
    OutcomeClass, ValueAnswer, ValueBatch, ValueComparison, ValueEntry, ValueFigures, ValueList,
    ValueOptions, ValueOutcome, ValuePart, ValueProperty, ValueRange, ValueRow, ValueTable,
    ValueText, WinningMove, heaps, value,
};

/// What the command and the server need beyond the supported API.
#[doc(hidden)]
pub mod internal {
    pub use crate::input::{InputFile, decode};
    pub use crate::mapped::{Mapped, NetworkCache};
    pub use crate::network::nearest_loop;
    #[cfg(feature = "clap")]
    pub use crate::options::parse_seconds;
    pub use crate::report::{Basis, counted, grouped};
    pub use crate::sample::{Candidate, Selection};
    pub use crate::solver::proofs::{Cluster, game_of_library, is_certificate};
    pub use crate::thermographs::SemiStable;
    pub use crate::values::read_expression;
    pub use zermelo_core::text::Lines;
    pub use zermelo_core::{BadInput, Span};
}
