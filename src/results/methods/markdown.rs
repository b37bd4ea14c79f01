//! Writing Markdown in which users' text stays text.

use std::fmt::Display;

use crate::text::printable;

/// Escapes `text` so that no reader of Markdown takes it for markup, a link or a tag.
pub(crate) fn plain(text: &str) -> String {
    let (text, mut escaped) = (printable(text).replace('\n', " "), String::new());
    for (place, c) in text.char_indices() {
        let before = &text.as_bytes()[..place];
        let ends_www = || before.len() >= 3 && before[before.len() - 3..].eq_ignore_ascii_case(b"www");
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '|' => escaped += "&#124;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '}' | '#' | '~' | '^' | '$' | '@' => {
                escaped.extend(['\\', c])
            }
            '(' if before.ends_with(b"]") => escaped += "\\(",
            ':' if text[place..].starts_with(":/") => escaped += "\\:",
            '.' if ends_www() => escaped += "\\.",
            c => escaped.push(c),
        }
    }
    escaped
}

/// Formats a name, a key or a value. It is set as code, unless it could then be taken for markup.
pub(crate) fn name(text: &str) -> String {
    let is_risky = text.contains(['`', '<', '>', '&', '|', '\\', '*', '\n']) || text.contains("](");
    match is_risky || text.is_empty() || text.trim() != text {
        true => format!("“{}”", plain(text)),
        false => format!("`{}`", printable(text)),
    }
}

/// Sections of paragraphs and tables. A heading with nothing under it is left out.
#[derive(Default)]
pub(crate) struct Page {
    text: String,
    /// The headings that wait for something to stand under them.
    headings: Vec<(usize, &'static str)>,
    paragraph: Vec<String>,
}

impl Page {
    pub fn heading(&mut self, level: usize, title: &'static str) -> &mut Page {
        self.end_paragraph();
        self.headings.retain(|(above, _)| *above < level);
        self.headings.push((level, title));
        self
    }

    /// Adds to the paragraph under way. The first letter becomes a capital.
    pub fn say(&mut self, sentence: impl Display) {
        let mut sentence = sentence.to_string();
        sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        self.paragraph.push(sentence);
    }

    pub fn end_paragraph(&mut self) {
        if !self.paragraph.is_empty() {
            let paragraph = std::mem::take(&mut self.paragraph).join(" ");
            self.block(&paragraph);
        }
    }

    fn block(&mut self, block: &str) {
        for (level, title) in self.headings.drain(..) {
            self.text += &format!("{} {title}\n\n", "#".repeat(level));
        }
        self.text += block;
        self.text += "\n\n";
    }

    pub fn table<const N: usize>(&mut self, header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
        self.end_paragraph();
        let lines = [header.map(String::from), ["---"; N].map(String::from)].into_iter().chain(rows);
        self.block(&lines.map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n"));
    }

    /// Adds another page under a `title` of level 2, in place of its own.
    pub fn nest(&mut self, title: &str, other: &str) {
        self.end_paragraph();
        self.block(&format!("## {title}"));
        let demote = |line: &str| if line.starts_with('#') { format!("#{line}") } else { line.into() };
        let lines = other.lines().skip(2).map(demote);
        self.block(&lines.collect::<Vec<String>>().join("\n"));
    }

    pub fn finish(mut self) -> String {
        self.end_paragraph();
        self.text.trim_end().to_owned() + "\n"
    }
}
