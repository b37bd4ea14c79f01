//! Showing users' text safely, and counts as rockbluff writes them.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

/// Reads a file of at most `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_limited(std::fs::File::open(path).map_err(|cause| Error::reading(path, cause))?, path, limit)
}

/// Reads at most `limit` bytes from an open `file`. Errors name its `path`.
pub(crate) fn read_limited(file: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| Error::reading(path, cause))?;
    if bytes.len() as u64 > limit {
        let cause = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(Error::reading(path, cause));
    }
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with a byte order mark, and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        None => Ok(text),
        Some(offset) => {
            let line = text[..offset].matches('\n').count() as u64 + 1;
            Err(Error::in_line(path, line, "this is not UTF-8 text; save the file as UTF-8"))
        }
    }
}

/// An error at this byte `offset` in the `text` of `file`. It quotes the line.
pub(crate) fn error_at(file: &str, text: &str, offset: usize, cause: impl std::fmt::Display) -> Error {
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let quoted = excerpt(text.lines().nth(line).unwrap_or("").trim());
    Error::in_line(file, line as u64 + 1, format!("{cause}\n  | {quoted}"))
}

/// The form in which keys, words and names are compared.
pub(crate) fn fold(text: &str) -> String {
    composed(text.trim()).to_lowercase()
}

/// The number that a swept key's cell stands for, where the cell may be a percentage.
pub(crate) fn swept_number(cell: &str) -> Option<f64> {
    percentage(cell).or(cell.parse().ok()).filter(|number| number.is_finite())
}

/// The number in a text like `25%` or `12,5 %`.
pub(crate) fn percentage(text: &str) -> Option<f64> {
    let digits = text.trim().strip_suffix('%')?.trim().replacen(',', ".", 1);
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

/// One spelling for letters that Unicode has several for, such as accented and full-width ones.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfkc().collect() }
}

/// Escapes control characters other than line feeds, so that text cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() && c != '\n') || reorders_text {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of a text, on one printable line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let start: String = text.chars().take(LONGEST).collect();
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    printable(&start).replace('\n', "\\n") + ellipsis
}

/// Keys with their values, as in `case = calm, rules.noise = 0.1`.
pub(crate) fn assignments<S: AsRef<str>>(pairs: impl IntoIterator<Item = (S, S)>) -> String {
    let assignment =
        |(key, value): (S, S)| format!("{} = {}", excerpt(key.as_ref()), excerpt(value.as_ref()));
    pairs.into_iter().map(assignment).collect::<Vec<_>>().join(", ")
}

/// Advice for a word that is none of the `choices`: the nearest one, or else the list.
pub(crate) fn advice<S: AsRef<str>>(typed: &str, choices: impl IntoIterator<Item = S>) -> String {
    let choices: Vec<String> = choices.into_iter().map(|c| excerpt(c.as_ref())).collect();
    let typed = fold(&excerpt(typed));
    let nearest = choices
        .iter()
        .map(|choice| (strsim::damerau_levenshtein(&typed, &fold(choice)), choice))
        .min()
        .filter(|(distance, _)| *distance <= typed.chars().count().div_ceil(3));
    match nearest {
        Some((_, choice)) => format!("did you mean `{choice}`?"),
        None if choices.len() > 40 => format!("expected one of {}, …", choices[..40].join(", ")),
        None => format!("expected one of {}", choices.join(", ")),
    }
}

/// Whether a spreadsheet would take `text`, less any leading apostrophes, for a formula.
pub(crate) fn looks_like_formula(text: &str) -> bool {
    matches!(text.bytes().find(|&byte| byte != b'\''), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
        && text.parse::<f64>().is_err()
}

/// The text of a cell in a result table, without the apostrophe that keeps it from being a formula.
pub(crate) fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|_| looks_like_formula(cell)).unwrap_or(cell)
}

/// A count with its thousands set apart, as in `1,250,000`.
pub fn grouped(count: impl Into<u64>) -> String {
    indicatif::HumanCount(count.into()).to_string()
}

/// A count and its noun, as in `1 point` or `1,250 points`.
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A fraction as in `12.5%`.
pub fn percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}

/// A mean count: whole from 100 on or if it rounds to that, and otherwise to one decimal, as in `1.5`.
pub fn mean_count(mean: f64) -> String {
    let tenths = (10.0 * mean).round();
    match mean >= 100.0 || tenths % 10.0 == 0.0 {
        _ if tenths == 0.0 && mean > 0.0 => significant(mean, 1),
        true => grouped(mean.round() as u64),
        false => format!("{mean:.1}"),
    }
}

/// A number with all its digits, and with an exponent in place of a long row of zeros.
pub(crate) fn number(value: f64) -> String {
    if value == 0.0 || (1e-6..1e15).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// A number rounded to so many significant `digits`, as in `0.0579`.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    number(format!("{value:.*e}", digits - 1).parse().unwrap_or(value))
}

/// A list as in `a, b and c`, where `and` is the `conjunction`.
pub(crate) fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [first @ .., last] if !first.is_empty() => format!("{} {conjunction} {last}", first.join(", ")),
        few => few.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_names_a_near_word_or_lists_all() {
        assert_eq!(advice("angle", ["angel", "wash"]), "did you mean `angel`?");
        assert_eq!(advice("zzz", ["angel", "wash"]), "expected one of angel, wash");
    }

    #[test]
    fn numbers_are_short() {
        assert_eq!(
            [0.057_903, 1234.5, 1e-30].map(|value| significant(value, 3)),
            ["0.0579", "1230", "1e-30"]
        );
        assert_eq!([0.0, 0.004, 1.0, 1.46, 1234.5].map(mean_count), ["0", "0.004", "1", "1.5", "1,235"]);
    }

    #[test]
    fn excerpts_are_short_and_cannot_drive_a_terminal() {
        assert_eq!(excerpt("a\x1b[2J\nb"), "a\\u{1b}[2J\\nb");
        assert_eq!(excerpt(&"é".repeat(500)), "é".repeat(100) + "…");
    }

    #[test]
    fn text_in_another_encoding_is_refused_with_its_line() {
        let error = decode(b"a\r\ncaf\xe9", Path::new("x.toml")).unwrap_err();
        assert!(error.to_string().starts_with("x.toml:2: this is not UTF-8"), "{error}");
    }
}
