//! Shares on graphs.

use dashu_ratio::RBig;
use fastrand::Rng;
use zermelo_bidding::{Mode, Share};
use zermelo_core::Player;

use crate::web::Web;
use crate::{POORMAN, RICHMAN, Setting, ratio};

fn share(web: &Web, setting: Setting, fractions: bool) -> Share {
    setting.solve(web, &[0], fractions, |auctions| auctions.advise(&auctions.start()).share)
}

fn encloses(share: &Share, exact: &RBig) -> bool {
    let [low, high] = [share.low, share.high].map(|bound| RBig::try_from(bound).unwrap());
    low <= *exact && *exact <= high
}

fn fails(setting: Setting, score: i64) -> bool {
    score < i64::from(setting.seeker == Player::First)
}

fn plain_share(web: &Web, setting: Setting, state: usize, known: &mut [Option<RBig>]) -> RBig {
    if known[state].is_none() {
        known[state] = Some(match web.options(state) {
            Err(score) => RBig::from(u8::from(fails(setting, score))),
            Ok([first, second]) => {
                let mut share = |to| plain_share(web, setting, to, known);
                let x = first.into_iter().map(&mut share).min().unwrap();
                let o = second.into_iter().map(&mut share).max().unwrap();
                let (lo, hi, tax) = ((&x).min(&o), (&x).max(&o), ratio(setting.thirds.into(), 3));
                (hi + (RBig::ONE - &tax) * lo) / (RBig::from(2) - &tax + &tax * (hi - lo))
            }
        });
    }
    known[state].clone().unwrap()
}

/// The share if the game is stopped after so many auctions, which counts against the seeker.
fn share_with_deadline(web: &Web, setting: Setting, auctions: usize) -> f64 {
    let options: Vec<_> = (0..web.states()).map(|state| web.options(state)).collect();
    let (mut shares, tax) = (vec![f64::from(fails(setting, 0)); options.len()], setting.tax());
    for _ in 0..auctions {
        for (state, options) in options.iter().enumerate() {
            shares[state] = match options {
                Err(score) => fails(setting, *score).into(),
                Ok([first, second]) => {
                    let x = first.iter().map(|&to| shares[to]).fold(1.0, f64::min);
                    let o = second.iter().map(|&to| shares[to]).fold(0.0, f64::max);
                    let (lo, hi) = (x.min(o), x.max(o));
                    let is_level = lo == hi;
                    if is_level {
                        lo
                    } else {
                        (hi + (1.0 - tax) * lo) / (2.0 - tax + tax * (hi - lo))
                    }
                }
            };
        }
    }
    shares[Web::first_state(setting.mode)]
}

#[test]
fn without_loops_the_bounds_enclose_the_exact_share() {
    let (mut random, mut open) = (Rng::with_seed(1), 0);
    for round in 0..150 {
        let web = Web::random(&mut random, 1 + round % 25, false);
        for setting in Setting::all() {
            let known = &mut vec![None; web.states()];
            let expected = plain_share(&web, setting, Web::first_state(setting.mode), known);
            let (bounds, exact) = (share(&web, setting, false), share(&web, setting, true));
            assert!(
                encloses(&bounds, &expected) && encloses(&exact, &expected),
                "{setting:?} {web:?}"
            );
            assert!(bounds.high - bounds.low < 1e-13);
            open += usize::from(!expected.is_int());
            assert_eq!(exact.exact, Some(expected), "{setting:?} {web:?}");
        }
    }
    assert!(open > 900, "{open}");
}

#[test]
fn on_loops_the_bounds_close_on_the_limit_of_games_with_a_deadline() {
    let (mut random, mut taxed_fractions) = (Rng::with_seed(2), 0);
    for round in 0..200 {
        let web = Web::random(&mut random, 1 + round % 12, true);
        for setting in Setting::all() {
            let (bounds, exact) = (share(&web, setting, false), share(&web, setting, true).exact);
            let context = format!("{bounds:?} {exact:?} {setting:?} {web:?}");
            assert!(bounds.high - bounds.low < 1e-11, "{context}");
            // A deadline of n can cost 1/√n or more, but the last doubling tells what is left.
            let [early, late] =
                [400, 800].map(|auctions| share_with_deadline(&web, setting, auctions));
            assert!(
                (late - bounds.low).abs() < 6.0 * (late - early).abs() + 1e-10,
                "{late} {context}"
            );
            assert!(exact.is_some() || setting.thirds != RICHMAN, "{context}");
            assert!(exact.iter().all(|exact| encloses(&bounds, exact)), "{context}");
            taxed_fractions +=
                usize::from(setting.thirds != RICHMAN && exact.is_some_and(|it| !it.is_int()));
        }
    }
    assert!(taxed_fractions > 300, "{taxed_fractions}");
}

/// X must pull the flag `length - 1` steps one way before O pulls it one step the other.
fn tug_of_war(length: usize) -> Web {
    let inner =
        (0..length - 1).map(|at| Ok([vec![at + 1], vec![at.checked_sub(1).unwrap_or(length)]]));
    Web(inner.chain([Err(1), Err(-1)]).collect())
}

#[test]
fn a_long_tug_of_war_closes_though_iteration_crawls() {
    let own = |thirds| Setting { mode: Mode::Own, ..Setting::context(thirds) };
    let web = tug_of_war(1000);
    for thirds in [RICHMAN, POORMAN] {
        let bounds = share(&web, own(thirds), false);
        assert!(bounds.high - bounds.low < 1e-9, "{bounds:?}");
    }
    assert_eq!(share(&web, own(RICHMAN), true).exact, Some(ratio(999, 1000)));
}

#[test]
fn a_chain_of_a_million_positions_has_its_share() {
    const LENGTH: usize = 1_000_000;
    let link = |at| Ok([(); 2].map(|()| vec![at + 1, LENGTH + 1]));
    let web = Web((0..LENGTH).map(link).chain([Err(1), Err(-1)]).collect());
    // X must win every auction, so he needs a million times what O has.
    assert_eq!(
        share(&web, Setting::context(POORMAN), true).exact,
        Some(ratio(1_000_000, 1_000_001))
    );
    let advice =
        Setting::context(RICHMAN).solve(&web, &[0], true, |auctions| auctions.advise(&[0]));
    assert!(
        advice.share.exact.is_none() && advice.share.low > 1.0 - 1e-12 && advice.share.high == 1.0
    );
    assert_eq!((advice.decided, advice.bids.unwrap()[1]), (None, 1.0));
}

#[test]
fn a_seeker_who_presses_wins_on_loops_against_a_holder_who_stalls() {
    let (mut random, mut pressed) = (Rng::with_seed(3), 0);
    for round in 0..120 {
        let web = Web::random(&mut random, 2 + round % 8, true);
        for setting in Setting::all() {
            setting.solve(&web, &[0], true, |auctions| {
                let (seeker, mut key) = (setting.seeker, auctions.start());
                let share = auctions.advise(&key).share;
                let mut held = seeker.order(share.high, 1.0 - share.low).0 + 0.05;
                for auction in 0.. {
                    let advice = auctions.advise(&key);
                    let (Some(choices), true) = (advice.choices, held <= 1.0 || auction > 0) else {
                        assert!(held > 1.0 || seeker.view(advice.score.unwrap()) > 0);
                        break;
                    };
                    assert!(auction < 5000, "{setting:?} {web:?}");
                    let usual = advice.bids.map_or(0.0, |bids| bids[seeker as usize]);
                    let pressing = auctions.press(&key, held).unwrap();
                    pressed += usize::from(pressing.is_some());
                    let (part, race) = pressing.unwrap_or((usual, choices.clone()));
                    let (mine, mut theirs) = (&race[seeker as usize], &choices[!seeker as usize]);
                    if setting.mode == Mode::Own && theirs.mover == seeker {
                        theirs = race.iter().find(|choice| choice.mover == seeker).unwrap();
                    }
                    let (bid, tax) = (part * held, setting.tax());
                    let is_outbid = bid <= 1.0 - held && (bid == 0.0 || random.u8(..4) > 0);
                    let left = if is_outbid { held + (1.0 - tax) * bid } else { held - bid };
                    held = (left / (1.0 - tax * bid)).min(1.0);
                    key = if is_outbid { theirs } else { mine }.key.clone();
                }
            });
        }
    }
    assert!(pressed > 1000, "{pressed}");
}
