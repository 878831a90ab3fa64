//! The shares and the advice, against plain calculations and referees.

mod coins;
mod referee;
mod shares;
mod web;

use dashu_ratio::RBig;
use zermelo_bidding::{Auctions, Mode, Tax, Terms};
use zermelo_core::{Context, Player};
use zermelo_network::{DynRules, Job};

const MODES: [Mode; 2] = [Mode::Control, Mode::Own];
const PLAYERS: [Player; 2] = [Player::First, Player::Second];

/// Taxes in thirds.
const POORMAN: u8 = 3;
const RICHMAN: u8 = 0;
const TAXES: [u8; 3] = [POORMAN, RICHMAN, 1];

fn ratio(above: i64, below: u64) -> RBig {
    RBig::from_parts(above.into(), below.into())
}

#[derive(Clone, Copy, Debug)]
struct Setting {
    thirds: u8,
    mode: Mode,
    seeker: Player,
}

impl Setting {
    fn all() -> impl Iterator<Item = Setting> {
        let with = |thirds, mode| PLAYERS.map(|seeker| Setting { thirds, mode, seeker });
        TAXES
            .into_iter()
            .flat_map(move |tax| MODES.into_iter().flat_map(move |mode| with(tax, mode)))
    }

    fn context(thirds: u8) -> Setting {
        Setting { thirds, mode: Mode::Control, seeker: Player::First }
    }

    fn tax(self) -> f64 {
        f64::from(self.thirds) / 3.0
    }

    fn solve<T>(
        self,
        rules: &dyn DynRules,
        start: &[u64],
        fractions: bool,
        ask: impl FnOnce(&Auctions) -> T,
    ) -> T {
        let (context, tax) =
            (&Context::new(2, 1 << 30), Tax::new(ratio(self.thirds.into(), 3)).unwrap());
        let job = Job { rules, start, symmetric: true, context };
        let terms = Terms { tax, mode: self.mode, seeker: self.seeker, fractions, effort: 1 };
        ask(&Auctions::solve(&job, &terms).unwrap())
    }
}
