//! Finds a file's encoding. It matters to the syntax too: in Shift JIS, GBK and Big5 the second
//! byte of a character can look like `]` or `\`.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GB18030, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252,
};

pub fn decode(bytes: &[u8]) -> String {
    let wide = match bytes {
        [1..=0xff, 0, ..] => Some(UTF_16LE),
        [0, 1..=0xff, ..] => Some(UTF_16BE),
        _ => None,
    };
    if let Some(encoding) = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(wide) {
        return encoding.decode(bytes).0.into_owned();
    }
    let strictly = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes)
    };
    // Files are often converted to UTF-8 with their old `CA` left in, and other encodings are
    // almost never valid UTF-8.
    if let Some(text) = strictly(UTF_8) {
        return text.into_owned();
    }
    if let Some(encoding) = declared(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    // Asian text has runs of high bytes, where Latin-1, the standard's default, has single ones.
    // A wrong guess among the Asian encodings garbles only comments and names.
    let has_runs = bytes.windows(3).any(|run| run.iter().all(|&byte| byte >= 0x80))
        || bytes.iter().any(|byte| (0x81..0x91).contains(byte));
    let has_kana = |text: &str| text.contains(|letter| ('\u{3041}'..='\u{30ff}').contains(&letter));
    let guess = has_runs.then(|| {
        let japanese = strictly(SHIFT_JIS).filter(|text| has_kana(text));
        japanese.or_else(|| [GB18030, SHIFT_JIS, BIG5, EUC_KR].into_iter().find_map(strictly))
    });
    guess.flatten().unwrap_or_else(|| WINDOWS_1252.decode(bytes).0).into_owned()
}

/// The encoding that the `CA` property names.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label_no_replacement(label).filter(|encoding| encoding.is_ascii_compatible())
}
