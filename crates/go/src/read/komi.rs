//! Komi and results, in the units in which servers and collections write them.

use dashu_ratio::RBig;
use zermelo_core::quoted;
use zermelo_core::text::read_number;

/// Reads a komi such as `6.5`, `6,5` or `-3`.
pub fn komi(text: &str) -> Result<RBig, String> {
    const MAX_DIGITS: usize = 9;
    read_number(&text.replace(',', "."), MAX_DIGITS)
        .map_err(|_| format!("the komi must be a number such as 6.5, not {}", quoted(text)))
}

/// What a record says of where it comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The Fox server writes its komi in hundredths.
    pub is_fox: bool,
    /// Chinese rules count in stones, of two points each.
    pub is_chinese: bool,
}

/// A record's komi.
pub struct Komi {
    pub points: RBig,
    /// Whether it was written in stones.
    pub was_in_stones: bool,
}

impl Komi {
    /// Whether only those who count by area use it: one in stones, China's 7½ or Ing's 8.
    pub fn is_for_area(&self) -> bool {
        self.was_in_stones || [15, 16].map(RBig::from).contains(&(&self.points * RBig::from(2)))
    }
}

/// Whether a number ends in ¼ or ¾, as a count of stones does and a count of points doesn't.
fn has_quarter(number: &RBig) -> bool {
    *number.denominator() == 4u8.into()
}

impl Origin {
    /// Reads the value of `KM`.
    pub fn komi(self, text: &str) -> Result<Komi, String> {
        let written = komi(text)?;
        // A Fox record that another program has saved keeps its komi, and no komi is 200 points.
        let least = RBig::from(if self.is_fox { 25 } else { 200 });
        let is_hundredths =
            (written >= least || written <= -least) && (&written / RBig::from(25)).is_int();
        let number = if is_hundredths { written / RBig::from(100) } else { written };
        // The komi of an even game is from 5 to 8 points.
        let is_half_of_usual = (RBig::from(5)..=RBig::from(8)).contains(&(&number * RBig::from(2)));
        let is_small = (RBig::from(-4)..=RBig::from(4)).contains(&number);
        let was_in_stones = is_half_of_usual && (is_hundredths || has_quarter(&number))
            || is_small && self.is_chinese && has_quarter(&number);
        Ok(Komi {
            points: if was_in_stones { number * RBig::from(2) } else { number },
            was_in_stones,
        })
    }

    /// The value of `RE`, with its margin in points.
    pub fn result(self, text: &str, komi: Option<&Komi>) -> String {
        let stones = komi.filter(|komi| komi.was_in_stones);
        // Under a whole komi, a margin in stones has no quarter to be known by.
        let is_in_stones = |margin: &RBig| match has_quarter(margin) {
            true => self.is_chinese || stones.is_some(),
            false => stones.is_some_and(|komi| komi.points.is_int()),
        };
        let parts = text.split_once('+');
        match parts.and_then(|(winner, margin)| Some((winner, self::komi(margin).ok()?))) {
            Some((winner, margin)) if is_in_stones(&margin) => {
                format!("{winner}+{}", (margin * RBig::from(2)).to_f64().value())
            }
            _ => text.to_owned(),
        }
    }
}

/// Reads a komi in Japanese words, as the Nihon Ki-in's records give it: `込6目半` is 6½.
pub fn japanese_komi(text: &str) -> Option<RBig> {
    const DIGITS: [&str; 3] = ["0123456789", "０１２３４５６７８９", "〇一二三四五六七八九"];
    let plain = |letter: char| {
        let digit = DIGITS.iter().find_map(|digits| digits.chars().position(|it| it == letter));
        digit.and_then(|digit| char::from_digit(digit as u32, 10)).unwrap_or(letter)
    };
    let text: String = text.chars().filter(|letter| !letter.is_whitespace()).map(plain).collect();
    let words = ["黒", "先番", "互先", "込", "コミ", "み"];
    let text = words.iter().fold(&*text, |text, word| text.trim_start_matches(word));
    let text = text.trim_end_matches("コミ出し").trim_end_matches("出し");
    let (text, halves) = match text.strip_suffix('半').or_else(|| text.strip_suffix("半目")) {
        Some(whole) => (whole, 1),
        None => (text, 0),
    };
    let whole = match text.trim_end_matches('目') {
        "なし" | "無し" | "無" => RBig::ZERO,
        "" if halves == 1 => RBig::ZERO,
        number => komi(number).ok()?,
    };
    Some(whole + RBig::from(halves) / RBig::from(2))
}
