//! The report of a thermograph, and its pictures.

use serde::Serialize;
use zermelo_thermography::drawing;

use super::{Role, ThermographMethod};
use crate::{Exact, Komaster};

/// What a game is worth at each tax. Positive favours Left.
///
/// A sum with a ko in it also has `parts`. Means add but thermographs don't, so if it is large it
/// has only those and a mean.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Thermograph {
    /// The game, as it was written.
    pub game: String,
    /// Where the mast ends up.
    pub mean: Exact,
    /// The initial temperature: the tax above which both walls stay at the mean.
    pub temperature: Option<Exact>,
    /// The result without tax if Left starts.
    pub left_stop: Option<Exact>,
    /// The result without tax if Right starts.
    pub right_stop: Option<Exact>,
    /// The corners (tax, value), from the tax −1 up. Above the last the wall is vertical.
    pub left_wall: Option<Vec<(Exact, Exact)>>,
    /// Likewise.
    pub right_wall: Option<Vec<(Exact, Exact)>>,
    /// The corners of Left's scaffold, if he has a move, and one more point on its last line.
    pub left_scaffold: Option<Vec<(Exact, Exact)>>,
    /// Likewise.
    pub right_scaffold: Option<Vec<(Exact, Exact)>>,
    /// The ranges of tax (from, to), ends included, in which it is active. Elsewhere it is dormant.
    pub active: Vec<(Exact, Exact)>,
    /// Sente, gote or ko. It and the lines are left out for a very large canonical form, and for a
    /// sum with `parts`.
    pub kind: Option<PlayKind>,
    /// Left's best move at the temperature and the answers to it; empty if he does better to pass.
    pub left_line: Vec<LineMove>,
    /// Likewise.
    pub right_line: Vec<LineMove>,
    /// Who is komaster, if there is a ko.
    pub komaster: Option<Komaster>,
    /// If there is a ko: whether the mean depends on the komaster. If not, it is placid.
    pub hyperactive: Option<bool>,
    /// Whether a move was barred, for closing a cycle longer than a ko, in some follower that was
    /// used. Only Go bars moves.
    pub barred: bool,
    /// The work done, unless the walls came from the canonical form alone.
    pub counts: Option<FollowerCounts>,
    /// The game at the tax that was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_tax: Option<AtTax>,
    /// If they were asked for: the followers, each before its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub followers: Option<Vec<FollowerClass>>,
    /// Whether a limit cut that list short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub followers_cut_short: Option<bool>,
    /// The parts of a sum with a ko in it. Those without loops are added into one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Thermograph>,
    /// The same with Right as komaster, if none was named and the mean or temperature differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_komaster: Option<Box<Thermograph>>,
    #[serde(skip)]
    pub(super) figure: Option<zermelo_thermography::Thermograph>,
    #[serde(skip)]
    pub(super) shows_scaffolds: bool,
}

/// The nature of a game at its own temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlayKind {
    /// It is colder than 0, as a number is.
    Settled,
    /// Whoever plays first also plays last.
    Gote,
    /// Left's play is answered.
    LeftSente,
    /// Right's play is answered.
    RightSente,
    /// Either side's play is answered.
    DoubleSente,
    /// A main line takes a ko, or leads to one that is just as hot.
    Ko,
}

/// One move of a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LineMove {
    /// Who makes it.
    pub side: Role,
    /// Its notation on a board, or else the position that it leads to.
    #[serde(rename = "move")]
    pub name: String,
    /// Whether it takes a ko.
    pub ko: bool,
}

/// How many followers were looked at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FollowerCounts {
    /// The method that found the walls.
    pub method: ThermographMethod,
    /// The positions whose options were listed.
    pub opened: u64,
    /// If savings were asked for: the positions that bottom-up opens.
    pub bottom_up: Option<u64>,
    /// And those that top-down opens.
    pub top_down: Option<u64>,
}

/// A game at one tax.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AtTax {
    /// The tax.
    pub tax: Exact,
    /// The left wall there: the result if Left may move first.
    pub left: Exact,
    /// The right wall.
    pub right: Exact,
    /// Whether there is a hill, or the mast touches a scaffold.
    pub active: bool,
    /// If it is dormant, the next lower tax at which it is active, if any.
    pub activation_temperature: Option<Exact>,
    /// Left's best line; empty if he does better to pass.
    pub left_line: Vec<LineMove>,
    /// Likewise.
    pub right_line: Vec<LineMove>,
}

/// How a follower's temperature compares with its ancestors'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Stability {
    /// All of them are hotter.
    Stable,
    /// None is cooler, but one is just as hot.
    SemiStable,
    /// One is cooler.
    Unstable,
}

/// A follower, as one line of play reaches it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FollowerClass {
    /// Who made each move on the way, such as `LRL`.
    pub path: String,
    /// The last of those moves.
    #[serde(flatten)]
    pub last: LineMove,
    /// Its mean.
    pub mean: Exact,
    /// Its initial temperature.
    pub temperature: Exact,
    /// Its stability on this line.
    pub stability: Stability,
    /// Whether sound play of more and more copies of the game comes to it more and more often.
    pub mainline: bool,
    /// Whether its own followers are left out, because they stand above in the same classes.
    pub repeats: bool,
}

impl Thermograph {
    /// The walls as lines of text, with positive values to the left. `None` if there are none.
    pub fn drawing(&self) -> Option<String> {
        self.figure.as_ref().map(|figure| drawing::text(figure, self.shows_scaffolds))
    }

    /// An SVG picture, with a panel for each part, and for each komaster if they differ.
    pub fn svg(&self) -> String {
        let mut panels = Vec::new();
        for case in [self].into_iter().chain(self.parts.iter()) {
            for case in [case].into_iter().chain(case.right_komaster.as_deref()) {
                let title = match case.komaster {
                    Some(komaster) => format!("{} komaster: {}", komaster.side(), case.game),
                    None => case.game.clone(),
                };
                panels.extend(case.figure.as_ref().map(|figure| (title, figure)));
            }
        }
        let panels: Vec<_> = panels.iter().map(|(title, figure)| (&**title, *figure)).collect();
        drawing::svg(&panels, self.shows_scaffolds)
    }
}
