//! Every kind of chart at the width of a column and of a page.

use std::collections::BTreeSet;

use crate::common::{Lab, lab_with};
use crate::page::Page;
use crate::{NOISE, SMALL, THREE, draw, file, names, refusal, run, warnings};

const TWO_AXES: &str =
    "[sweep]\n\"rules.noise\" = [0, 0.025, 0.05]\n\"points.lie_win.attacker\" = [2, 6, 10, 14]\n";
const MANY: &str = "[population]\nangel = 4\nlucifer = 4\nstreetfighter = 4\nwash = 4\ngrim = 4\ntit-for-tat = 4\n\
                    generous-tit-for-tat = 4\nwin-stay-lose-shift = 4\n";
const LATTICE: &str = "replicates = 2\nrounds = 6\nspace = { kind = \"lattice\", width = 8, height = 6 }\n\
                       population = { drifter = 20, angel = 8 }\nstrategies.drifter = { attack = \"uniform\", evolve = { step = 0.05 } }\n";
const MUTATING: &str = "rounds = 10\nprocess.rule = \"moran\"\nrules.mutation = 0.05\n";
const SAMPLE: &str = "[sample]\npoints = 16\n\"rules.noise\" = { from = 0, to = 0.2 }\n\
                      \"points.lie_win.attacker\" = { from = 1, to = 20 }\n\"rules.when_full\" = [\"block\", \"displace\"]\n";

/// Draws each command's results with each of its flags, and returns the names of the charts.
fn checked(studies: &[(&str, &[&str], &[&str])]) -> String {
    let (lab, mut charts, mut faults) = (Lab::new(), BTreeSet::new(), Vec::new());
    for (number, (command, scenario, flag_sets)) in studies.iter().enumerate() {
        lab.write("s.toml", scenario.concat());
        lab.ok(&format!("{command} --out r{number} --no-charts"));
        let results = rockbluff::open(lab.path(&format!("r{number}"))).unwrap();
        for (flags, width) in flag_sets.iter().flat_map(|flags| [(flags, 86.0), (flags, 178.0)]) {
            let plotted = draw(&results, &format!("--svg --size {width}mm {flags}"));
            assert_eq!(warnings(&plotted), "", "{command} at {width} mm");
            for picture in &plotted.pictures {
                let Some(chart) = picture.name.strip_suffix(".svg") else { continue };
                let page = Page::read(&picture.bytes);
                assert!(page.millimetres()[0] == width && page.texts.len() > 4, "{chart}");
                faults.extend(page.faults(7.0).iter().map(|fault| format!("{chart} at {width} mm: {fault}")));
                charts.insert(chart.to_owned());
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    Vec::from_iter(charts).join(" ")
}

#[test]
fn the_charts_of_a_run_are_legible_at_both_widths() {
    let cases: String =
        (1..=24).map(|case| format!("[cases.meeting-of-{case}]\n\"rules.bouts\" = {case}\n")).collect();
    let measures = "--measure lie_rate --measure dominance.angel";
    let charts = checked(&[
        ("run s.toml", &[SMALL, MANY], &["", measures]),
        ("run s.toml", &[LATTICE], &["--chart snapshots --chart traits"]),
        (
            "run s.toml",
            &[SMALL, "reputation.opinions = 'private'\n", MANY],
            &["--chart standing --chart opinions"],
        ),
        ("run s.toml", &[SMALL, THREE, NOISE], &[""]),
        ("run s.toml", &[SMALL, THREE, TWO_AXES], &["", measures, "--measure win.angel --lines rules.noise"]),
        ("run s.toml", &[SMALL, THREE, &cases], &["--chart sweep-shares"]),
        ("run s.toml", &[SMALL, THREE, SAMPLE], &["--chart effects-shares"]),
    ]);
    let expected = "behaviour deaths dominance dominance-maps effects-shares exchanges extinction honesty measure \
                    opinions phase-map population share-maps snapshots standing sweep-dominance sweep-shares sweep-win-rates tournaments \
                    traits win-rates";
    assert_eq!(charts, expected);
}

#[test]
fn the_charts_of_the_other_commands_are_legible_at_both_widths() {
    let threshold =
        "threshold s.toml --key points.lie_win.attacker --from 0 --to 30 --measure share.angel --budget 300";
    let cases = "[cases.calm]\n\"rules.noise\" = 0\n[cases.noisy]\n\"rules.noise\" = 0.2\n";
    let charts = checked(&[
        ("run s.toml", &[SMALL, THREE, cases], &[]),
        ("compare r0", &[], &[""]),
        ("theory s.toml --fights 4", &[SMALL, THREE], &[""]),
        ("invade s.toml", &[SMALL, THREE, "wash = 8\ngrim = 8\n"], &[""]),
        ("invade s.toml", &[SMALL, MANY], &[""]),
        ("exploit s.toml --fights 2", &[SMALL, THREE], &[""]),
        ("theory s.toml", &[MUTATING, THREE], &["--chart distribution"]),
        ("theory s.toml", &[MUTATING, MANY], &[""]),
        ("theory s.toml", &[SMALL, THREE, TWO_AXES], &["", "--lines rules.noise"]),
        ("matrix s.toml", &[SMALL, MANY, NOISE], &[""]),
        ("invade s.toml", &[SMALL, THREE, NOISE], &[""]),
        ("exploit s.toml --fights 2", &[SMALL, THREE, cases], &[""]),
        ("search s.toml --goal points --generations 3 --states 4 --fights 10", &[SMALL, MANY], &[""]),
        (threshold, &[SMALL, THREE, NOISE], &[""]),
        (threshold, &[SMALL, THREE, cases], &["--chart boundary"]),
        ("sensitivity s.toml --measure share.angel", &[SMALL, THREE, SAMPLE], &[""]),
    ]);
    let expected = "boundary champion comparison distribution exploits gradient invasion-graph invasion-matrix matrix ranking \
                    replicator search sensitivity simplex stationary sweep-exploits sweep-invasion sweep-ranking \
                    sweep-stationary threshold";
    assert_eq!(charts, expected);
}

#[test]
fn a_boundary_takes_labels_slices_and_a_key_for_its_lines() {
    let lab = lab_with(&[SMALL, THREE, NOISE, "\"rules.bouts\" = [1, 2]\n"].concat());
    lab.ok("threshold s.toml --key rules.mutation --from 0 --to 0.1 --measure share.angel --level 0.99 --budget 300 --out out --no-charts");
    let results = rockbluff::open(lab.path("out")).unwrap();
    let words = |flags: &str| {
        let labels = "--label rules.bouts=Fights --label rules.noise=Noise --label share.angel=Angels";
        let plotted = draw(&results, &format!("--chart boundary --svg --bare --size 86mm {labels} {flags}"));
        Page::read(file(&plotted, "boundary.svg")).words()
    };
    assert!(words("").starts_with("Fights: 1 2 ▼ where Angels is always below 99%"), "{}", words(""));
    assert!(words("--lines rules.noise").starts_with("Noise: 0 0.1 0.2 ▼"));
    assert!(
        words("--x rules.bouts --where rules.noise=0 --where rules.noise=0.20").starts_with("Noise: 0 0.2 ▼")
    );
    assert!(refusal(&results, "--where rules.noise=0.3").contains("expected one of 0, 0.1, 0.2"));
    assert!(refusal(&results, "--x bouts").contains("did you mean `rules.bouts`?"));
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn the_charts_of_a_contest_are_legible_at_both_widths() {
    let class = crate::common::project_file("examples/class");
    let contest = format!("contest '{}' --replicates 2 --set rounds=2", class.display());
    assert_eq!(checked(&[(&contest, &[], &[""])]), "meetings standings");
}

#[test]
fn a_size_too_low_costs_the_caption_first_and_names_the_height_that_holds_the_chart() {
    let results = run(&[SMALL, MANY]);
    let trimmed = draw(&results, "--svg --chart dominance --size 86x54mm --font-size 8");
    let page = Page::read(file(&trimmed, "dominance.svg"));
    assert_eq!((page.millimetres(), page.faults(8.0)), ([86.0, 54.0], vec![]));
    assert!(
        warnings(&trimmed).contains("no room for the caption of dominance") && !page.words().contains("seed")
    );

    let refused = refusal(&results, "--chart exchanges --size 86x30mm");
    let least: u32 = refused.split_once("at least ").unwrap().1.split_once("mm").unwrap().0.parse().unwrap();
    assert!(refused.contains("give it a width alone"), "{refused}");
    let fitting = draw(&results, &format!("--svg --chart exchanges --size 86x{least}mm"));
    assert!(Page::read(file(&fitting, "exchanges.svg")).find("win-stay-lose-shift").size >= 7.0);
    refusal(&results, &format!("--chart exchanges --size 86x{}mm", least - 1));
    assert!(refusal(&results, "--chart exchanges --size 25mm").contains("needs a width of at least"));

    let some = draw(&results, "--size 86x40mm");
    assert!(names(&some).contains("dominance.png") && !names(&some).contains("exchanges"));
    assert!(
        warnings(&some).contains("exchanges is not drawn, since it needs a height"),
        "{}",
        warnings(&some)
    );
}

#[test]
fn a_name_that_had_to_be_shortened_is_warned_of() {
    let flags = format!("--chart win-rates --size 86mm --rename angel={}", "m".repeat(60));
    assert!(warnings(&draw(&run(&[SMALL, THREE]), &flags)).contains("mm` is shortened"));
}
