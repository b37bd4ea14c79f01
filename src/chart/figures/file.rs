//! Reading a figure file.

use std::path::{Path, PathBuf};

use super::settings::{PlotSettings, key_of};
use crate::error::Result;
use crate::scenario::tree::{Node, Source, Value};
use crate::text::{decode, excerpt, fold, read_bytes};

const LARGEST_FILE: u64 = 1 << 20;
const MOST_FIGURES: usize = 50;
const MOST_PANELS: usize = 26;
const MOST_COLUMNS: u8 = 6;
const LONGEST_NAME: usize = 100;

/// The flags that hold for a figure as a whole.
const OF_A_FIGURE: [&str; 6] = ["size", "font_size", "dpi", "svg", "pdf", "greyscale"];

pub(super) struct FigureFile {
    pub settings: PlotSettings,
    pub out: Option<PathBuf>,
    /// A file without any is a style for the usual charts.
    pub figures: Vec<FigureLayout>,
}

/// One figure of a figure file.
pub(super) struct FigureLayout {
    pub node: Node,
    pub name: String,
    pub settings: PlotSettings,
    pub columns: Option<usize>,
    pub panels: Vec<PanelLayout>,
}

/// One panel of a figure.
pub(super) struct PanelLayout {
    pub node: Node,
    pub settings: PlotSettings,
    /// The panel's result folder, with the entry that names it.
    pub folder: Option<(PathBuf, Node)>,
    pub letter: String,
    pub title: String,
    pub span: usize,
}

/// Splits a table into its chart options and its entries with these other `keys`.
fn split<'a, const N: usize>(
    table: &'a Node,
    keys: [&str; N],
    misplaced: impl Fn(&str) -> Option<&'static str>,
) -> Result<(PlotSettings, [Option<&'a Node>; N])> {
    let (mut settings, mut found) = (PlotSettings::default(), [None; N]);
    for entry in table.entries_as_written()? {
        let key = key_of(entry);
        let refuse = |key: &str| misplaced(key).map_or(Ok(()), |place| Err(entry.error(place)));
        match keys.iter().position(|own| *own == key || key.strip_suffix('s') == Some(own)) {
            Some(place) if found[place].is_none() => found[place] = Some(entry),
            Some(place) => return Err(entry.error(format!("repeats `{}`", keys[place]))),
            None => refuse(&key).and_then(|()| refuse(settings.read(entry, &keys)?))?,
        }
    }
    Ok((settings, found))
}

fn misplaced_at_the_top(key: &str) -> Option<&'static str> {
    ["title", "letter", "span"]
        .contains(&key)
        .then_some("it belongs to a panel, under [[panel]] or [[figure.panel]]")
}

fn misplaced_in_a_figure(key: &str) -> Option<&'static str> {
    let is_of_the_file = ["out", "figure", "gif"].contains(&key);
    is_of_the_file
        .then_some("it belongs at the top of the file, above the first table")
        .or(misplaced_at_the_top(key))
}

fn misplaced_in_a_panel(key: &str) -> Option<&'static str> {
    let is_of_a_figure = OF_A_FIGURE.contains(&key) || ["name", "columns", "panel"].contains(&key);
    is_of_a_figure
        .then_some("it holds for a whole figure, so it belongs above the first panel")
        .or(misplaced_in_a_figure(key))
}

/// The tables of a list of at most `most`, or else the one table.
fn tables<'a>(node: &'a Node, most: usize, what: &str) -> Result<&'a [Node]> {
    match node.items() {
        [] => Err(node.error("is empty")),
        items if items.len() > most => Err(items[most].error(format!("{what} at most {most}"))),
        items if items.iter().all(|item| matches!(*item.value, Value::Table(_))) => Ok(items),
        _ => Err(node.expected(format!("tables that each begin with [[{}]]", excerpt(&node.label.key)))),
    }
}

/// The entries that a panel inherits from the top of the file or from its figure.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    /// The folder of the figure file.
    home: &'a Path,
    folder: Option<&'a Node>,
    columns: Option<&'a Node>,
    letters: Option<&'a Node>,
}

impl FigureFile {
    pub fn read(path: &Path) -> Result<FigureFile> {
        let text = decode(&read_bytes(path, LARGEST_FILE)?, path)?;
        let root = Node::parse(Source { name: path.display().to_string(), text })?;
        let keys = ["figure", "panel", "name", "out", "folder", "columns", "letters"];
        let (settings, [figures, panels, name, out, folder, columns, letters]) =
            split(&root, keys, misplaced_at_the_top)?;
        let shared = Inherited { home: path.parent().unwrap_or(Path::new("")), folder, columns, letters };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let figures = match (figures, panels) {
            (Some(_), Some(panels)) => {
                let cause = "in a file with [[figure]], each panel begins with [[figure.panel]]";
                return Err(panels.error(cause));
            }
            (Some(figures), None) => {
                name.map_or(Ok(()), |name| Err(name.error("it belongs under a [[figure]]")))?;
                read_figures(figures, &stem, shared)?
            }
            (None, Some(panels)) => {
                let name = name.map_or(Ok(stem.into()), read_name)?;
                vec![layout(panels, name, PlotSettings::default(), Some(panels), shared)?]
            }
            (None, None) => match [name, folder, columns, letters].into_iter().flatten().next() {
                Some(stray) => {
                    return Err(stray.error("it needs a [[figure]] or a [[panel]], and the file has none"));
                }
                None if settings.0.is_empty() && out.is_none() => {
                    return Err(root.error("the file has no settings and no figures"));
                }
                None => Vec::new(),
            },
        };
        let out = out.map(|out| out.path().map(|out| shared.home.join(out))).transpose()?;
        let mut file = FigureFile { settings, out, figures };
        file.settings.start_paths_at(shared.home);
        for figure in &mut file.figures {
            figure.settings.start_paths_at(shared.home);
            figure.panels.iter_mut().for_each(|panel| panel.settings.start_paths_at(shared.home));
        }
        Ok(file)
    }
}

fn read_figures(node: &Node, stem: &str, shared: Inherited) -> Result<Vec<FigureLayout>> {
    let (tables, mut figures) = (tables(node, MOST_FIGURES, "a file has")?, Vec::<FigureLayout>::new());
    for (place, table) in tables.iter().enumerate() {
        let keys = ["panel", "name", "folder", "columns", "letters"];
        let (settings, [panels, name, folder, columns, letters]) = split(table, keys, misplaced_in_a_figure)?;
        let unnamed = if tables.len() == 1 { stem.into() } else { format!("{stem}-{}", place + 1) };
        let own = name.map_or(Ok(unnamed), read_name)?;
        if figures.iter().any(|other| fold(&other.name) == fold(&own)) {
            let cause = format!("another figure is called `{}` too", excerpt(&own));
            return Err(name.unwrap_or(table).error(cause));
        }
        let (folder, columns, letters) =
            (folder.or(shared.folder), columns.or(shared.columns), letters.or(shared.letters));
        figures.push(layout(table, own, settings, panels, Inherited { folder, columns, letters, ..shared })?);
    }
    Ok(figures)
}

/// Reads a figure's name, which must be a valid file name on any system.
fn read_name(node: &Node) -> Result<String> {
    let typed = if node.number().is_some() { node.show() } else { node.text()?.trim().into() };
    let name = crate::chart::pictures::stem(&typed);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
    if !is_plain || !name.starts_with(char::is_alphanumeric) || name.len() > LONGEST_NAME {
        let rule = "letters, digits, blanks, `-`, `_` and `.`, beginning with a letter or a digit";
        return Err(node.expected(format!("a name for its files of at most {LONGEST_NAME} bytes: {rule}")));
    }
    Ok(name.into())
}

/// The letter of the panel at `place`, given the first panel's letter.
fn letter(first: &Node, place: usize) -> Result<String> {
    const FORMS: [&str; 9] = ["a", "A", "(a)", "(A)", "a)", "A)", "a.", "A.", ""];
    if matches!(*first.value, Value::Bool(false)) || first.is_word("none") {
        return Ok(String::new());
    }
    let form = first.text().ok().map(str::trim).filter(|form| FORMS.contains(form));
    let form =
        form.ok_or_else(|| first.expected("the first letter, as in \"a\", \"A\" or \"(a)\", or false"))?;
    Ok(form.chars().map(|c| if c.is_alphabetic() { char::from(c as u8 + place as u8) } else { c }).collect())
}

/// Reads one figure. A figure without `panels` is one panel itself.
fn layout(
    node: &Node,
    name: String,
    settings: PlotSettings,
    panels: Option<&Node>,
    shared: Inherited,
) -> Result<FigureLayout> {
    let columns = shared.columns.map(|columns| columns.whole(1..=MOST_COLUMNS)).transpose()?;
    let bare = Node::new(node.label.clone(), &node.origin, Value::Table(Vec::new()));
    let tables = panels
        .map_or(Ok(std::slice::from_ref(&bare)), |panels| tables(panels, MOST_PANELS, "a figure has"))?;
    let part = |(place, table): (usize, &Node)| {
        let keys = ["folder", "letter", "title", "span"];
        let (settings, [folder, own_letter, title, span]) = split(table, keys, misplaced_in_a_panel)?;
        let text = |node: &Node| node.text().map(|text| text.trim().to_owned());
        let folder =
            folder.or(shared.folder).map(|own| own.path().map(|path| (shared.home.join(path), own.clone())));
        let letter = match (own_letter, shared.letters) {
            (Some(own), _) => text(own)?,
            (None, Some(first)) => letter(first, place)?,
            (None, None) if tables.len() > 1 => char::from(b'a' + place as u8).into(),
            (None, None) => String::new(),
        };
        Ok(PanelLayout {
            node: table.clone(),
            settings,
            folder: folder.transpose()?,
            letter,
            title: title.map_or(Ok(String::new()), text)?,
            span: span.map_or(Ok(1), |span| span.whole(1..=columns.unwrap_or(MOST_COLUMNS)))?.into(),
        })
    };
    let panels = tables.iter().enumerate().map(part).collect::<Result<_>>()?;
    let node = node.items()[0].clone();
    Ok(FigureLayout { node, name, settings, columns: columns.map(usize::from), panels })
}
