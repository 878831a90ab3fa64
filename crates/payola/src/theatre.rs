//! A local fight, whether it was written by hand or found on the map.

use dashu_ratio::RBig;

use crate::board::{Force, Piece, Provinces};
use crate::bribe::Bribe;
use crate::plan::Plan;
use crate::tally::Unit;

/// The opponent of a theatre that names none.
pub const NAMELESS: &str = "the opponent";

/// How one side of a theatre regards the other.
#[derive(Clone, Debug)]
pub struct Attitude {
    /// α: the silver that it will gladly spend for each piece that the other spends.
    pub satisfaction: RBig,
    /// β: what the other pays to beat a bid, over that bid.
    pub overbid: RBig,
}

/// Who holds the stake now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The opponent does.
    Attack,
    /// We do.
    Defence,
}

/// A local fight with one opponent.
#[derive(Clone, Debug)]
pub struct Theatre {
    /// No other theatre has it.
    pub name: String,
    /// Spelt alike in all his theatres.
    pub opponent: String,
    /// Who holds the stake.
    pub kind: Kind,
    /// What losing costs us.
    pub stake: RBig,
    /// What losing costs him.
    pub their_stake: RBig,
    /// How we regard him.
    pub ours: Attitude,
    /// How he regards us.
    pub theirs: Attitude,
    /// The plan that we follow.
    pub plan: Plan,
    /// Other plans, by name, to compare with it.
    pub alternatives: Vec<(String, Plan)>,
    /// Units' offers without their amounts.
    pub offers: Vec<Bribe>,
    /// Units whose offers were for an earlier season, in which they may have moved.
    pub lapsed: Vec<Unit>,
    /// Its place on the map, if it was found there.
    pub grounds: Option<Grounds>,
}

/// What the map says of a theatre.
#[derive(Clone, Debug)]
pub struct Grounds {
    /// The centres at stake.
    pub centres: Provinces,
    /// The units that can reach them within the year, or that the plan may bid for.
    pub units: Vec<Force>,
    /// If it is too large to solve, a cost that no plan can beat.
    pub floor: Option<RBig>,
    /// The armies that could upset the plan by a convoy.
    pub convoys: Vec<Piece>,
    /// The stakes that no course of the plan wins, which are left out of its costs.
    pub unattainable: RBig,
}

impl Theatre {
    /// Moves on by one season. The alternatives lapse, and so does the offer to each unit that was
    /// fought over, unless we certainly paid it to stay.
    pub fn advance(&mut self, we_won: bool) {
        if let Plan::If { tally, .. } = &self.plan {
            for part in tally.units() {
                let stayed = |bribe: &Bribe| we_won && !part.secret && bribe.keeps_in_place();
                let lapses = |bribe: &mut Bribe| bribe.unit == *part.unit && !stayed(bribe);
                self.lapsed.extend(self.offers.extract_if(.., lapses).map(|bribe| bribe.unit));
            }
        }
        self.plan = self.plan.after(we_won).clone();
        self.alternatives.clear();
    }

    /// What to check in this season's hand-written offers.
    pub fn doubts(&self) -> Vec<String> {
        let Plan::If { tally, won, lost } = &self.plan else { return Vec::new() };
        let ends_a_season_early = **won == Plan::Win && matches!(**lost, Plan::If { .. });
        let doubt = |unit: &Unit| {
            if self.lapsed.contains(unit) {
                return Some(format!(
                    "{unit} may have moved, so last season's offer is off the sheet; name it in \
                     the plan by where it stands now, and give that unit an offer"
                ));
            }
            let bribe = self.offers.iter().find(|bribe| bribe.unit == *unit)?;
            if let Some(cause) = bribe.doubt() {
                return Some(format!("on the standard map {cause}"));
            }
            let target = bribe.only_delays().filter(|_| ends_a_season_early)?.name();
            Some(format!(
                "\"{}\" also pays for a hold, which leaves {target} in reach next season; order \
                 the unit out of reach with \":\"",
                bribe.text
            ))
        };
        let doubts = tally.units().into_iter().filter_map(|part| doubt(part.unit));
        doubts.map(|doubt| format!("{}: {doubt}", self.name)).collect()
    }
}
