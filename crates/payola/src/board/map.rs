//! The standard map, from the crate `diplomacy`, as tables of bits.

use std::fmt;
use std::sync::LazyLock;

use diplomacy::ShortName;
use diplomacy::geo::builder::ProvinceRegistry;
use diplomacy::geo::{Map, RegionKey, SupplyCenter, Terrain};

use super::names::{COASTS, POWERS, PROVINCES};

/// A set of provinces: bit n is the province with index n.
pub type Provinces = u128;

const REGIONS: usize = PROVINCES.len() + COASTS.len();

/// Borders of the standard map that `diplomacy` 0.2 lacks, or closes to fleets.
const MENDED_BORDERS: [(&str, &str, Terrain); 11] = [
    ("bot", "fin", Terrain::Sea),
    ("bot", "lvn", Terrain::Sea),
    ("bot", "stp(sc)", Terrain::Sea),
    ("bot", "swe", Terrain::Sea),
    ("con", "smy", Terrain::Coast),
    ("gal", "ukr", Terrain::Land),
    ("lvn", "war", Terrain::Land),
    ("mao", "spa(sc)", Terrain::Sea),
    ("nwy", "stp", Terrain::Land),
    ("nwy", "stp(nc)", Terrain::Sea),
    ("tus", "tys", Terrain::Sea),
];

/// The indexes of the bits that are set, from the lowest.
pub fn members(set: impl Into<u128>) -> impl Iterator<Item = usize> + Clone {
    let mut rest = set.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lowest)
    })
}

/// The standard map with all its borders, for the adjudicator of the crate `diplomacy`.
pub fn standard_map() -> &'static Map {
    static MAP: LazyLock<Map> = LazyLock::new(|| {
        const SOUND: &str = "the standard map is consistent";
        let given = diplomacy::geo::standard_map();
        let mut provinces = ProvinceRegistry::default();
        for province in given.provinces() {
            provinces.register(province.clone()).expect(SOUND);
        }
        let mut regions = provinces.finish();
        for region in given.regions() {
            let province = region.province().short_name();
            regions.register(&province, region.coast(), region.terrain()).expect(SOUND);
        }
        let mut borders = regions.finish();
        for region in given.regions().map(RegionKey::from) {
            for border in given.borders_containing(&region) {
                let (a, b) = (border.sides().0.short_name(), border.sides().1.short_name());
                let is_mended =
                    MENDED_BORDERS.iter().any(|mended| (mended.0, mended.1) == (&a, &b));
                if *border.sides().0 == region && !is_mended {
                    borders.register(&a, &b, border.terrain()).expect(SOUND);
                }
            }
        }
        for (a, b, terrain) in MENDED_BORDERS {
            borders.register(a, b, terrain).expect(SOUND);
        }
        borders.finish()
    });
    &MAP
}

struct Tables {
    /// The province of each coast.
    coasts: [Province; COASTS.len()],
    /// For each arm and region, the regions to which it can move, and their provinces.
    moves: [[(u128, Provinces); REGIONS]; 2],
    centres: Provinces,
    homes: [Provinces; POWERS.len()],
    seas: Provinces,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let index = |name: &str| PROVINCES.iter().position(|names| names.0.eq_ignore_ascii_case(name));
    let coasts = COASTS.map(|(name, _)| Province(index(name).expect("a province") as u8));
    let mut tables =
        Tables { coasts, moves: [[(0, 0); REGIONS]; 2], centres: 0, homes: [0; 7], seas: 0 };
    let keys: Vec<RegionKey> = Region::all().map(Region::key).collect();
    let map = standard_map();
    for (from, key) in keys.iter().enumerate() {
        for border in map.borders_containing(key) {
            let other = border.dest_from(key).expect("a border has two sides");
            let to = keys.iter().position(|key| key == other).expect("a region");
            let province = index(&other.province().short_name()).expect("a province");
            for (arm, closed) in [(Arm::Army, Terrain::Sea), (Arm::Fleet, Terrain::Land)] {
                if border.terrain() != closed {
                    let (regions, provinces) = &mut tables.moves[arm as usize][from];
                    (*regions, *provinces) = (*regions | 1 << to, *provinces | 1 << province);
                }
            }
        }
    }
    for province in map.provinces() {
        // Switzerland is no province of ours, since nothing can enter it.
        let Some(index) = index(&province.short_name) else { continue };
        let is_sea = tables.moves[Arm::Army as usize][index].0 == 0;
        tables.seas |= u128::from(is_sea) << index;
        tables.centres |= u128::from(province.is_supply_center()) << index;
        if let SupplyCenter::Home(nation) = &province.supply_center {
            let is_his = |name: &str| name[..3].eq_ignore_ascii_case(&nation.short_name());
            tables.homes[POWERS.iter().position(|names| is_his(names.0)).expect("a power")] |=
                1 << index;
        }
    }
    tables
});

/// One of the seven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Power(u8);

impl Power {
    /// In the order of the alphabet.
    pub fn all() -> impl Iterator<Item = Power> + Clone {
        (0..POWERS.len() as u8).map(Power)
    }

    /// Its place in [`Power::all`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Such as `France`.
    pub fn name(self) -> &'static str {
        POWERS[self.index()].0
    }

    /// The centres in which it builds.
    pub fn homes(self) -> Provinces {
        TABLES.homes[self.index()]
    }
}

impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

/// A space of the board, which holds one unit. It prints as its abbreviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Province(u8);

impl Province {
    /// How many there are.
    pub const COUNT: usize = PROVINCES.len();

    /// In the order of their abbreviations.
    pub fn all() -> impl Iterator<Item = Province> + Clone {
        (0..Province::COUNT as u8).map(Province)
    }

    /// Those of a set.
    pub fn each(set: Provinces) -> impl Iterator<Item = Province> + Clone {
        members(set).map(|index| Province(index as u8))
    }

    /// The supply centres.
    pub fn centres() -> Provinces {
        TABLES.centres
    }

    /// The provinces that no army can enter.
    pub fn seas() -> Provinces {
        TABLES.seas
    }

    /// Its place in [`Province::all`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The set of it alone.
    pub fn bit(self) -> Provinces {
        1 << self.0
    }

    /// Whether the set has it.
    pub fn is_in(self, set: Provinces) -> bool {
        set & self.bit() != 0
    }

    /// Such as `Marseilles`.
    pub fn name(self) -> &'static str {
        PROVINCES[self.index()].1
    }

    /// The province as a region, on no particular coast.
    pub fn whole(self) -> Region {
        Region(self.0)
    }

    /// Its coasts, if it has two.
    pub fn coasts(self) -> impl Iterator<Item = Region> + Clone {
        Region::all().skip(Province::COUNT).filter(move |coast| coast.province() == self)
    }

    /// Every unit that can stand in it.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let regions = [self.whole()].into_iter().chain(self.coasts());
        let pieces = regions.flat_map(|at| [Arm::Army, Arm::Fleet].map(|arm| Piece { arm, at }));
        pieces.filter(|piece| piece.can_stand())
    }

    /// The provinces that touch it.
    pub fn neighbours(self) -> Provinces {
        self.pieces().fold(0, |all, piece| all | piece.reach())
    }
}

impl fmt::Display for Province {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        PROVINCES[self.index()].0.fmt(f)
    }
}

/// A province, or one of its two coasts. It prints as `Mar` or `Spa/sc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u8);

impl Region {
    /// The provinces, and then the coasts.
    pub fn all() -> impl Iterator<Item = Region> + Clone {
        (0..REGIONS as u8).map(Region)
    }

    /// Where it lies.
    pub fn province(self) -> Province {
        let coast = usize::from(self.0).checked_sub(Province::COUNT);
        coast.map_or(Province(self.0), |coast| TABLES.coasts[coast])
    }

    /// Such as `sc`, if it is a coast.
    pub fn coast(self) -> Option<&'static str> {
        usize::from(self.0).checked_sub(Province::COUNT).map(|coast| COASTS[coast].1)
    }

    /// Its name in the crate `diplomacy`.
    pub fn key(self) -> RegionKey {
        let name = match usize::from(self.0).checked_sub(Province::COUNT) {
            Some(coast) => format!("{}({})", COASTS[coast].0, COASTS[coast].1),
            None => PROVINCES[usize::from(self.0)].0.into(),
        };
        name.to_lowercase().parse().expect("a region's name")
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.province())?;
        self.coast().map_or(Ok(()), |coast| write!(f, "/{coast}"))
    }
}

/// A kind of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Arm {
    /// `A`.
    Army,
    /// `F`.
    Fleet,
}

/// An army or a fleet in its place, whoever owns it. It prints as `F Spa/sc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// Its kind.
    pub arm: Arm,
    /// Its place.
    pub at: Region,
}

impl Piece {
    fn table(self) -> (u128, Provinces) {
        TABLES.moves[self.arm as usize][usize::from(self.at.0)]
    }

    /// Where it stands.
    pub fn province(self) -> Province {
        self.at.province()
    }

    /// Whether such a unit can be there.
    pub fn can_stand(self) -> bool {
        self.reach() != 0
    }

    /// The provinces to which it can move without a convoy, and so into which it can give support.
    pub fn reach(self) -> Provinces {
        self.table().1
    }

    /// The same unit after each move that it can make without a convoy.
    pub fn moves(self) -> impl Iterator<Item = Piece> + Clone {
        members(self.table().0).map(move |to| Piece { at: Region(to as u8), ..self })
    }

    /// The provinces in which it can be after one season, or after two.
    pub fn range(self, seasons: usize) -> Provinces {
        let near = self.province().bit() | self.reach();
        if seasons < 2 { near } else { self.moves().fold(near, |all, next| all | next.reach()) }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.arm == Arm::Army { 'A' } else { 'F' }, self.at)
    }
}
