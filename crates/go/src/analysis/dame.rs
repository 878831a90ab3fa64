//! What playing the game out adds to the regions' values: the moves that the dame force (teire),
//! and the exact count once only a few small plays are left.

use zermelo_core::Context;
use zermelo_thermography::Rational;

use super::Analysis;
use crate::finish::{Ending, Finish};
use crate::{Colour, Point, Points, Region};

/// The most regions with a play that gains, each a point at most, in a game that is played out.
const LAST_PLAYS: usize = 3;

/// A finish that changes the count by more than this has misread a group.
const MAX_CHANGE: i64 = 4;

/// What playing a board out changes.
struct Change {
    /// What it adds to the settled points and the counts of the regions.
    lead: Rational,
    /// The points that each side filled in its own territory.
    filled: [Points; 2],
    /// See [`End`].
    late_stones: i64,
    /// The mover's first stone.
    first: Option<Point>,
}

/// The end of a game.
#[derive(Clone, Debug)]
pub(super) struct End {
    /// Black's lead in territory and prisoners.
    pub lead: Rational,
    /// The stones that Black plays once a side has had to pass, less White's. By area, each is a point.
    pub late_stones: i64,
}

impl Analysis {
    /// Whether the refined forecast is the count of a game whose last few plays were played out.
    pub fn is_played_out(&self) -> bool {
        self.played_out.is_some()
    }

    /// Takes from the count what each side must fill, and plays out a game that is all but over.
    /// The `exact` points were searched between walls that are proved or marked, so their values stand
    /// in a count of territory.
    pub(super) fn finish(&mut self, exact: Points, context: &Context) {
        let is_presumed = |it: &Region| !it.points.meets(exact);
        let temperature = |it: &Region| it.values[self.komaster].thermograph.temperature();
        let is_hot = |it: &Region| temperature(it) > Rational::ZERO;
        let hot = self.regions.iter().filter(|it| is_hot(it));
        let is_ending = self.left_out.is_empty()
            && (1..=LAST_PLAYS).contains(&hot.clone().count())
            && self.temperature(self.komaster) <= Rational::from(1)
            && (hot.clone().any(is_presumed) || !self.position.rules.is_territory());
        let hot: Points = hot.map(|it| it.points).collect();
        let unvalued = self.left_out.iter().copied().collect::<Points>() | self.seki_spaces;
        let (played, cold) = rayon::join(
            || is_ending.then(|| self.play_out((exact - hot) | unvalued, hot, context)).flatten(),
            || self.play_out(exact | hot | unvalued, Points::NONE, context),
        );

        let before = self.lead();
        self.played_out =
            played.map(|it| End { lead: before.clone() + it.lead, late_stones: it.late_stones });
        let Some(Change { lead, filled, late_stones, first }) = cold else { return };
        (self.forced, self.late_stones) = (filled[0] | filled[1], late_stones);
        self.next_dame = first;
        self.territory = Colour::BOTH.map(|side| self.territory[side] - filled[side]);
        self.presumed_territory -= self.forced;
        self.adjustment = self.adjustment.clone() + before + lead - self.lead();
    }

    /// Plays everywhere but on the `closed` points.
    fn play_out(&self, closed: Points, hot: Points, context: &Context) -> Option<Change> {
        let (shut, open): (Vec<&Region>, Vec<_>) =
            self.regions.iter().partition(|it| it.points.meets(closed));
        let mut board = self.position.board;
        let marked_dead = board.chains_at(self.position.marks.dead);
        board.stones = board.stones.map(|stones| stones - marked_dead);
        let safe = self.safe | self.seki | board.chains_at(board.around(closed));
        let start = |dead| Finish::new(board, safe, dead, self.territory, closed);
        let prisoners = |points: Points| {
            let [black, white] = board.stones.map(|it| (it & self.dead & points).len() as i64);
            Rational::from(white - black)
        };
        let mean = |it: &Region| it.values[self.komaster].thermograph.mean();

        let mut dead = self.dead | self.lost;
        for region in open.iter().filter(|it| it.points.meets(board.occupied())) {
            let count = (mean(region) + prisoners(region.points)).to_big().to_f64().value();
            let miss = |dead| (f64::from(start(dead).lead_in(region.points)) - count).abs();
            dead = best_fit(dead, &self.groups_in(region.points), &miss);
        }
        let turn = (self.position.mover, self.position.ko);
        let ending = start(dead).ending(turn, hot, &|| context.interrupted())?;

        let [black, white] = self.territory.map(|points| (points - closed).len() as i64);
        let counted = Rational::from(black - white) + prisoners(board.all - closed);
        let counted = counted + open.iter().map(|it| mean(it)).sum::<Rational>();
        let lead = Rational::from(i64::from(ending.lead)) - counted;
        // Nobody has to pass while there is a play on the closed points.
        let has_play =
            |it: &&Region| it.values[self.komaster].thermograph.temperature() >= Rational::ZERO;
        let late_stones = if shut.iter().any(has_play) { 0 } else { ending.late_stones.into() };
        let usual = Rational::from(-MAX_CHANGE)..=Rational::from(MAX_CHANGE);
        let Ending { filled, first, .. } = ending;
        usual.contains(&lead).then_some(Change { lead, filled, late_stones, first })
    }

    /// The chains on some points, and the sets of them that share liberties.
    fn groups_in(&self, points: Points) -> Vec<Points> {
        let board = &self.position.board;
        let of_side = |stones: Points| {
            let near = (stones | board.liberties(stones) & points).parts();
            stones.parts().chain(near.map(move |part| part & stones))
        };
        board.stones.into_iter().flat_map(|stones| of_side(stones & points)).collect()
    }
}

/// A region's count says which of its stones are dead, where the playouts could not: those groups
/// that bring a plain count of it nearest.
fn best_fit(mut dead: Points, groups: &[Points], miss: &dyn Fn(Points) -> f64) -> Points {
    const SLACK: f64 = 2.0;
    let mut least = miss(dead);
    while least > SLACK {
        let others = groups.iter().flat_map(|&group| [dead | group, dead - group]);
        match others.map(|it| (miss(it), it)).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some(best) if best.0 + SLACK <= least => (least, dead) = best,
            _ => break,
        }
    }
    dead
}
