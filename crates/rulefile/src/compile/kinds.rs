//! The kinds of piece that `[[piece]]` lists, and the words by which rules name them.

use zermelo_core::quoted;

use super::{Scope, counts};
use crate::board::tidy;
use crate::mask::members;
use crate::phrases::{ALL_KINDS, Contents, Kinds, MAX_KINDS, NEUTRAL, OWN};
use crate::read::{Field, Read, Section};
use crate::rules::{Captives, Kind};

/// Each pair of traits doubles the kinds.
const MAX_TRAITS: usize = MAX_KINDS.ilog2() as usize;

impl Kind {
    fn new(name: String, letters: [char; 2], is_neutral: bool, number: usize) -> Kind {
        Kind {
            name,
            letters,
            unpromoted: number as u8,
            is_neutral,
            traits: Vec::new(),
            covers: 0,
            entry: 0,
        }
    }

    pub(super) fn stone() -> Kind {
        Kind::new("stone".into(), ['X', 'O'], false, 0)
    }
}

/// Adds the kinds of one `[[piece]]`, which is the file's `entry`.
pub fn add(table: &Section, entry: usize, kinds: &mut Vec<Kind>) -> Read<()> {
    let new = match table.get("traits") {
        Some(field) => with_traits(table, field, kinds)?,
        None => vec![single(table, kinds)?],
    };
    for kind in new {
        let is_alike = |other: &&Kind| other.letters.iter().any(|it| kind.letters.contains(it));
        if kinds.len() == MAX_KINDS {
            return Err(table.fail(format_args!("the kinds are too many; keep to {MAX_KINDS}")));
        } else if let Some(other) = kinds.iter().find(is_alike) {
            return Err(table.fail(format_args!(
                "the {} and the {} have the same letter; set another, as in letter = \"N\"",
                kind.name, other.name
            )));
        }
        kinds.push(Kind { entry, ..kind });
    }
    Ok(())
}

fn check_name(table: &Section, name: &str, earlier: &[Kind]) -> Read<()> {
    let is_used = |kind: &Kind| kind.name == name || kind.traits.iter().any(|word| word == name);
    if name.is_empty() || !name.chars().all(char::is_alphabetic) {
        Err(table.fail(format_args!("{} can't name a piece; write one word", quoted(name))))
    } else if counts::WORDS.contains(&name) || earlier.iter().any(is_used) {
        Err(table.fail(format_args!("the name {name} is in use; choose another")))
    } else {
        Ok(())
    }
}

fn single(table: &Section, earlier: &[Kind]) -> Read<Kind> {
    let is_neutral = table.flag("neutral", false)?;
    let is_first = earlier.iter().all(|kind| kind.is_neutral != is_neutral);
    let name = match table.get("name") {
        None if is_first => (if is_neutral { "block" } else { "stone" }).into(),
        _ => table.require("name", "\"king\"")?.word()?,
    };
    check_name(table, &name, earlier)?;
    let letter = match table.read("letter", |field| field.word())? {
        Some(letter) => letter,
        None if is_first && !is_neutral => "x".into(),
        None if is_neutral && table.get("name").is_none() => "#".into(),
        None => name.chars().take(1).collect(),
    };
    let letters = match *letter.as_bytes() {
        [letter @ (b'a'..=b'z' | b'#')] if is_neutral => {
            [char::from(letter.to_ascii_uppercase()); 2]
        }
        [b'x' | b'o'] => ['X', 'O'],
        [letter @ b'a'..=b'z'] => [letter.to_ascii_uppercase(), letter].map(char::from),
        _ => {
            return Err(table.fail(format_args!("the {name} needs one letter; add letter = \"K\"")));
        }
    };
    Ok(Kind::new(name, letters, is_neutral, earlier.len()))
}

/// A neutral kind for each choice of one trait from every pair, lettered from A.
fn with_traits(table: &Section, field: Field, earlier: &[Kind]) -> Read<Vec<Kind>> {
    if let Some(key) = ["name", "letter", "start"].iter().find_map(|key| table.get(key)) {
        return Err(
            key.fail("pieces with traits are named by them, and start in reserve; leave this out")
        );
    } else if !table.flag("neutral", true)? {
        return Err(field.fail("only neutral pieces have traits; write neutral = true"));
    } else if field.items().len() > MAX_TRAITS {
        return Err(field.fail(format_args!("they are too many; keep to {MAX_TRAITS} pairs")));
    }
    let pairs = field.each(|item| {
        let words: Vec<String> = item.word()?.split_whitespace().map(String::from).collect();
        <[String; 2]>::try_from(words)
            .map_err(|_| item.fail("a pair is two words, as in \"tall short\""))
    })?;
    pairs.iter().flatten().try_for_each(|word| check_name(table, word, earlier))?;
    if tidy(pairs.concat()).len() < 2 * pairs.len() {
        return Err(field.fail("a word comes twice; give each trait its own"));
    }
    let kind = |number: usize| {
        let traits: Vec<String> =
            (0..).zip(&pairs).map(|(n, pair)| pair[number >> n & 1].clone()).collect();
        let letter = char::from(b'A' + number as u8);
        Kind {
            traits: traits.clone(),
            ..Kind::new(traits.join("-"), [letter; 2], true, earlier.len() + number)
        }
    };
    Ok((0..1 << pairs.len()).map(kind).collect())
}

impl Scope<'_> {
    fn kinds_that(&self, test: impl Fn(&Kind) -> bool) -> Kinds {
        self.kinds.iter().enumerate().filter(|(_, kind)| test(kind)).map(|(n, _)| 1 << n).sum()
    }

    pub(super) fn neutral(&self) -> Kinds {
        self.kinds_that(|kind| kind.is_neutral)
    }

    /// The kinds that have a word as their name or as a trait.
    pub(super) fn kinds_named(&self, word: &str) -> Kinds {
        self.kinds_that(|kind| kind.name == word || kind.traits.iter().any(|it| it == word))
    }

    /// Whose pieces are meant, where a rule names only their kinds.
    pub(super) fn usual_owner(&self, kinds: Kinds) -> Contents {
        let owned = self.kinds_that(|kind| !kind.is_neutral);
        match (kinds & owned != 0, kinds & self.neutral() != 0) {
            (false, true) => NEUTRAL,
            (true, true) if kinds != ALL_KINDS => OWN | NEUTRAL,
            _ => OWN,
        }
    }

    /// The kinds that a word, or a list, names.
    pub(super) fn some_kinds(&self, field: Field) -> Read<Kinds> {
        let words = self.kinds.iter().flat_map(|kind| match kind.traits.is_empty() {
            true => std::slice::from_ref(&kind.name),
            false => &kind.traits,
        });
        let mut choices: Vec<(&str, Kinds)> = Vec::new();
        for word in words {
            let choice = (&**word, self.kinds_named(word));
            choices.extend((!choices.contains(&choice)).then_some(choice));
        }
        let named = field.each(|item| match self.kinds_named(&item.word()?) {
            0 => item.choice(&choices),
            kinds => Ok(kinds),
        })?;
        Ok(named.into_iter().fold(0, |all, some| all | some))
    }

    /// The kinds that a rule's `piece` names.
    pub(super) fn named_kinds(&self, table: &Section) -> Read<Option<Kinds>> {
        table.read("piece", |field| self.some_kinds(field))
    }

    /// A set of kinds, as [`ALL_KINDS`] if it has every one.
    pub(super) fn simplified(&self, kinds: Kinds) -> Kinds {
        if kinds.trailing_ones() as usize >= self.kinds.len() { ALL_KINDS } else { kinds }
    }

    pub(super) fn kind(&self, field: Field) -> Read<u8> {
        field.choice(&self.kinds.iter().map(|kind| &*kind.name).zip(0..).collect::<Vec<_>>())
    }

    /// The kind of a piece that comes from no reserve.
    pub(super) fn new_kind(&self, field: Field) -> Read<u8> {
        let kind = self.kind(field)?;
        if !self.kinds[usize::from(kind)].is_neutral {
            self.may_create(field)?;
        }
        Ok(kind)
    }

    /// Refuses a rule that makes new pieces for the players, if reserves would then have no bound.
    pub(super) fn may_create(&self, field: Field) -> Read<()> {
        match self.captives {
            Captives::Gone => Ok(()),
            _ => Err(field.fail(
                "it makes new pieces, so captives can't go to a reserve; leave out captives",
            )),
        }
    }

    /// The sets of some kinds whose pieces are alike: those that share a trait, or else each kind.
    pub(super) fn likenesses(&self, kinds: Kinds) -> Vec<Kinds> {
        let likenesses = members(kinds).filter_map(|n| Some((n, self.kinds.get(usize::from(n))?)));
        let likenesses = likenesses.flat_map(|(n, kind)| {
            let traits = kind.traits.iter().map(|word| self.kinds_named(word) & kinds);
            traits.chain(kind.traits.is_empty().then_some(1 << n))
        });
        tidy(likenesses.collect())
    }
}
