//! The rules by which a game is counted.

/// A way to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rules {
    /// Territory and prisoners. A seki has no territory, and a bent four in the corner is dead.
    #[default]
    Japanese,
    /// Area. White gets a point for each handicap stone.
    Chinese,
    /// Area. White gets a point for each handicap stone but the first.
    Aga,
    /// Area, with nothing for the handicap, as in New Zealand's and Tromp and Taylor's rules.
    Area,
}

impl Rules {
    /// The rules that SGF's `RU` names. Those that are not known are taken as Japanese.
    pub(crate) fn named(name: &str) -> Rules {
        let name = name.to_lowercase();
        let is = |names: &[&str]| names.iter().any(|start| name.starts_with(start));
        if is(&["chin", "cn", "zh", "中国", "中國", "goe", "ing"]) {
            Rules::Chinese
        } else if is(&["aga", "american", "bga", "british", "french"]) {
            Rules::Aga
        } else if is(&["nz", "new zealand", "tromp", "area"]) {
            Rules::Area
        } else {
            Rules::Japanese
        }
    }

    /// Their name in SGF.
    pub(crate) fn name(self) -> &'static str {
        ["Japanese", "Chinese", "AGA", "NZ"][self as usize]
    }

    /// Whether they count territory and prisoners, and not area.
    pub fn is_territory(self) -> bool {
        self == Rules::Japanese
    }

    /// The points that White gets for a handicap.
    pub fn compensation(self, handicap: u32) -> u32 {
        match self {
            Rules::Chinese => handicap,
            Rules::Aga => handicap.saturating_sub(1),
            Rules::Japanese | Rules::Area => 0,
        }
    }
}
