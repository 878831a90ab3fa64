//! Reads powers, provinces and units as players type them. An error is a cause without a place.

use zermelo_core::quoted;
use zermelo_core::text::{nearest, slip_for};

use super::map::{Arm, Piece, Power, Province, Region};
use super::names::{POWERS, PROVINCES};

/// The most words in a province's name, counting a hyphen as one.
const MAX_NAME_WORDS: usize = 4;

fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Power {
    /// Reads a name, an adjective, or the beginning of either.
    pub fn read(text: &str) -> Result<Power, String> {
        let typed = letters(text);
        let fits = |power: &Power| {
            let (name, adjective) = POWERS[power.index()];
            let other = if name == "Austria" { "austriahungary" } else { "" };
            [name, adjective, other].iter().any(|name| letters(name).starts_with(&typed))
        };
        Power::all().find(fits).filter(|_| !typed.is_empty()).ok_or_else(|| {
            let names = Power::all().map(Power::name);
            let hint = nearest(text, names.clone()).map_or_else(
                || format!("the powers are {}", names.collect::<Vec<_>>().join(", ")),
                |meant| meant.to_string(),
            );
            format!("{} is not a power; {hint}", quoted(text))
        })
    }
}

/// The provinces that `typed` may stand for: one whose abbreviation or name it is, or else all whose
/// names begin so.
fn provinces_called(typed: &str) -> Vec<Province> {
    let matching = |fits: &dyn Fn(&str) -> bool| -> Vec<Province> {
        let is_called = |province: &Province| {
            let (short, name, others) = PROVINCES[province.index()];
            [short, name].iter().chain(others).any(|name| fits(&letters(name)))
        };
        Province::all().filter(is_called).collect()
    };
    let exact = matching(&|name| name == typed);
    if exact.is_empty() && typed.len() >= 3 {
        matching(&|name| name.starts_with(typed))
    } else {
        exact
    }
}

/// `a, b or c`.
pub fn either(choices: impl IntoIterator<Item = impl ToString>) -> String {
    listed(choices, "or")
}

/// A list in words, with `joint` before its last item.
pub fn listed(choices: impl IntoIterator<Item = impl ToString>, joint: &str) -> String {
    let mut choices: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} {joint} {last}", choices.join(", ")) }
}

/// A unit as it was written, which may leave out its kind or its coast.
#[derive(Clone, Copy, Debug)]
pub struct NamedUnit {
    /// Its kind, if that was written.
    pub arm: Option<Arm>,
    /// Its place.
    pub at: Region,
}

impl NamedUnit {
    /// Reads a text that is one unit and no more.
    pub fn read(text: &str) -> Result<NamedUnit, String> {
        let mut words = Words::of(text);
        let unit = words.unit()?;
        words.end().map(|()| unit)
    }

    /// Whether it may mean that piece.
    pub fn fits(self, piece: Piece) -> bool {
        self.arm.is_none_or(|arm| arm == piece.arm)
            && [piece.at, piece.province().whole()].contains(&self.at)
    }

    /// Every piece that it may mean.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        self.at.province().pieces().filter(move |piece| self.fits(*piece))
    }

    /// The one piece that it means.
    pub fn piece(self) -> Result<Piece, String> {
        let (province, pieces) = (self.at.province(), self.pieces().collect::<Vec<_>>());
        let name = province.name();
        let flaw = match (&pieces[..], self.arm) {
            ([piece], _) => return Ok(*piece),
            ([], Some(Arm::Fleet)) => format!("a fleet can't stand in {name}, which is inland"),
            ([], _) if self.at.coast().is_some() => {
                format!("an army in {name} is on neither coast")
            }
            ([], _) => format!("an army can't stand in the {name}, which is a sea"),
            (_, Some(_)) => format!("a fleet in {name} must name its coast"),
            (_, None) => format!("the unit in {name} may be an army or a fleet"),
        };
        let mut meant = if pieces.is_empty() { province.pieces().collect() } else { pieces };
        if self.at.coast().is_some() {
            meant.retain(|piece| piece.arm == Arm::Army || piece.at == self.at);
        } else if name == "Tyrolia" {
            let seas = provinces_called("tys");
            meant.extend(seas.into_iter().flat_map(Province::pieces));
        }
        Err(format!("{flaw}; did you mean {}?", either(meant)))
    }
}

/// The words of a unit or an order. Any dash or arrow is the word `-`; other marks only part words.
pub struct Words {
    words: Vec<String>,
    next: usize,
}

impl Words {
    /// Divides a text.
    pub fn of(text: &str) -> Words {
        let spaced = text.replace(['-', '–', '—', '−', '→'], " - ");
        let words = spaced.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        let mut words: Vec<String> = words.filter(|w| !w.is_empty()).map(String::from).collect();
        words.dedup_by(|a, b| a == "-" && b == "-");
        Words { words, next: 0 }
    }

    /// Whether all have been read.
    pub fn is_done(&self) -> bool {
        self.next == self.words.len()
    }

    /// Refuses any that are left.
    pub fn end(&self) -> Result<(), String> {
        if self.is_done() {
            return Ok(());
        }
        Err(format!("{} is left over; take it out", quoted(&self.words[self.next..].join(" "))))
    }

    /// Reads the next word if it is one of these.
    pub fn take(&mut self, choices: &[&str]) -> bool {
        let is_choice = |word: &String| choices.iter().any(|c| c.eq_ignore_ascii_case(word));
        let found = self.words.get(self.next).is_some_and(is_choice);
        self.next += usize::from(found);
        found
    }

    /// Reads all the words of `other`, if they come next.
    pub fn take_all(&mut self, other: &Words) -> bool {
        other.words.iter().all(|word| self.take(&[word]))
    }

    /// Reads a power's adjective, if it stands before a unit's kind.
    pub fn nationality(&mut self) -> Option<Power> {
        let [word, arm, ..] = &self.words[self.next..] else { return None };
        let is_arm = ["a", "army", "f", "fleet"].iter().any(|kind| kind.eq_ignore_ascii_case(arm));
        let power = Power::read(word).ok().filter(|_| is_arm && word.len() > 1)?;
        self.next += 1;
        Some(power)
    }

    /// Reads a unit, with or without its kind.
    pub fn unit(&mut self) -> Result<NamedUnit, String> {
        let arm = if self.take(&["a", "army"]) {
            Some(Arm::Army)
        } else {
            self.take(&["f", "fleet"]).then_some(Arm::Fleet)
        };
        self.take(&["in"]);
        Ok(NamedUnit { arm, at: self.region()? })
    }

    /// Reads a province and any coast of it.
    pub fn region(&mut self) -> Result<Region, String> {
        self.take(&["the"]);
        let province = self.province()?;
        let start = self.next;
        self.take(&["-"]);
        let sides = [("nc", "north"), ("sc", "south"), ("ec", "east"), ("wc", "west")];
        for (short, side) in sides {
            let before = self.next;
            if self.take(&[short]) || self.take(&[side]) && self.take(&["coast"]) {
                return province.coasts().find(|c| c.coast() == Some(short)).ok_or_else(|| {
                    let coasts = province.coasts().map(|coast| coast.to_string());
                    let meant = Some(either(coasts)).filter(|coasts| !coasts.is_empty());
                    let meant = meant.unwrap_or_else(|| province.to_string());
                    format!(
                        "{} has no {side} coast to name; did you mean {meant}?",
                        province.name()
                    )
                });
            }
            self.next = before;
        }
        self.next = start;
        Ok(province.whole())
    }

    /// Reads the longest name that fits.
    fn province(&mut self) -> Result<Province, String> {
        let rest = &self.words[self.next..];
        for length in (1..=rest.len().min(MAX_NAME_WORDS)).rev() {
            // A last word of one letter is an order, as in `Mar S`, and no part of the name.
            if rest[length - 1].len() == 1 && !rest[length - 1].eq_ignore_ascii_case("p") {
                continue;
            }
            let typed = &rest[..length];
            match provinces_called(&letters(&typed.concat()))[..] {
                [] => {}
                [province] => {
                    self.next += length;
                    return Ok(province);
                }
                ref several => {
                    let names = several.iter().map(|one| format!("{one} ({})", one.name()));
                    let typed = quoted(&typed.join(" "));
                    return Err(format!("{typed} is ambiguous; did you mean {}?", either(names)));
                }
            }
        }
        let words: Vec<&str> = rest.iter().map(String::as_str).take_while(|w| *w != "-").collect();
        let Some(first) = words.first() else { return Err("a province is missing".into()) };
        let names = || PROVINCES.iter().flat_map(|(short, name, _)| [*short, *name]);
        let typed = words.join(" ");
        let (typed, meant) = match slip_for(&typed, names()) {
            None => (*first, nearest(first, names())),
            meant => (typed.as_str(), meant),
        };
        let hint = meant
            .map_or("write a name such as Marseilles or Mar".into(), |meant| meant.to_string());
        Err(format!("{} is not a province of the standard map; {hint}", quoted(typed)))
    }
}
