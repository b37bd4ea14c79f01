//! `report.html`: a folder's findings, charts, tables, methods and scenario on one page that needs no other file.

use maud::{Markup, html};

use crate::chart::canvas::png_link;
use crate::chart::document::document;
use crate::chart::markdown::markdown;
use crate::chart::pictures::Picture;
use crate::chart::relabelling::Relabelling;
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::cursor::Column;
use crate::results::metadata::Metadata;
use crate::text::{counted, excerpt, printable};

pub(super) const REPORT: &str = "report.html";

/// A table of up to this many rows is shown whole, and a longer one is cut to [`ROWS_OF_A_LONG_TABLE`].
const MOST_ROWS: usize = 200;
const ROWS_OF_A_LONG_TABLE: usize = 50;
const MOST_SCENARIO_LINES: usize = 1000;

pub(super) fn report<'a>(
    results: &Results,
    pictures: impl IntoIterator<Item = &'a Picture>,
    names: &Relabelling,
) -> Result<Picture> {
    let charts: Vec<Markup> =
        pictures.into_iter().filter(|picture| picture.name.ends_with(".png")).map(chart).collect();
    let (question, mut tables) = (results.question(), results.tables());
    let place = |name: &str| question.profile().main_tables.iter().position(|main| main.name == name);
    tables.order_by_key(|name| place(name).unwrap_or(usize::MAX));
    let tables = tables
        .iter()
        .map(|name| table(results, name, place(name).is_some(), names))
        .collect::<Result<Vec<_>>>()?;

    let metadata = &results.metadata;
    let (name, settings) = (printable(&metadata.name), settings(metadata));
    let mut sections =
        vec![("Findings", results.findings()?.iter().map(|sentence| finding(sentence)).collect())];
    sections.extend(question.report_sections(results)?);
    sections.extend([
        ("Charts", charts),
        ("Tables", tables),
        ("Methods", vec![methods(results)]),
        ("Settings", settings),
    ]);
    sections.retain(|(_, parts)| !parts.is_empty());
    let page = html! {
        header {
            h1 { (name) }
            p { (outline(results)) }
            nav { @for (title, _) in &sections { a href={ "#" (title) } { (title) } } }
        }
        @for (title, parts) in &sections {
            section id=(title) { h2 { (title) } @for part in parts { "\n" (part) } }
        }
    };
    Ok(document(REPORT, &name, &page))
}

fn outline(results: &Results) -> String {
    let (metadata, shape) = (&results.metadata, &results.metadata.shape);
    let mut facts = vec![format!("rockbluff {}", metadata.command)];

    facts.extend((shape.points > 1).then(|| counted(shape.points, "point")));
    if !metadata.scenario.is_null() {
        facts.extend([results.question().extent(results), format!("seed {}", shape.seed)]);
    }
    let release = excerpt(&metadata.rockbluff_version);
    facts.push(format!("version {release}, engine {}", metadata.engine_version));
    facts.join(" · ")
}

fn finding(sentence: &str) -> Markup {
    html! { p.note[sentence.starts_with(Results::WARNING)] { (sentence) } }
}

/// The methods, or a note if they cannot be written. An earlier release's scenario may need files that are gone.
fn methods(results: &Results) -> Markup {
    match results.methods() {
        Ok(text) => markdown(&text),
        Err(error) => html! { p.note { "They cannot be written: " (printable(&error.to_string())) } },
    }
}

fn chart(Picture { name, bytes: png }: &Picture) -> Markup {
    let name = printable(name);
    html! { figure { img src=(png_link(png)) alt={ "The chart " (name) }; figcaption { (name) } } }
}

fn table(results: &Results, name: &str, is_open: bool, names: &Relabelling) -> Result<Markup> {
    let (mut cursor, mut rows) = (results.cursor(name)?, Vec::<Vec<String>>::new());
    let header = cursor.header.clone();
    while rows.len() <= MOST_ROWS && cursor.advance()? {
        rows.push(
            (0..header.len())
                .map(|column| names.cell(&header[column], cursor.cell(Column(column)).to_string()))
                .collect(),
        );
    }
    let extent = if rows.len() > MOST_ROWS {
        rows.truncate(ROWS_OF_A_LONG_TABLE);
        format!("the first {ROWS_OF_A_LONG_TABLE} rows; the file has the rest")
    } else {
        counted(rows.len() as u64, "row")
    };
    let formats: Vec<ColumnFormat> =
        (0..header.len()).map(|at| ColumnFormat::of(rows.iter().map(|row| row[at].as_str()))).collect();
    Ok(html! {
        details open[is_open] {
            summary { (printable(name)) ".csv " small { (extent) } }
            div.scroll { table {
                thead { tr {
                    @for (title, format) in header.iter().zip(&formats) {
                        th.text[*format == ColumnFormat::Text] { (excerpt(&names.title(title))) }
                    }
                } }
                tbody { @for row in &rows { tr {
                    @for (cell, format) in row.iter().zip(&formats) {
                        td.text[*format == ColumnFormat::Text] { (format.show(cell)) }
                    }
                } } }
            } }
        }
    })
}

/// How a column is shown.
#[derive(Clone, Copy, PartialEq)]
enum ColumnFormat {
    Text,
    /// Numbers that all have this many decimals, so that they line up.
    Decimals(usize),
}

impl ColumnFormat {
    fn of<'a>(mut cells: impl Iterator<Item = &'a str>) -> ColumnFormat {
        const MOST_DECIMALS: usize = 4;
        let decimals = cells.try_fold(0, |most: usize, cell| {
            let decimals = cell.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            (cell.is_empty() || cell.parse::<f64>().is_ok()).then_some(most.max(decimals))
        });
        decimals.map_or(ColumnFormat::Text, |decimals| ColumnFormat::Decimals(decimals.min(MOST_DECIMALS)))
    }

    /// Formats a cell. A very small number keeps its digits, since rounding would leave little of it.
    fn show(self, cell: &str) -> String {
        match (self, cell.parse::<f64>()) {
            (ColumnFormat::Decimals(decimals @ 1..), Ok(number))
                if number == 0.0 || (1e-3..1e9).contains(&number.abs()) =>
            {
                format!("{number:.decimals$}")
            }
            _ => excerpt(cell),
        }
    }
}

/// The scenario, and the command's own options and findings.
fn settings(metadata: &Metadata) -> Vec<Markup> {
    let details = serde_json::json!(metadata.details);
    let parts = [
        ("The scenario, with its defaults filled in", &metadata.scenario),
        ("Options and findings", &details),
    ];
    let listing = |(title, value): (&str, &serde_json::Value)| {
        // TOML has no null, and no integer as large as some seeds.
        let text = toml::to_string(value).unwrap_or_else(|_| format!("{value:#}"));
        let lines: Vec<String> = text.lines().take(MOST_SCENARIO_LINES).map(printable).collect();
        html! {
            h3 { (title) }
            pre { (lines.join("\n")) }
            @if text.lines().count() > lines.len() {
                p { "These are the first " (MOST_SCENARIO_LINES) " lines; manifest.json has the rest." }
            }
        }
    };
    let has_keys = |value: &serde_json::Value| value.as_object().is_some_and(|keys| !keys.is_empty());
    parts.into_iter().filter(|(_, value)| has_keys(value)).map(listing).collect()
}
