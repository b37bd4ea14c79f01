//! Reading `[table]`: sweep points from a CSV file, as spreadsheets save it.

use std::sync::Arc;

use super::dotted_key::DottedKey;
use super::factor::{Factor, FactorRows};
use super::inputs::Inputs;
use super::range::MOST_VALUES;
use super::shape::AxisSource;
use super::spreadsheet::{SheetRow, TOP, best_delimiter, lines, opening, plain_lines};
use super::tree::{Label, Node, Origin, Value};
use crate::error::Result;
use crate::order::Order;
use crate::text::{composed, excerpt, fold, grouped};

/// The table's columns as a factor, unless all are ignored. The titles of ignored columns are added to `skipped`.
pub(super) fn read_table(table: &Node, inputs: &Inputs, skipped: &mut Vec<String>) -> Result<Option<Factor>> {
    let [file, ignore] = table.fields(["file", "ignore"])?;
    let file = table.needs(file, "file")?;
    let ignored = ignore.map_or(&[][..], Node::items).iter().map(|node| node.text().map(fold));
    let ignored: Vec<String> = ignored.collect::<Result<_>>()?;
    let source = Arc::new(inputs.source(file)?);
    let at = |line: &SheetRow| Origin::At(source.clone(), line.offset);
    let Some((delimiter, header)) = find_header(opening(&source.text), &ignored) else {
        let cause = format!("{} has no header row of keys, such as rules.noise", excerpt(&source.name));
        return Err(file.error(cause));
    };

    let mut columns: Vec<(usize, DottedKey)> = Vec::new();
    for (index, title) in header.cells.iter().enumerate() {
        // Row numbers from pandas or R have no title.
        if ignored.contains(&fold(title)) {
            skipped.push(fold(title));
        } else if !title.is_empty() {
            let advice = "; to skip the column, list it under `table.ignore`";
            columns.push((index, DottedKey::parse(title, &at(&header))?.varying(advice)?));
        }
    }
    columns.order_by_key(|(_, key)| key.folded());
    let mut rows = Vec::new();
    for mut line in lines(&source.text, delimiter).filter(|line| line.offset > header.offset) {
        if line.has_open_quote {
            return Err(at(&line).error("a quote is not closed"));
        }
        // R's `write.table` quotes its row names, and gives them no title.
        let is_row_name = header.starts_quoted && line.starts_quoted && line.cells[0].parse::<u32>().is_ok();
        if is_row_name && line.cells.len() == header.width + 1 && delimiter == b' ' {
            line.cells.remove(0);
        }
        if line.cells.len() > header.cells.len() {
            let (found, titles) = (line.cells.len(), header.cells.len());
            return Err(at(&line).error(format!(
                "has {found} cells under {titles} titles; decimal commas need semicolons between the cells"
            )));
        }
        if rows.len() == MOST_VALUES {
            return Err(at(&line).error(format!("is past the limit of {} rows", grouped(MOST_VALUES as u64))));
        }
        let cell = |(index, key): &(usize, DottedKey)| {
            read_cell(line.cells.get(*index).map_or("", String::as_str), key.label(), &at(&line), delimiter)
        };
        rows.push(columns.iter().map(cell).collect::<Result<_>>()?);
    }
    if rows.is_empty() {
        return Err(at(&header).error("has no rows below it"));
    }
    let keys: Vec<(DottedKey, bool)> = columns.into_iter().map(|(_, key)| (key, false)).collect();
    let rows = FactorRows::Listed(rows);
    Ok((!keys.is_empty()).then_some(Factor { source: AxisSource::Table, keys, rows }))
}

/// The delimiter and the header. Without a plain header, one in a comment counts, as `numpy.savetxt` writes it.
fn find_header(text: &str, ignored: &[String]) -> Option<(u8, SheetRow)> {
    let comments =
        plain_lines(text).take(TOP).map_while(|(offset, line)| Some((offset, line.strip_prefix('#')?)));
    let in_comment = |(offset, comment)| {
        row_of_keys(comment, ignored).map(|(delimiter, line)| (delimiter, SheetRow { offset, ..line }))
    };
    row_of_keys(text, ignored).or_else(|| comments.filter_map(in_comment).last())
}

/// The delimiter, and the first row that has most keys. Titles above that row are skipped.
fn row_of_keys(text: &str, ignored: &[String]) -> Option<(u8, SheetRow)> {
    let header = |text: &str, delimiter: u8| {
        let rows =
            lines(text, delimiter).take(TOP).map(|line| (count_titles(&line, delimiter, ignored), line));
        rows.filter(|(titles, _)| *titles > 0).min_by_key(|(titles, _)| std::cmp::Reverse(*titles))
    };
    // With one column, semicolons leave decimal commas whole.
    let delimiter =
        best_delimiter(text, |text, own| (header(text, own).map(|(titles, _)| titles), own == b';'));
    Some((delimiter, header(text, delimiter)?.1))
}

/// How many cells of a row look like the titles of a header.
fn count_titles(line: &SheetRow, delimiter: u8, ignored: &[String]) -> usize {
    let is_key = |cell: &&String| !cell.contains([',', ';', '\t']) && DottedKey::could_be(cell);
    match line.cells.iter().filter(is_key).count() {
        keys if keys == 0 || delimiter != b' ' => keys,
        // A sentence may mention keys, so blanks split only a row that has nothing else.
        _ if line.cells.iter().all(|cell| is_key(&cell) || ignored.contains(&fold(cell))) => line.cells.len(),
        _ => 0,
    }
}

fn read_cell(cell: &str, label: Arc<Label>, origin: &Origin, delimiter: u8) -> Result<Node> {
    let refuse = |cause: String| Err(origin.error(format!("{}: {cause}", excerpt(&label.key))));
    if cell.is_empty() {
        return refuse("the cell is empty".into());
    }
    let bare = composed(cell).replace(['\u{a0}', '\u{202f}', ' '], "").replace('−', "-");
    let (digits, exponent) = bare.strip_suffix('%').map_or((bare.as_str(), ""), |digits| (digits, "e-2"));
    let marks: &[char] = if delimiter == b';' { &[',', '.'] } else { &[','] };
    if let Some((whole, rest)) = digits.trim_start_matches('-').split_once(marks)
        && whole.parse::<u16>().is_ok_and(|whole| (1..1000).contains(&whole))
        && rest.len() == 3
        && rest.parse::<u16>().is_ok()
    {
        return refuse(format!(
            "`{cell}` may be {whole}{rest} or a decimal; write it without a thousands separator or spare zeros"
        ));
    }
    match format!("{}{exponent}", digits.replacen(',', ".", 1)).parse::<f64>() {
        // Unless it is of agents, a percentage is only a spreadsheet's way to show a fraction.
        Ok(_) if !exponent.is_empty() && DottedKey::parse(&label.key, origin)?.section() == "population" => {
            Ok(Node::new(label, origin, Value::Text(bare.replacen(',', ".", 1))))
        }
        Ok(number) if number.is_finite() => Ok(Node::new(label, origin, Value::number(number))),
        _ => Node::parse_value(label, origin, cell),
    }
}
