//! What a theatre file says.

use dashu_ratio::RBig;

use crate::bribe::Bribe;
use crate::plan::{Plan, Unit};

/// One power's fights.
#[derive(Clone, Debug)]
pub struct Campaign {
    /// The silver that we have, if the file says.
    pub balance: Option<RBig>,
    /// The fights, in the file's order.
    pub theatres: Vec<Theatre>,
}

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
