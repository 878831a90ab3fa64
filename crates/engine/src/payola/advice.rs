//! Prices each theatre from both sides, and sums up.

use dashu_ratio::RBig;
use zermelo_payola::board::Province;
use zermelo_payola::{Attitude, Campaign, Plan, Priced, Tally, Terms, Theatre, price, stake_ratio};

use super::consultant;
use super::report::{
    OpponentTotal, PayolaAdvice, PlanCost, PostureCosts, PricedPlan, Season, SeasonResult,
    SweepRow, TheatreAdvice, TheatreKind, UnitBid, UnitOffer,
};
use super::sheet::Sheet;
use crate::Exact;

pub fn advise(campaign: &Campaign, sweep: &[RBig], seed: u64) -> PayolaAdvice {
    let sheet = Sheet::draw(campaign, seed);
    let position = consultant::position(campaign, &sheet);
    let Sheet { budget, offers, offered, rounding_cost, mut warnings, .. } = sheet;
    let situation = campaign.situation.iter();
    warnings
        .extend(situation.clone().flat_map(|one| consultant::warnings(one, &campaign.theatres)));
    let theatres: Vec<TheatreAdvice> = campaign.theatres.iter().zip(offers).map(theatre).collect();
    let costs_of = |kind| {
        let of_kind = theatres.iter().filter(move |theatre| theatre.kind == kind);
        of_kind.filter_map(|theatre| Some((theatre.ours.cost.as_ref()?, &theatre.name)))
    };
    let name = |(_, name): (_, &String)| name.clone();
    let sweep_row = |satisfaction: &RBig| {
        let (cost, opponents) = totals(campaign, Some(satisfaction));
        SweepRow { satisfaction: Exact::new(satisfaction.clone()), cost, opponents }
    };
    let (cost, opponents) = totals(campaign, None);
    PayolaAdvice {
        cost,
        offers: theatres.iter().flat_map(|t| &t.offers).filter_map(|o| o.offer.clone()).collect(),
        offered: Exact::new(offered.into()),
        rounding_cost: Exact::new(rounding_cost),
        seed,
        opponents,
        cheapest_to_take: costs_of(TheatreKind::Attack).min_by_key(|pair| pair.0).map(name),
        dearest_to_hold: costs_of(TheatreKind::Defence).rev().max_by_key(|pair| pair.0).map(name),
        budget,
        sweep: sweep.iter().map(sweep_row).collect(),
        warnings,
        postures: postures(campaign),
        position,
        centres: situation
            .clone()
            .flat_map(|one| consultant::centres(one, &campaign.theatres))
            .collect(),
        adjustments: situation.flat_map(|one| &one.decisions).map(consultant::adjustment).collect(),
        theatres,
    }
}

fn postures(campaign: &Campaign) -> Vec<PostureCosts> {
    let at = |quarters: i8| totals(campaign, Some(&(RBig::from(quarters) / RBig::from(4)))).1;
    let costs = at(4).into_iter().zip(at(1)).zip(at(-1)).map(|((war, peace), alliance)| {
        PostureCosts { name: war.name, war: war.cost, peace: peace.cost, alliance: alliance.cost }
    });
    costs.collect()
}

/// The cost of all theatres, and the totals against each opponent, with α replaced if it is given.
fn totals(campaign: &Campaign, satisfaction: Option<&RBig>) -> (Option<Exact>, Vec<OpponentTotal>) {
    let mut sums: Vec<(&str, Option<(RBig, RBig)>)> = Vec::new();
    for Theatre { opponent, plan, stake, ours, .. } in &campaign.theatres {
        let satisfaction = satisfaction.unwrap_or(&ours.satisfaction).clone();
        let priced = price(plan, &Terms::new(stake, &Attitude { satisfaction, ..ours.clone() }));
        let place = sums.iter().position(|(name, _)| name == opponent).unwrap_or_else(|| {
            sums.push((opponent, Some((RBig::ZERO, RBig::ZERO))));
            sums.len() - 1
        });
        let sum = &mut sums[place].1;
        *sum = sum.take().zip(priced.ok()).map(|((cost, bid), p)| (cost + &p.cost, bid + p.bid()));
    }
    let cost = sums.iter().try_fold(RBig::ZERO, |all, (_, sum)| Some(all + &sum.as_ref()?.0));
    let total = |(name, sum): (&str, Option<(RBig, RBig)>)| {
        let (cost, bid) = sum.map(|(cost, bid)| (Exact::new(cost), Exact::new(bid))).unzip();
        OpponentTotal { name: name.into(), cost, bid }
    };
    (cost.map(Exact::new), sums.into_iter().map(total).collect())
}

fn theatre((theatre, offers): (&Theatre, Vec<UnitOffer>)) -> TheatreAdvice {
    let Theatre { plan, stake, their_stake, .. } = theatre;
    let ours = priced_plan(plan, stake, &theatre.ours);
    let alternative = |(name, plan): &(String, Plan)| {
        let PricedPlan { cost, bid, .. } = priced_plan(plan, stake, &theatre.ours);
        PlanCost { name: name.clone(), cost, bid }
    };
    let alternatives: Vec<PlanCost> = theatre.alternatives.iter().map(alternative).collect();
    let better = alternatives.iter().filter(|other| other.cost.is_some() && other.cost < ours.cost);
    let grounds = theatre.grounds.iter();
    let floor = grounds.clone().find_map(|grounds| grounds.floor.clone()).map(Exact::new);
    TheatreAdvice {
        centres: grounds
            .clone()
            .flat_map(|one| Province::each(one.centres))
            .map(|c| c.to_string())
            .collect(),
        units: grounds
            .clone()
            .flat_map(|one| &one.units)
            .map(|unit| unit.piece.to_string())
            .collect(),
        convoys: grounds.flat_map(|one| &one.convoys).map(ToString::to_string).collect(),
        exact: consultant::is_exact(theatre),
        low: ours.cost.clone().map(|cost| floor.map_or(cost.clone(), |floor| floor.min(cost))),
        high: ours.cost.clone(),
        name: theatre.name.clone(),
        opponent: theatre.opponent.clone(),
        kind: consultant::kind(theatre),
        theirs: priced_plan(&plan.opposed(stake, their_stake), their_stake, &theatre.theirs),
        offers,
        stake_ratio: stake_ratio(theatre).map(Exact::new),
        better_plan: better.min_by_key(|other| &other.cost).map(|other| other.name.clone()),
        alternatives,
        ours,
    }
}

fn priced_plan(plan: &Plan, stake: &RBig, attitude: &Attitude) -> PricedPlan {
    let priced = price(plan, &Terms::new(stake, attitude));
    PricedPlan {
        plan: plan.to_string(),
        stake: Exact::new(stake.clone()),
        satisfaction: Exact::new(attitude.satisfaction.clone()),
        overbid: Exact::new(attitude.overbid.clone()),
        cost: priced.as_ref().ok().map(|priced| Exact::new(priced.cost.clone())),
        bid: priced.as_ref().ok().map(|priced| Exact::new(priced.bid())),
        no_break_even: priced.as_ref().err().map(|none| none.0.to_string()),
        seasons: priced.map_or(Vec::new(), |priced| seasons(&priced, &[])),
    }
}

fn seasons(priced: &Priced, after: &[SeasonResult]) -> Vec<Season> {
    let Some(auction) = &priced.auction else { return Vec::new() };
    let units = auction.tally.units().into_iter().map(|part| UnitBid {
        unit: part.unit.to_string(),
        bid: Exact::new(part.fraction * &auction.bid),
        secret: part.secret,
    });
    let mut all = vec![Season {
        after: after.into(),
        tally: auction.tally.to_string(),
        leverage: Exact::new(auction.tally.leverage()),
        bid: Exact::new(auction.bid.clone()),
        cost: Exact::new(priced.cost.clone()),
        units: units.collect(),
        orders: (auction.tally.orders().into_iter())
            .map(|orders| orders.iter().map(ToString::to_string).collect())
            .collect(),
    }];
    if *auction.tally != Tally::NOTHING {
        all.extend(seasons(&auction.won, &[after, &[SeasonResult::Won]].concat()));
    }
    all.extend(seasons(&auction.lost, &[after, &[SeasonResult::Lost]].concat()));
    all
}
