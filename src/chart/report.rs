//! `report.html`: a folder's charts, tables and scenario on one page that needs no other file.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::canvas::png_link;
use super::results::Results;
use crate::error::{Error, Result};
use crate::store::manifest::Manifest;
use crate::text::{counted, excerpt, printable, read_bytes};

pub(super) const FILE: &str = "report.html";

/// A table of up to this many rows is shown whole, and a longer one is cut to [`ROWS_OF_A_LONG_TABLE`].
const MOST_ROWS: usize = 200;
const ROWS_OF_A_LONG_TABLE: usize = 50;
const MOST_SCENARIO_LINES: usize = 1000;
const LARGEST_CHART: u64 = 64 << 20;

/// The tables that hold a command's findings, which come first and open.
const MAIN_TABLES: [&str; 9] = [
    "summary.csv",
    "matrix.csv",
    "invasion.csv",
    "equilibria.csv",
    "stationary.csv",
    "comparison.csv",
    "ranking.csv",
    "rest_points.csv",
    "settings.csv",
];

/// Makes the page from the files just `drawn` and the folder's `other` files.
pub(super) fn page<'a>(
    results: &Results,
    drawn: &[(String, Vec<u8>)],
    other: impl Iterator<Item = &'a String>,
) -> Result<Vec<u8>> {
    // The names come from a manifest, which must not put a file from elsewhere on the page.
    let other: Vec<&String> = other
        .filter(|name| Path::new(name).file_name() == Some(name.as_ref()) && results.has(name))
        .collect();
    let mut charts: Vec<Markup> =
        drawn.iter().filter(|(name, _)| name.ends_with(".png")).map(|(name, png)| chart(name, png)).collect();
    for name in other.iter().filter(|name| name.ends_with(".png")) {
        charts.push(chart(name, &read_bytes(&results.path.join(name), LARGEST_CHART)?));
    }
    let mut tables: Vec<&String> = other.into_iter().filter(|name| name.ends_with(".csv")).collect();
    tables.retain(|name| !name.starts_with("input-"));
    tables.sort_by_key(|name| !MAIN_TABLES.contains(&name.as_str()));
    let tables = tables.into_iter().map(|name| table(results.path, name)).collect::<Result<Vec<_>>>()?;

    let manifest = results.manifest;
    let (name, settings) = (printable(&manifest.name), settings(manifest));
    let sections = [("Charts", charts), ("Tables", tables), ("Settings", settings)];
    let sections: Vec<_> = sections.into_iter().filter(|(_, parts)| !parts.is_empty()).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (name) " · rockbluff" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                header {
                    h1 { (name) }
                    p { (outline(manifest)) }
                    nav { @for (title, _) in &sections { a href={ "#" (title) } { (title) } } }
                }
                @for (title, parts) in &sections {
                    section id=(title) { h2 { (title) } @for part in parts { "\n" (part) } }
                }
            }
        }
    };
    Ok(page.into_string().into_bytes())
}

fn outline(manifest: &Manifest) -> String {
    let shape = &manifest.shape;
    let mut facts = vec![format!("rockbluff {:?}", manifest.command).to_lowercase()];

    facts.extend((shape.points > 1).then(|| counted(shape.points, "point")));
    if !manifest.scenario.is_null() {
        facts.extend([counted(shape.replicates, "replicate"), format!("seed {}", shape.seed)]);
    }
    facts.push(format!(
        "version {}, engine {}",
        excerpt(&manifest.rockbluff_version),
        manifest.engine_version
    ));
    facts.join(" · ")
}

fn chart(name: &str, png: &[u8]) -> Markup {
    let name = printable(name);
    html! { figure { img src=(png_link(png)) alt={ "The chart " (name) }; figcaption { (name) } } }
}

fn table(folder: &Path, name: &str) -> Result<Markup> {
    let path = folder.join(name);
    let unreadable = |cause| Error::reading(&path, cause);
    let mut reader = csv::Reader::from_path(&path).map_err(unreadable)?;
    let header = reader.headers().map_err(unreadable)?.clone();
    let mut rows = reader.records().take(MOST_ROWS + 1).collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
    let extent = if rows.len() > MOST_ROWS {
        rows.truncate(ROWS_OF_A_LONG_TABLE);
        format!("the first {ROWS_OF_A_LONG_TABLE} rows; the file has the rest")
    } else {
        counted(rows.len() as u64, "row")
    };
    let formats: Vec<Format> =
        (0..header.len()).map(|at| Format::of(rows.iter().map(|row| &row[at]))).collect();
    Ok(html! {
        details open[MAIN_TABLES.contains(&name)] {
            summary { (printable(name)) " " small { (extent) } }
            div.scroll { table {
                thead { tr {
                    @for (title, format) in header.iter().zip(&formats) {
                        th.text[*format == Format::Text] { (excerpt(title)) }
                    }
                } }
                tbody { @for row in &rows { tr {
                    @for (cell, format) in row.iter().zip(&formats) {
                        td.text[*format == Format::Text] { (format.show(cell)) }
                    }
                } } }
            } }
        }
    })
}

/// How a column is shown.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    /// Numbers that all have this many decimals, so that they line up.
    Decimals(usize),
}

impl Format {
    fn of<'a>(mut cells: impl Iterator<Item = &'a str>) -> Format {
        const MOST_DECIMALS: usize = 4;
        let decimals = cells.try_fold(0, |most: usize, cell| {
            let decimals = cell.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            (cell.is_empty() || cell.parse::<f64>().is_ok()).then_some(most.max(decimals))
        });
        decimals.map_or(Format::Text, |decimals| Format::Decimals(decimals.min(MOST_DECIMALS)))
    }

    /// A very small number keeps its digits, since rounding would leave little of it.
    fn show(self, cell: &str) -> String {
        match (self, cell.parse::<f64>()) {
            (Format::Decimals(decimals @ 1..), Ok(number))
                if number == 0.0 || (1e-3..1e9).contains(&number.abs()) =>
            {
                format!("{number:.decimals$}")
            }
            _ => excerpt(cell),
        }
    }
}

/// The scenario, and the command's own options and findings.
fn settings(manifest: &Manifest) -> Vec<Markup> {
    let details = serde_json::json!(manifest.details);
    let parts = [
        ("The scenario, with its defaults filled in", &manifest.scenario),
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
    parts
        .into_iter()
        .filter(|(_, value)| value.as_object().is_some_and(|keys| !keys.is_empty()))
        .map(listing)
        .collect()
}
