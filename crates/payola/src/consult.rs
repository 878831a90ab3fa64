//! Questions of strategy that take more than one pricing of a plan.

use dashu_ratio::RBig;

use crate::bids::{NoBreakEven, Priced, Terms, price};
use crate::plan::Plan;
use crate::theatre::{Kind, Theatre};

/// The premium is found to one part in this many.
const STEPS: u32 = 1000;

/// What each piece of our silver must be reckoned to cost, so that the plans can't spend more than
/// `balance`. One price for all theatres takes silver first from where it buys least. There is
/// none if the balance is 0. Every plan must break even.
pub fn premium(plans: &[(&Plan, Terms)], balance: &RBig) -> Option<RBig> {
    let at = |steps: &RBig| steps / RBig::from(STEPS);
    let fits = |steps: &RBig| {
        let spent = plans.iter().filter_map(|(plan, terms)| {
            Some(price(plan, &Terms { premium: at(steps), ..terms.clone() }).ok()?.most_spent())
        });
        spent.fold(RBig::ZERO, |sum, spent| sum + spent) <= *balance
    };
    let (mut short, mut enough) = (RBig::from(STEPS), RBig::from(STEPS));
    while !fits(&enough) {
        if balance.is_zero() {
            return None;
        }
        short = enough.clone();
        enough *= RBig::from(2);
    }
    while &enough - &short > RBig::ONE {
        let middle = RBig::from(((&short + &enough) / RBig::from(2)).floor());
        if fits(&middle) { enough = middle } else { short = middle }
    }
    Some(at(&enough))
}

/// The ratio of the attacker's stake to the defender's that he must pass to take it, when both bid
/// as advised. An ending is his if it costs him less than half his stake. It is `None` if no ratio
/// will do, or if the stake is 0.
pub fn stake_ratio(theatre: &Theatre) -> Option<RBig> {
    let (stake, ours) = (&theatre.stake, &theatre.plan);
    let theirs = ours.opposed(stake, stake);
    let ours = price(ours, &Terms::new(stake, &theatre.ours));
    let theirs = price(&theirs, &Terms::new(stake, &theatre.theirs));
    let sides: (Result<_, NoBreakEven>, _) =
        if theatre.kind == Kind::Attack { (ours, theirs) } else { (theirs, ours) };
    let (Ok(attack), Ok(defence)) = sides else { return None };
    least_ratio([&attack, &defence], stake, RBig::ZERO, None).filter(|_| !stake.is_zero())
}

/// The foot of the ratios between `low` and `high` at which the attack succeeds from here. Both
/// sides are priced at one stake; the attacker's bids grow in proportion to his.
fn least_ratio(
    [attack, defence]: [&Priced; 2],
    stake: &RBig,
    low: RBig,
    high: Option<&RBig>,
) -> Option<RBig> {
    if high.is_some_and(|high| *high <= low) {
        return None;
    }
    let (Some(attack), Some(defence)) = (&attack.auction, &defence.auction) else {
        return (&attack.cost + &attack.cost < *stake).then_some(low);
    };
    if attack.bid.is_zero() {
        return least_ratio([&attack.lost, &defence.won], stake, low, high);
    }
    let even = defence.tally.leverage() * &defence.bid / &attack.bid;
    let outbid = Some(high.map_or(&even, |high| high.min(&even)));
    least_ratio([&attack.lost, &defence.won], stake, low.clone(), outbid)
        .or_else(|| least_ratio([&attack.won, &defence.lost], stake, low.max(even.clone()), high))
}
