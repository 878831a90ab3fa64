//! Makes a campaign of a position: its theatres, or its retreats and builds.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use crate::board::{Position, Power, Province, Season, listed};
use crate::campaign::Situation;
use crate::tactics::{Effort, Interests, decisions, survey};
use crate::theatre::{Attitude, Theatre};

/// What a centre is worth unless the file says: the stake of Mayer's Tunis.
const USUAL_STAKE: u8 = 20;

/// `usual` is the stake of each centre that `stakes` leaves out. With neither, all have one stake.
/// An ally's centre has none unless it is named.
pub fn interests(
    position: &Position,
    power: Power,
    mut stakes: BTreeMap<Province, RBig>,
    usual: Option<RBig>,
    attitudes: [[Attitude; 2]; 8],
) -> Interests {
    if let Some(usual) = usual.or_else(|| stakes.is_empty().then(|| USUAL_STAKE.into())) {
        let is_ally =
            |owner: Power| owner != power && attitudes[owner.index()][0].satisfaction < RBig::ZERO;
        for centre in Province::each(Province::centres()) {
            let stake =
                if position.owner(centre).is_some_and(is_ally) { &RBig::ZERO } else { &usual };
            stakes.entry(centre).or_insert_with(|| stake.clone());
        }
    }
    Interests { power, stakes, attitudes }
}

/// Adds the advice to a situation, and returns its theatres.
pub fn advise(situation: &mut Situation, interests: &Interests) -> Vec<Theatre> {
    let (position, notes) = (&situation.position, &mut situation.notes);
    let (ours, foreign): (Vec<_>, Vec<_>) =
        position.dislodged.iter().partition(|unit| unit.force.power == interests.power);
    if position.season == Season::Winter || !position.dislodged.is_empty() {
        situation.decisions = decisions(position, interests);
        if ours.iter().any(|unit| unit.retreats.is_none()) {
            notes.push("a unit may not retreat to where its attacker came from, nor to a standoff, and the position doesn't say where those are".into());
        }
        let mut open = foreign.iter().flat_map(|unit| position.retreats(unit));
        let is_ours_too = |province| {
            ours.iter().flat_map(|unit| position.retreats(unit)).any(|to| to.province() == province)
        };
        if let Some(shared) = open.find(|to| is_ours_too(to.province())) {
            notes.push(format!(
                "another power may retreat to {} too, which would disband both units",
                shared.province().name()
            ));
        }
        return Vec::new();
    }
    let survey = survey(position, interests, Effort::FULL);
    if survey.unstaked != 0 {
        let names = listed(Province::each(survey.unstaked).map(Province::name), "and");
        notes.push(format!("{names} could fall this year too; give a stake to defend each"));
    }
    situation.centres = survey.centres;
    survey.theatres
}
