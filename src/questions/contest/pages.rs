//! The names of the files that a contest has beside its tables.

use unicode_normalization::UnicodeNormalization;

use crate::chart::pictures::{PAGE_ENDING, PAGE_PREFIX};

/// A JSON object with the end of what each entry printed in its practice game.
pub(crate) const PRINTED: &str = "printed.json";

/// A name in lower-case ASCII letters, digits and hyphens, which every file system and mail program keeps apart.
fn slug(entry: &str) -> String {
    let letters: String =
        entry.nfkd().filter(char::is_ascii).map(|c| c.to_ascii_lowercase()).take(60).collect();
    let words = letters.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// The page of each of a contest's `entries`.
pub(crate) fn page_names(entries: &[String]) -> Vec<String> {
    let slugs: Vec<String> = entries.iter().map(|entry| slug(entry)).collect();
    let name = |(entry, slug): (&String, &String)| {
        if !slug.is_empty() && slugs.iter().filter(|other| *other == slug).count() == 1 {
            return format!("{PAGE_PREFIX}{slug}{PAGE_ENDING}");
        }
        // No slug has an underscore.
        format!("{PAGE_PREFIX}{slug}_{}{PAGE_ENDING}", &blake3::hash(entry.as_bytes()).to_hex()[..10])
    };
    entries.iter().zip(&slugs).map(name).collect()
}
