//! Social norms, which judge an agent by its move and by the standings of both sides.

use std::fmt::{self, Display};

/// A bit for each case in which the verdict is bad. A case is 4 for cheating, plus 2 if the agent is bad, plus 1 if its
/// foe is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Norm(u8);

impl Norm {
    /// The norms that have names. L1 to L8 are Ohtsuki and Iwasa's leading eight.
    pub const NAMED: [(&str, &str); 12] = [
        ("scoring", "GGGGBBBB"),
        ("standing", "GGGGBGBG"),
        ("judging", "GBGBBGBG"),
        ("shunning", "GBGBBBBB"),
        ("L1", "GGGGBGBB"),
        ("L2", "GBGGBGBB"),
        ("L3", "GGGGBGBG"),
        ("L4", "GGGBBGBG"),
        ("L5", "GBGGBGBG"),
        ("L6", "GBGBBGBG"),
        ("L7", "GGGBBGBB"),
        ("L8", "GBGBBGBB"),
    ];
    pub const STANDING: Norm = Norm(0b0101_0000);

    /// Reads a name, or eight letters G and B. Letter case and blanks do not matter.
    pub fn parse(text: &str) -> Option<Norm> {
        let text: String = text.split_whitespace().collect();
        let named = Norm::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        let letters = named.map_or(text.as_str(), |(_, letters)| letters).to_ascii_uppercase();
        (letters.len() == 8 && letters.bytes().all(|letter| b"GB".contains(&letter)))
            .then(|| Norm(letters.bytes().rev().fold(0, |bits, letter| bits << 1 | u8::from(letter == b'B'))))
    }

    pub fn name(self) -> Option<&'static str> {
        Norm::NAMED.iter().find(|(_, letters)| Norm::parse(letters) == Some(self)).map(|(name, _)| *name)
    }

    /// Whether the verdict on this `case` is bad.
    #[inline(always)]
    pub fn condemns(self, case: usize) -> bool {
        self.0 >> case & 1 == 1
    }
}

impl Display for Norm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..8).try_for_each(|case| f.write_str(if self.condemns(case) { "B" } else { "G" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_norm_is_read_by_name_or_by_letters() {
        assert_eq!(Norm::parse("Standing"), Some(Norm::STANDING));
        assert_eq!(Norm::parse("gggg bgbg"), Some(Norm::STANDING));
        for (name, letters) in Norm::NAMED {
            assert_eq!(Norm::parse(name).unwrap().to_string(), letters);
        }
        for wrong in ["", "GGGGBGB", "GGGGBGBGG", "GGGGBGBX", "L9"] {
            assert_eq!(Norm::parse(wrong), None, "{wrong}");
        }
    }
}
