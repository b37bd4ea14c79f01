//! Cutting a table back to the columns that an earlier release wrote.

use std::collections::BTreeMap;

use crate::common::Lab;

/// By table, the intervals that releases 1 and 2 got wrong. Those of `thresholds.csv` were given without a crossing.
const CORRECTED: [(&str, &[&str]); 5] = [
    ("behaviour.csv", &["lie_low", "lie_high", "trust_low", "trust_high"]),
    ("extinction.csv", &["survival_low", "survival_high"]),
    ("summary.csv", &["win_low", "win_high", "share_low", "share_high"]),
    ("thresholds.csv", &["low", "high"]),
    ("traits.csv", &["mean_low", "mean_high"]),
];

/// The rows of `measures.csv` that releases 1 and 2 lacked.
const LATER_MEASURES: [&str; 5] = ["information", "payoff", "persistence", "size", "standing"];

fn corrected(file: &str) -> &'static [&'static str] {
    CORRECTED.iter().find(|(own, _)| *own == file).map_or(&[], |(_, columns)| columns)
}

/// The text of `table` without the columns that `is_kept` refuses. It gets each one's place and title.
pub fn keep_columns(table: &str, is_kept: impl Fn(usize, &str) -> bool) -> Result<String, String> {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes()).into_records();
    let records: Vec<_> = records.collect::<Result<_, _>>().map_err(|cause| cause.to_string())?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in &records {
        let cells = record.iter().enumerate().filter(|&(place, _)| is_kept(place, &records[0][place]));
        writer.write_record(cells.map(|(_, cell)| cell)).unwrap();
    }
    Ok(String::from_utf8(writer.into_inner().unwrap()).unwrap())
}

fn uncorrected(file: &str, table: &str) -> Result<String, String> {
    // Reading and writing would otherwise hide such a change.
    if keep_columns(table, |_, _| true)? != table {
        return Err("its quotes or line ends have changed".into());
    }
    let is_later = |line: &&str| {
        let is_measure = |cell: &str| LATER_MEASURES.contains(&cell.split('.').next().unwrap());
        file == "measures.csv" && line.split(',').any(is_measure)
    };
    let table: String = table.split_inclusive('\n').filter(|line| !is_later(line)).collect();
    keep_columns(&table, |_, title| !corrected(file).contains(&title))
}

/// The text of the `table` in `file`, without its corrected columns and those that follow the ones of `header`.
pub fn cut_to(file: &str, header: &str, table: &str) -> Result<String, String> {
    let cut = keep_columns(&uncorrected(file, table)?, |place, _| place < header.split(',').count())?;
    if header_of(&cut) != header {
        return Err(format!("its header `{}` does not begin with `{header}`", header_of(table)));
    }
    Ok(cut)
}

pub fn header_of(table: &str) -> &str {
    table.lines().next().unwrap_or_default()
}

pub type Tables = BTreeMap<String, String>;

/// A folder's tables, cut back to the files and columns of `stored`.
#[track_caller]
pub fn as_in(stored: &Tables, lab: &Lab, folder: &str) -> Tables {
    assert!(!stored.is_empty());
    let cut = |(name, table): (&String, &String)| {
        let cut = cut_to(
            name,
            header_of(&uncorrected(name, table).unwrap()),
            &lab.read(&format!("{folder}/{name}")),
        );
        (name.clone(), cut.unwrap_or_else(|cause| panic!("{folder}/{name}: {cause}")))
    };
    stored.iter().map(cut).collect()
}

#[track_caller]
pub fn assert_holds(expected: &Tables, lab: &Lab, folder: &str) {
    for (name, table) in as_in(expected, lab, folder) {
        assert_eq!(table, uncorrected(&name, &expected[&name]).unwrap(), "{folder}/{name}");
    }
}

#[test]
fn only_corrected_columns_and_those_at_the_end_are_ignored() {
    assert_eq!(cut_to("traits.csv", "a,b", "a,mean_low,b\n1,2,3\n").unwrap(), "a,b\n1,3\n");
    assert_eq!(cut_to("runs.csv", "a,b", "a,b,new\n1,\"x,y\",3\n").unwrap(), "a,b\n1,\"x,y\"\n");
    for table in ["a,mean_low,b\n1,2,3\n", "a\n1\n", "a,b\r\n1,2\r\n", "a,b\n\"1\",2\n", "a,b,new\n1,2\n", ""]
    {
        assert!(cut_to("runs.csv", "a,b", table).is_err(), "{table:?}");
    }
}
