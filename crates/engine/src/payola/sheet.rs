//! This season's offers in whole pieces of silver, within the balance.

use dashu_int::IBig;
use dashu_ratio::RBig;
use fastrand::Rng;
use zermelo_payola::board::{Order, Position};
use zermelo_payola::{Campaign, Offers, Plan, Rounding, Terms, Theatre, Unit, premium, price};

use super::report::{Budget, TheatreShare, UnitOffer};
use crate::Exact;

pub struct Sheet {
    pub budget: Budget,
    /// For each theatre.
    pub offers: Vec<Vec<UnitOffer>>,
    /// Those that can be drawn on the map, with their amounts.
    pub orders: Vec<(Order, IBig)>,
    pub offered: IBig,
    pub rounding_cost: RBig,
    pub warnings: Vec<String>,
}

impl Sheet {
    pub fn draw(campaign: &Campaign, seed: u64) -> Sheet {
        let sheet = Sheet::rounded(campaign, Rounding::Cheapest, seed);
        let offered = RBig::from(sheet.offered.clone());
        if campaign.balance.as_ref().is_some_and(|balance| offered > *balance) {
            Sheet::rounded(campaign, Rounding::Down, seed)
        } else {
            sheet
        }
    }

    fn rounded(campaign: &Campaign, rounding: Rounding, seed: u64) -> Sheet {
        let terms_of = |theatre: &Theatre| Terms::new(&theatre.stake, &theatre.ours);
        let full_price = |t: &Theatre| Some(price(&t.plan, &terms_of(t)).ok()?.most_spent());
        let spent: Vec<Option<RBig>> = campaign.theatres.iter().map(full_price).collect();
        let most_spent = spent.iter().flatten().fold(RBig::ZERO, |sum, spent| sum + spent);
        let plans: Vec<(&Plan, Terms)> = (campaign.theatres.iter().zip(&spent))
            .filter_map(|(theatre, spent)| {
                spent.as_ref().map(|_| (&theatre.plan, terms_of(theatre)))
            })
            .collect();
        let balance = campaign.balance.as_ref();
        let premium = balance.map_or(Some(RBig::ONE), |balance| premium(&plans, balance));
        let mut sheet = Sheet {
            budget: Budget {
                short: balance.is_some_and(|balance| *balance < most_spent),
                most_spent: Exact::new(most_spent),
                balance: balance.cloned().map(Exact::new),
                premium: premium.clone().map_or(Exact::INFINITY, Exact::new),
                shares: Vec::new(),
            },
            offers: Vec::new(),
            orders: Vec::new(),
            offered: IBig::ZERO,
            rounding_cost: RBig::ZERO,
            warnings: (campaign.theatres.iter().flat_map(Theatre::doubts))
                .chain(shared_units(campaign))
                .collect(),
        };
        let mut random = Rng::with_seed(seed);
        for (theatre, spent) in campaign.theatres.iter().zip(spent) {
            let terms =
                spent.and(premium.clone()).map(|premium| Terms { premium, ..terms_of(theatre) });
            let position = campaign.situation.as_ref().map(|situation| &situation.position);
            sheet.add(theatre, terms, rounding, position, &mut random);
        }
        sheet
    }

    /// A theatre without `terms` gets nothing.
    fn add(
        &mut self,
        theatre: &Theatre,
        terms: Option<Terms>,
        rounding: Rounding,
        position: Option<&Position>,
        random: &mut Rng,
    ) {
        let priced = terms.as_ref().and_then(|terms| price(&theatre.plan, terms).ok());
        let (silver, bid) = priced.as_ref().map(|p| (p.most_spent(), p.bid())).unwrap_or_default();
        let (name, silver, bid) = (theatre.name.clone(), Exact::new(silver), Exact::new(bid));
        self.budget.shares.push(TheatreShare { name, silver, bid });

        let Some((auction, terms)) = priced.and_then(|priced| priced.auction).zip(terms) else {
            return self.offers.push(Vec::new());
        };
        let offers = Offers::draw(&auction, &terms, rounding, random);
        self.offered += offers.total;
        self.rounding_cost += offers.rounding_cost / terms.premium;
        let mut lines = Vec::new();
        for (index, (unit, amount)) in offers.amounts.into_iter().enumerate() {
            if amount.is_zero() {
                continue;
            }
            let (found, written) =
                (offers.orders.get(index), theatre.offers.iter().find(|b| b.unit == *unit));
            let text =
                found.map(|order| format!(": {order}")).or(written.map(|bribe| bribe.text.clone()));
            let order = found.copied().or_else(|| written?.order_in(position?));
            self.orders.extend(order.map(|order| (order, amount.clone())));
            lines.push(UnitOffer {
                unit: written.map_or(unit, |bribe| &bribe.unit).to_string(),
                offer: text.map(|text| format!("{amount} {text}")),
                amount: Exact::new(amount.into()),
            });
        }
        self.offers.push(lines);
    }
}

/// Theatres are priced apart, which is wrong for two that need one unit in the same season.
fn shared_units(campaign: &Campaign) -> Vec<String> {
    let (mut seen, mut warnings) = (Vec::<(&Unit, &str)>::new(), Vec::new());
    for Theatre { name, plan, .. } in campaign.theatres.iter().filter(|t| t.grounds.is_none()) {
        let Plan::If { tally, .. } = plan else { continue };
        for unit in tally.units().into_iter().map(|part| part.unit) {
            match seen.iter().find(|(other, _)| *other == unit) {
                Some((_, first)) => warnings.push(format!(
                    "{unit} is needed this season in both {first} and {name}, which are priced apart"
                )),
                None => seen.push((unit, name)),
            }
        }
    }
    warnings
}
