//! What a figure for a paper needs: names of values, lines that differ without colour, greys, panels and order.

use std::collections::BTreeSet;

use rockbluff::{Experiment, ThresholdOptions};

use crate::{DUEL, Element, LIE, Svg, TWO_KEYS, assert_refused, chart, options, play, run, scenario};

const THREE_KEYS: &str = "'rules.start_points' = [5, 10]\n";

/// The dashes of each line with three values.
fn dashes(svg: &Svg) -> Vec<&str> {
    // The samples in the legend are short.
    let is_long = |line: &Element| {
        let points = line.points();
        points[points.len() - 1].0 - points[0].0 > 100.0
    };
    let lines = svg.all("polyline").into_iter().filter(is_long);
    lines.map(|line| line.get("stroke-dasharray")).collect()
}

#[test]
fn a_value_gets_its_label_and_its_colour_in_legends_and_headings() {
    let results = run(&[DUEL, TWO_KEYS, THREE_KEYS]);
    let flags = format!(
        "--measure share.lucifer --x {LIE} --lines rules.bouts --label 'rules.bouts:3.0=b = three' \
         --colour rules.bouts:8=#123456 --label rules.start_points:5=Poor"
    );
    let svg = chart(&results, "measure", &flags);
    assert_eq!(svg.swatch("8"), "#123456");
    assert_eq!(svg.bands().iter().filter(|own| own.get("fill") == "#123456").count(), 2);
    // The further key has a panel for each value, and is not averaged over.
    assert!(["b = three", "Poor", "start_points = 10"].iter().all(|text| svg.texts().contains(text)));
    assert!(!svg.says("Pooled"));
    assert_refused(&results, "--label rules.bouts:4=x", "no sweep point has this value");
    assert_refused(&results, "--colour rules.bout:3=#123456", "did you mean `rules.bouts`?");
    assert_refused(&results, "--colour rules.bouts:3=red", "KEY:VALUE=#RRGGBB");
}

#[test]
fn a_boundary_has_lines_for_one_key_and_panels_for_another() {
    let mut search = ThresholdOptions::new(LIE, 0.0, 40.0, "share.lucifer");
    search.budget = 300;
    let sweep = "[sweep]\n'rules.bouts' = [1, 3, 8]\n'rules.start_points' = [5, 10, 15]\n'rules.mutation' = [0, 0.01, 0.02]\n";
    let results = play(Experiment::threshold(&scenario(&[&DUEL.replace("= 30", "= 4"), sweep]), &search));
    let flags = "--x rules.bouts --lines rules.start_points --label rules.start_points:5=Poor --label rules.mutation:0=Fixed";
    let svg = chart(&results, "boundary", flags);
    for text in ["rules.start_points:", "Poor", "15", "Fixed", "rules.mutation = 0.02"] {
        svg.label(text);
    }
}

#[test]
fn lines_differ_by_dashes_and_markers_and_greyscale_has_no_colour() {
    let results = run(&[DUEL, TWO_KEYS]);
    let svg = chart(&results, "measure", "--measure share.grim --lines rules.bouts --greyscale");
    assert_eq!(BTreeSet::from_iter(dashes(&svg)).len(), 3);
    let corners = |name| svg.sample(name).get("points").split_whitespace().count();
    assert_eq!(["1", "3", "8"].map(corners), [0, 4, 3]);

    let is_grey = |colour: &str| {
        colour.strip_prefix('#').is_none_or(|digits| digits[..digits.len() / 3].repeat(3) == digits)
    };
    for picture in options("--greyscale")
        .draw(&results)
        .unwrap()
        .pictures
        .iter()
        .filter(|own| own.name.ends_with(".svg"))
    {
        let mut lines = str::from_utf8(&picture.bytes).unwrap().lines().map(Element);
        assert!(lines.all(|own| is_grey(own.get("fill")) && is_grey(own.get("stroke"))), "{}", picture.name);
    }
    let stacked = chart(&results, "dominance", "--point 0 --greyscale");
    let mut greys = ["grim", "lucifer", "tit-for-tat"]
        .map(|name| u8::from_str_radix(&stacked.swatch(name)[1..3], 16).unwrap());
    greys.sort_unstable();
    assert!(greys[1] - greys[0] > 60 && greys[2] - greys[1] > 60, "{greys:?}");
}

#[test]
fn cases_are_in_the_order_in_which_people_count() {
    let results = run(&[DUEL, "[cases]\ncase-10.rules.bouts = 3\ncase-2.rules.bouts = 2\ncase-1 = {}"]);
    for name in ["sweep-shares", "dominance"] {
        let svg = chart(&results, name, "");
        let shown: Vec<&str> = svg.texts().into_iter().filter(|text| text.starts_with("case-")).collect();
        assert_eq!(shown, ["case-1", "case-2", "case-10"], "{name}");
    }
}

#[test]
fn the_reports_tables_have_the_new_names_as_text() {
    let results = run(&[DUEL, "[cases]\ngrim = {}\nlong.rules.bouts = 3"]);
    let pictures =
        options("--rename grim=<Stern> --label case:long=Lengthy").draw(&results).unwrap().pictures;
    let report =
        String::from_utf8(pictures.into_iter().find(|own| own.name == "report.html").unwrap().bytes).unwrap();
    let (_, tables) = report.split_once("id=\"Tables\"").unwrap();
    let (tables, _) = tables.split_once("id=\"Methods\"").unwrap();
    for cell in [
        ">&lt;Stern&gt;<",
        ">dominance.&lt;Stern&gt;<",
        ">Lengthy<",
        ">grim</td><td class=\"text\">&lt;Stern",
    ] {
        assert!(tables.contains(cell), "{cell}");
    }
    assert!(!tables.contains(">long<") && !tables.contains(".grim<") && !report.contains("<Stern>"));
}
