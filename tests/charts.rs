//! Charts and reports, drawn by the real program from real runs.

mod common;

use std::fs;
use std::io::Cursor;

use common::Lab;

const SMALL: &str = "replicates = 8\nrounds = 20\n[rules]\ncapacity = 60\n";
const THREE: &str = "[population]\nangel = 8\nlucifer = 8\nstreetfighter = 8\n";
const NOISE: &str = "[sweep]\n\"rules.noise\" = [0, 0.1, 0.2]\n";
const TWO_AXES: &str = "[sweep]\n\"rules.noise\" = [0, 0.1, 0.2, 0.3]\n\"rules.bouts\" = [1, 2, 3, 4]\n";
const CASES: &str = "[cases.calm]\n\"population.wash\" = 8\n[cases.hostile]\n\"population.lucifer\" = 20\n";
const LATTICE: &str = "replicates = 2\nrounds = 10\n[space]\nkind = \"lattice\"\nwidth = 12\nheight = 8\n";

/// The first two strategies' colours.
const BLUE: [u8; 3] = [0x00, 0x72, 0xb2];
const VERMILION: [u8; 3] = [0xd5, 0x5e, 0x00];

/// A finished run with no charts yet.
struct Study(Lab);

impl Study {
    fn new(parts: &[&str]) -> Study {
        Study(Lab::ran(&parts.concat()))
    }

    fn of_table(table: &str, rest: &str) -> Study {
        let lab = Lab::new();
        lab.write("t.csv", table);
        lab.write("s.toml", [SMALL, THREE, "[table]\nfile = \"t.csv\"\n", rest].concat());
        lab.ok("run s.toml --out out --no-charts");
        Study(lab)
    }

    /// Small pictures have the same layout, and keep the tests fast.
    fn plot(&self, flags: &str) -> &Study {
        self.0.ok(&format!("plot out --size 450x450 {flags}"));
        self
    }

    /// The sorted names, less the ending, of the files that have it.
    fn stems(&self, ending: &str) -> Vec<String> {
        let names = fs::read_dir(self.0.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
        let mut stems: Vec<String> =
            names.filter_map(|name| Some(name.to_str()?.strip_suffix(ending)?.to_owned())).collect();
        stems.sort();
        stems
    }

    fn text(&self, name: &str) -> String {
        self.0.read(&format!("out/{name}"))
    }

    /// All the text of an SVG file, with a blank between lines.
    fn words(&self, name: &str) -> String {
        let svg = self.text(name);
        let lines = svg.lines().filter_map(|line| line.split_once("</text>")?.0.rsplit('>').next());
        lines.collect::<Vec<_>>().join(" ")
    }

    /// Changes a table, as if it had been written so.
    fn write(&self, name: &str, text: &str) {
        let mut manifest: serde_json::Value = serde_json::from_str(&self.text("manifest.json")).unwrap();
        manifest["rows"].as_object_mut().unwrap().remove(name);
        self.0.write("out/manifest.json", manifest.to_string());
        self.0.write(&format!("out/{name}"), text);
    }

    fn keep_rows(&self, name: &str, rows: usize) {
        self.write(name, &self.text(name).split_inclusive('\n').take(1 + rows).collect::<String>());
    }

    /// The width of a PNG file and its pixels.
    fn picture(&self, name: &str) -> (usize, Vec<[u8; 3]>) {
        let bytes = Cursor::new(fs::read(self.0.path("out").join(name)).unwrap());
        let mut reader = png::Decoder::new(bytes).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        (reader.next_frame(&mut rgb).unwrap().width as usize, rgb.as_chunks().0.to_vec())
    }
}

fn count(pixels: &[[u8; 3]], colour: [u8; 3]) -> f64 {
    pixels.iter().filter(|pixel| **pixel == colour).count() as f64
}

#[test]
fn a_run_gets_wide_charts_and_a_report_that_holds_them() {
    let study = Study::new(&[SMALL, THREE]);
    study.0.ok("plot out");
    let charts = study.stems(".png");
    let expected = "behaviour deaths dominance exchanges extinction honesty population tournaments win-rates";
    assert_eq!(charts.join(" "), expected);
    for chart in &charts {
        assert_eq!(study.picture(&format!("{chart}.png")).0, 1800, "{chart}");
    }
    let report = study.text("report.html");
    assert_eq!(report.matches("src=\"data:image/png;base64,").count(), charts.len());
    assert!(!report.contains("http") && !report.contains("<script"));
    assert!(report.contains("capacity = 60") && report.contains("win_rate"));
    assert!(report.contains("the first 50 rows"), "population.csv is long");
}

#[test]
fn areas_are_in_proportion_to_shares_even_with_no_rounds() {
    let study = Study::new(&["replicates = 1\nrounds = 1\n[population]\nangel = 30\nlucifer = 10\n"]);
    study.keep_rows("timeline.csv", 2);
    let (width, pixels) = study.plot("").picture("dominance.png");
    assert_eq!((width, pixels.len()), (450, 450 * 450));
    let ratio = count(&pixels, BLUE) / count(&pixels, VERMILION);
    assert!((ratio - 3.0).abs() < 0.1, "{ratio}");
}

#[test]
fn a_mixture_of_takeovers_that_passes_is_marked_only_while_it_lasts() {
    let study = Study::new(&["replicates = 2\nrounds = 1\n[population]\nangel = 30\n"]);
    let header = "point,round,strategy,count_mean,count_p10,count_p90,share_mean,share_p10,share_p90\n";
    let row = |round| {
        format!("0,{round},angel,1,1,1,0.5,{}\n", if (2..=4).contains(&round) { "0,1" } else { "0.5,0.5" })
    };
    study.write("timeline.csv", &(header.to_owned() + &(0..=10).map(row).collect::<String>()));
    let svg = study.plot("--svg --bare --chart dominance").text("dominance.svg");
    let first_x = |line: &str| line.split(['"', ',']).nth(1).unwrap().parse::<f64>().unwrap();
    let tick = |round| first_x(svg.lines().find(|line| line.ends_with(&format!(">{round}</text>"))).unwrap());
    let bar = svg.lines().rfind(|line| line.starts_with("<rect")).unwrap();
    let [left, width] = [1, 5].map(|place| bar.split('"').nth(place).unwrap().parse::<f64>().unwrap());
    assert!((left - tick(2)).abs() < 1.0 && (left + width - tick(4)).abs() < 1.0, "{bar}");
}

#[test]
fn an_extinction_is_explained() {
    let study = Study::new(&[SMALL, "max_age = 1\n[population]\nlucifer = 6\n"]);
    assert!(study.plot("--svg").words("dominance.svg").contains("nobody alive"));
    assert!(study.words("win-rates.svg").contains("Nobody wins the 100.0%"));
}

#[test]
fn many_strategies_are_grouped() {
    let declared: String =
        (0..25).map(|n| format!("[strategies.s{n}]\nattack = {{ stab = 0.{n:02} }}\n")).collect();
    let population: String = (0..25).map(|n| format!("s{n} = 2\n")).collect();
    let study = Study::new(&[SMALL, &declared, "[population]\n", &population]);
    assert!(study.plot("--svg").words("dominance.svg").contains("13 others"));
    let ranking = study.words("win-rates.svg");
    assert!((0..25).all(|n| ranking.contains(&format!(" s{n} "))), "{ranking}");
}

#[test]
fn markup_in_names_stays_text() {
    let study = Study::new(&[SMALL, THREE, CASES]);
    for name in study.stems(".csv").into_iter().map(|stem| stem + ".csv").chain(["manifest.json".into()]) {
        study.write(&name, &study.text(&name).replace("lucifer", "<i>é&").replace("calm", "</title><b>"));
    }
    study.plot("--svg");
    for name in ["report.html", "sweep-shares.svg", "dominance.svg"] {
        let text = study.text(name);
        assert!(text.contains("&lt;i&gt;é&amp;") && text.contains("&lt;/title&gt;&lt;b&gt;"), "{name}");
        assert!(!text.contains("<i>") && !text.contains("<b>"), "{name}");
    }
}

#[test]
fn a_sweep_s_shape_chooses_its_charts() {
    let shapes: [(&[&str], &str); 7] = [
        (&[TWO_AXES, "[groups]\ng = ['angel']\n"], "dominance-maps group-maps phase-map share-maps"),
        (
            &[NOISE, "[groups]\ng = ['angel']\n"],
            "dominance population sweep-dominance sweep-groups sweep-shares sweep-win-rates",
        ),
        (&[NOISE], "dominance population sweep-dominance sweep-shares sweep-win-rates"),
        (&[CASES], "dominance population sweep-dominance sweep-shares sweep-win-rates"),
        (&[TWO_AXES], "dominance-maps phase-map share-maps"),
        (&[TWO_AXES, CASES], "dominance-maps-1 dominance-maps-2 phase-map share-maps-1 share-maps-2"),
        (
            &[TWO_AXES, "\"points.truth_tie\" = [[1, 1], [3, 3]]\n"],
            "effects-dominance effects-shares effects-win-rates",
        ),
    ];
    for (shape, charts) in shapes {
        let study = Study::new(&[&[SMALL, THREE], shape].concat());
        assert_eq!(study.plot("").stems(".png").join(" "), charts, "{shape:?}");
    }
}

#[test]
fn slices_replace_the_sweep_s_charts_and_a_point_s_sit_beside_them() {
    let study = Study::new(&[SMALL, THREE, TWO_AXES]);
    assert!(
        study.plot("--svg --x rules.noise").words("sweep-shares.svg").contains("Pooled over rules.bouts")
    );
    let slice = study.plot("--svg --where rules.noise=0.10").words("sweep-shares.svg");
    assert!(slice.contains("4 points where rules.noise = 0.1,"), "{slice}");

    let charts = study.plot("").plot("--point 5").stems(".png");
    let (of_point, of_sweep): (Vec<_>, Vec<_>) =
        charts.iter().partition(|chart| chart.starts_with("point-5-"));
    assert_eq!((of_point.len(), of_sweep.len()), (9, 3), "{charts:?}");
    assert!(study.stems(".svg").is_empty());
    assert_eq!(study.text("report.html").matches("<img").count(), 12);
}

#[test]
fn wrong_options_are_refused_with_advice() {
    let study = Study::new(&[SMALL, THREE, NOISE, CASES]);
    let mistakes = [
        ("--x rules.nosie", "did you mean `rules.noise`?"),
        ("--y noise", "did you mean `rules.noise`?"),
        ("--where case=hostil", "did you mean `hostile`?"),
        ("--where case", "expected KEY=VALUE"),
        ("--x case --y case", "the same key"),
        ("--colour angle=#112233", "did you mean `angel`?"),
        ("--colour angel=red", "expected NAME=#RRGGBB"),
        ("--colour angel=#+12345", "expected NAME=#RRGGBB"),
        ("--label rules.nosie=Noise", "did you mean `rules.noise`?"),
        ("--label rules.noise=", "expected KEY=TEXT"),
        ("--point 6", "from 0 to 5"),
        ("--point 1 --x case", "does not go with"),
        ("--size 0x9", "as in 2400x1500"),
        ("--gif --size 300x300", "no snapshots"),
    ];
    for (flags, advice) in mistakes {
        study.0.refused(&format!("plot out {flags}"), &[advice]);
    }
    assert!(study.stems(".png").is_empty());
}

#[test]
fn a_damaged_table_is_named_and_a_deleted_one_skipped() {
    let study = Study::new(&[SMALL, THREE]);
    let header = "point,round,strategy,count_mean,count_p10,count_p90,share_mean,share_p10,share_p90\n";
    let damages = [
        ("0,0,angel,1,1,1,NaN,0,1\n", "timeline.csv:2: share_mean: expected a number"),
        ("0,0,angel,1,1,1,7,0,1\n", "expected a number from 0 to 1"),
        ("0,0,stranger,1,1,1,1,0,1\n", "found `stranger`"),
        (
            "0,5,angel,1,1,1,1,0,1\n0,4,angel,1,1,1,1,0,1\n",
            "timeline.csv:3: round: expected rounds in rising order",
        ),
        ("0,0,angel,1,1", "timeline.csv"),
    ];
    for (rows, cause) in damages {
        study.write("timeline.csv", &format!("{header}{rows}"));
        study.0.refused("plot out --size 300x300", &[cause]);
    }
    fs::remove_file(study.0.path("out/timeline.csv")).unwrap();
    let charts = study.plot("").stems(".png");
    assert!(charts.contains(&"win-rates".into()) && !charts.contains(&"dominance".into()), "{charts:?}");
}

#[test]
fn a_sweep_s_summary_that_is_cut_off_is_refused() {
    let study = Study::new(&[SMALL, THREE, NOISE]);
    study.keep_rows("summary.csv", 6);
    study.0.refused("plot out", &["the last of the 3 points"]);
}

#[test]
fn a_lattice_is_animated_in_its_strategies_colours() {
    let study = Study::new(&[LATTICE, THREE]);
    let (_, still) = study.plot("--gif").picture("snapshots.png");
    assert!(count(&still, BLUE) > 100.0 && count(&still, VERMILION) > 100.0);

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let animation = options.read_info(fs::File::open(study.0.path("out/snapshots.gif")).unwrap()).unwrap();
    let frames: Vec<_> = animation.into_iter().map(Result::unwrap).collect();
    let rows = study.text("snapshots.csv").lines().skip(1).filter(|row| row.starts_with("0,0,")).count();
    assert_eq!(frames.len(), rows / 8);
    let first: Vec<[u8; 3]> = frames[0].buffer.chunks(4).map(|rgba| [rgba[0], rgba[1], rgba[2]]).collect();
    let ratio = count(&first, BLUE) / count(&first, VERMILION);
    assert!((ratio - 1.0).abs() < 0.1, "both start with 8 cells: {ratio}");
}

#[test]
fn a_shard_is_not_drawn_as_if_it_were_the_whole_run() {
    let Study(lab) = Study::new(&[SMALL, THREE]);
    lab.ok("run s.toml --out part --shard 1/2");
    lab.refused("plot part", &["shard 1/2", "merge"]);
}

#[test]
fn rounds_are_on_a_log_scale_only_if_all_happens_early() {
    let axis_is_log = |rounds: u32| {
        let scenario =
            format!("replicates = 4\nrounds = {rounds}\nstop.fixation = false\n[rules]\ncapacity = 60\n");
        let study = Study::new(&[&scenario, "[population]\nangel = 30\nlucifer = 30\n"]);
        study.plot("--svg").words("dominance.svg").contains("Round (log scale)")
    };
    assert_eq!([20, 1000].map(axis_is_log), [false, true]);
}

#[test]
fn a_sample_s_size_sets_how_many_ranges_pool_its_numbers() {
    for (points, ranges) in [(40, 3), (200, 7)] {
        let sample = format!(
            "[sample]\npoints = {points}\n\"rules.noise\" = {{ from = 0, to = 0.2 }}\n\
             \"rules.bouts\" = {{ from = 1, to = 20, scale = \"log\" }}\n"
        );
        let study = Study::new(&["replicates = 1\nrounds = 2\n", THREE, &sample]);
        let svg = study.plot("--svg").text("effects-shares.svg");
        let is_marker = |line: &&str| {
            (line.starts_with("<circle") || line.starts_with("<polygon")) && !line.contains("opacity")
        };
        let dots = svg.lines().filter(is_marker).count();
        let whole = study.plot("--svg --x rules.bouts").words("sweep-shares.svg");
        assert!(whole.contains(&format!("Pooled in {ranges} equal ranges of rules.bouts")), "{whole}");
        assert_eq!(dots, 2 * 3 * ranges + 3, "two keys and three strategies, and the legend");
    }
}

#[test]
fn a_table_s_chosen_levels_are_not_pooled() {
    let alone: String = (0..24).map(|row| format!("{},0\n", 1 + row % 8)).collect();
    let few: String = (1..=8).map(|bouts| format!("{bouts},0.{bouts}\n")).collect();
    let repeated: String = (0..32).map(|row| format!("{},0.{}\n", 1 + row % 8, row / 8)).collect();
    for rows in [alone, few, repeated] {
        let study = Study::of_table(&format!("rules.bouts,rules.noise\n{rows}"), "");
        let words = study.plot("--svg --x rules.bouts").words("sweep-shares.svg");
        assert!(!words.contains("equal ranges"), "{words}");
    }
}

#[test]
fn a_small_table_s_rows_stand_side_by_side() {
    let table = "rules.bouts,rules.noise\n1,0\n3,0.1\n2,0.1\n5,0.05\n";
    for (rest, chart) in [("", "sweep"), (CASES, "sweep"), ("[sweep]\nrounds = [5, 10]\n", "effects")] {
        let study = Study::of_table(table, rest);
        let words = study.plot("--svg").words(&format!("{chart}-shares.svg"));
        assert!(words.contains("1 / 0 3 / 0.1 2 / 0.1 5 / 0.05"), "{words}");
        assert!(words.contains("rules.bouts / rules.noise") && !words.contains("Bands"), "{words}");
    }
}

#[test]
fn a_number_that_no_point_has_is_answered_with_the_values() {
    let bouts: Vec<u32> = (1..=25).collect();
    let sweep = format!("[sweep]\n\"rules.noise\" = [0.1, 0, 0.01]\n\"rules.bouts\" = {bouts:?}\n");
    let Study(lab) = Study::new(&["replicates = 1\nrounds = 1\n", THREE, &sweep]);
    lab.refused("plot out --where rules.noise=0.05", &["the values are 0, 0.01, 0.1"]);
    lab.refused("plot out --where rules.bouts=26", &["the values are 1, 2, 3,", "20, … up to 25"]);
}

#[test]
fn a_chosen_colour_is_its_strategy_s_alone_in_stills_and_animations() {
    const CHOSEN: [u8; 3] = [0x12, 0xef, 0x34];
    let study = Study::new(&[LATTICE, THREE]);
    study.plot("--svg --gif --colour Lucifer=#12EF34 --color streetfighter=#0072b2");
    let svg = study.text("dominance.svg");
    let lines: Vec<&str> = svg.lines().collect();
    let swatch =
        |name: &str| lines.windows(2).find(|pair| pair[1].contains(&format!(">{name}<"))).unwrap()[0];
    assert!(swatch("lucifer").contains("#12ef34") && swatch("streetfighter").contains("#0072b2"));
    assert!(
        swatch("angel").contains("#882255"),
        "a spare colour, and no other contestant's: {}",
        swatch("angel")
    );
    let animation = gif::Decoder::new(fs::File::open(study.0.path("out/snapshots.gif")).unwrap()).unwrap();
    assert!(animation.global_palette().unwrap().as_chunks().0.contains(&CHOSEN));
}

#[test]
fn a_bare_chart_keeps_only_its_legend_and_axes() {
    let words = Study::new(&[SMALL, THREE, CASES]).plot("--svg --bare").words("sweep-shares.svg");
    assert!(words.starts_with("angel lucifer") && words.contains("calm hostile"), "{words}");
    assert!(["Final share by", "averaged", "seed"].iter().all(|text| !words.contains(text)), "{words}");
}

#[test]
fn a_label_replaces_its_key_and_stays_text() {
    let study = Study::new(&[SMALL, THREE, NOISE]);
    study.plot("--svg --label 'rules.noise=<b>ε = 0.5x'");
    for name in ["sweep-shares.svg", "dominance.svg"] {
        let svg = study.text(name);
        assert!(
            svg.contains("&lt;b&gt;ε = 0.5x") && !svg.contains("<b>") && !svg.contains("noise"),
            "{name}"
        );
    }
}
