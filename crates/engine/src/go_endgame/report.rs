//! What `go-endgame` finds.

use std::time::Instant;

use serde::Serialize;
use zermelo_go::{Analysis, Board, Colour, Play, Points, Record, Region, Value};
use zermelo_thermography::{Kind, Rational, Side};

use super::{GoColour, GoOptions, GoRules};
use crate::Exact;

/// The count of a Go board. Black's points are positive, and points have their GTP names.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GoEndgame {
    /// The regions that were valued, the greatest miai value first and the dame last.
    pub regions: Vec<GoRegion>,
    /// The regions that are too large to value.
    pub left_out: Vec<GoLeftOut>,
    /// Black's lead at the end: `settled`, `in_regions`, `turn` and `for_area`, less `komi`.
    pub forecast: Exact,
    /// The forecast if the unsettled groups and the regions left out all go White's way.
    pub low: Exact,
    /// The forecast if they all go Black's way.
    pub high: Exact,
    /// How the game is counted.
    pub rules: GoRules,
    /// What counting by area adds, with White's points for the handicap. It is 0 in Japanese rules.
    pub for_area: Exact,
    /// The forecast if White wins the kos, where no komaster was named and that changes it.
    pub white_komaster_forecast: Option<Exact>,
    /// The forecast once `best` has been played, when the move is worth only as much as the next
    /// region. It is the better guide if one region is far the hottest, as after an atari. With
    /// only a few small plays left, it is the count once they are played out.
    pub refined: Exact,
    /// Whether no region is left out.
    pub complete: bool,
    /// The move to play: the mover's, in the region of greatest miai value. None if he should pass.
    pub best: Option<String>,
    /// Whose turn it is.
    pub mover: GoColour,
    /// Who is taken to win every ko.
    pub komaster: GoColour,
    /// How many moves of the record have been played.
    pub moves: usize,
    /// Black's lead in territory and prisoners, outside the regions.
    pub settled: i64,
    /// Black's part of `settled`.
    pub black: GoTally,
    /// White's part.
    pub white: GoTally,
    /// The regions' counts, with an estimate of those left out and what the dame force in them.
    pub in_regions: Exact,
    /// The points given to White.
    pub komi: Exact,
    /// The greatest miai value, or 0.
    pub temperature: Exact,
    /// What having the move is worth: half of `temperature`, for the mover.
    pub turn: Exact,
    /// The stones that are marked safe, or alive by Benson's test.
    pub safe: Vec<String>,
    /// The other stones that are taken to be safe.
    pub presumed_safe: Vec<String>,
    /// The dead stones.
    pub dead: Vec<String>,
    /// The stones that live in seki.
    pub seki: Vec<String>,
    /// The stones whose life depends on the move or on a ko, or is in doubt.
    pub unsettled: Vec<String>,
    /// The points that their owner must fill once the dame are filled.
    pub forced: Vec<String>,
    /// The points that are counted as territory without proof.
    pub presumed_territory: Vec<String>,
    /// The points that the file marks as safe, as dead or as part of a region.
    pub marked: Vec<String>,
    /// The result as the file gives it.
    pub result: Option<String>,
    /// The later moves of the record, if a review was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Vec<GoMoveReview>>,
    /// The time taken.
    pub seconds: f64,
    #[serde(skip)]
    pub(super) source: Box<(Record, Analysis)>,
}

/// One side's settled points.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GoTally {
    /// Empty points, and those under dead stones.
    pub territory: i64,
    /// Stones captured, and dead stones still on the board.
    pub prisoners: i64,
}

/// A part of the board whose play affects no other.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GoRegion {
    /// Its letter in the pictures. A single dame has none.
    pub label: Option<String>,
    /// Its empty points, and its stones that are not safe.
    pub points: Vec<String>,
    /// Its value for the report's komaster.
    #[serde(flatten)]
    pub value: GoValue,
    /// Whether its count depends on who wins the kos.
    pub hyperactive: bool,
    /// Its value if White wins the kos, where no komaster was named and that changes its figures.
    pub white_komaster: Option<GoValue>,
    /// Whether it ends at presumed territory, and not only at safe stones.
    pub cut_short: bool,
    /// Whether sound play can reach a position whose best move was barred, because it lies on a
    /// cycle longer than a ko.
    pub barred: bool,
    /// How many positions it has.
    pub positions: u64,
}

/// What a region is worth.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GoValue {
    /// The count.
    pub mean: Exact,
    /// The miai value. It is negative if a move would lose points.
    pub temperature: Exact,
    /// Sente, gote or ko.
    pub kind: GoRegionKind,
    /// Whose sente it is, if it is one side's.
    pub sente: Option<GoColour>,
    /// Black's best play and what follows. The sides take turns, except that the komaster follows
    /// up when he takes a ko.
    pub black: Vec<String>,
    /// White's.
    pub white: Vec<String>,
    /// How many followers got a thermograph.
    pub followers: u64,
    /// Who makes each play of the two lines.
    #[serde(skip)]
    pub(super) players: [Vec<Colour>; 2],
}

/// The nature of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GoRegionKind {
    /// Whoever plays first also plays last.
    Gote,
    /// The first play is answered.
    Sente,
    /// A main line takes a ko.
    Ko,
    /// Its miai value is 0: it is played last, and gains nothing.
    Dame,
    /// Neither side gains by playing, as in a seki or a miai.
    Settled,
}

/// A region that is too large to value.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GoLeftOut {
    /// Its letter in the pictures.
    pub label: String,
    /// Its empty points, and its stones that are not safe.
    pub points: Vec<String>,
}

/// One move of a record, judged.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GoMoveReview {
    /// Its number, from 1.
    pub number: usize,
    /// Who played it.
    pub mover: GoColour,
    /// A point, or `pass`.
    #[serde(rename = "move")]
    pub played: String,
    /// The move that the analysis would play.
    pub best: Option<String>,
    /// The points that it lost. None in a region left out, or for a fight in presumed territory.
    pub loss: Option<Exact>,
    /// The refined forecast before it, if no region was left out.
    pub forecast: Option<Exact>,
}

pub(super) fn exact(number: &Rational) -> Exact {
    Exact::new(number.to_big())
}

pub(super) fn names(board: &Board, points: Points) -> Vec<String> {
    points.iter().map(|point| board.name(point)).collect()
}

fn best(analysis: &Analysis) -> Option<String> {
    analysis.play().map(|point| analysis.position.board.name(point))
}

impl GoEndgame {
    pub(super) fn new(
        record: Record,
        analysis: Analysis,
        moves: usize,
        marked: Points,
        options: &GoOptions,
        review: Option<Vec<GoMoveReview>>,
        started: Instant,
    ) -> GoEndgame {
        let (position, komaster) = (&analysis.position, analysis.komaster);
        let (board, both) = (&position.board, options.komaster.is_none());
        let (forecast, other) = (analysis.forecast(komaster), analysis.forecast(Colour::White));
        let [black, white] = Colour::BOTH.map(|colour| GoTally {
            territory: analysis.territory[colour].len() as i64,
            prisoners: analysis.prisoners(colour),
        });
        let region = |(index, region)| GoRegion::new(board, index, region, komaster, both);
        let left_out = analysis.labelled().filter(|(_, points)| analysis.left_out.contains(points));
        let [low, high] = analysis.range().each_ref().map(exact);
        GoEndgame {
            regions: analysis.regions.iter().enumerate().map(region).collect(),
            left_out: left_out
                .map(|(label, at)| GoLeftOut { label, points: names(board, at) })
                .collect(),
            forecast: exact(&forecast),
            low,
            high,
            rules: GoRules::of(position.rules),
            for_area: exact(&analysis.for_area()),
            white_komaster_forecast: (both && other != forecast).then(|| exact(&other)),
            refined: exact(&analysis.refined()),
            complete: analysis.left_out.is_empty(),
            best: best(&analysis),
            mover: GoColour::of(position.mover),
            komaster: GoColour::of(komaster),
            moves,
            settled: analysis.settled(),
            black,
            white,
            in_regions: exact(&analysis.in_regions(komaster)),
            komi: Exact::new(position.komi.clone()),
            temperature: exact(&analysis.temperature(komaster)),
            turn: exact(&analysis.turn(komaster)),
            safe: names(board, analysis.safe),
            presumed_safe: names(board, analysis.presumed_safe),
            dead: names(board, analysis.lost),
            seki: names(board, analysis.seki),
            unsettled: names(board, analysis.unsettled()),
            forced: names(board, analysis.forced),
            presumed_territory: names(board, analysis.presumed_territory),
            marked: names(board, marked),
            result: record.result.clone(),
            review,
            seconds: started.elapsed().as_secs_f64(),
            source: Box::new((record, analysis)),
        }
    }
}

impl GoRegion {
    fn new(board: &Board, index: usize, region: &Region, komaster: Colour, both: bool) -> GoRegion {
        let value = |komaster: Colour| GoValue::new(board, &region.values[komaster]);
        let (value, other) = (value(komaster), value(Colour::White));
        let differs = value.mean != other.mean || value.temperature != other.temperature;
        GoRegion {
            label: (!region.is_dame()).then(|| Analysis::label(index)),
            points: names(board, region.points),
            value,
            hyperactive: region.is_hyperactive(),
            white_komaster: (both && differs).then_some(other),
            cut_short: region.cut_short,
            barred: region.game.barred,
            positions: region.game.positions as u64,
        }
    }
}

impl GoValue {
    fn new(board: &Board, value: &Value) -> GoValue {
        let [black, white] = value
            .lines
            .each_ref()
            .map(|line| line.iter().map_while(|play| Some(board.name(play.point?))).collect());
        let (kind, sente) = match value.kind {
            _ if value.thermograph.temperature() == Rational::ZERO => (GoRegionKind::Dame, None),
            Kind::Settled => (GoRegionKind::Settled, None),
            Kind::Gote => (GoRegionKind::Gote, None),
            Kind::Sente(Side::Left) => (GoRegionKind::Sente, Some(GoColour::Black)),
            Kind::Sente(Side::Right) => (GoRegionKind::Sente, Some(GoColour::White)),
            Kind::DoubleSente => (GoRegionKind::Sente, None),
            Kind::Ko => (GoRegionKind::Ko, None),
        };
        GoValue {
            mean: exact(&value.thermograph.mean()),
            temperature: exact(&value.thermograph.temperature()),
            kind,
            sente,
            black,
            white,
            followers: value.followers,
            players: value.lines.each_ref().map(|line| line.iter().map(|p| p.colour).collect()),
        }
    }
}

impl GoMoveReview {
    pub(super) fn new(analysis: &Analysis, number: usize, play: Play) -> GoMoveReview {
        let forecast = || exact(&analysis.refined());
        GoMoveReview {
            number,
            mover: GoColour::of(play.colour),
            played: play.point.map_or("pass".into(), |point| analysis.position.board.name(point)),
            best: best(analysis),
            loss: analysis.loss(play).as_ref().map(exact),
            forecast: analysis.left_out.is_empty().then(forecast),
        }
    }
}
