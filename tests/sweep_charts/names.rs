//! `--rename`, `--hide`, `--group`, and colours.

use rockbluff::rows::{BehaviourRow, ExchangeRow, MatrixRow, RunRow, StationaryRow, SummaryRow};
use rockbluff::{InvadeOptions, MatrixOptions, TheoryOptions};

use crate::*;

const HONEST: &str = "--group honest=grim,tit-for-tat";

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

#[test]
fn a_group_s_measures_are_those_that_the_scenario_s_own_group_gets() {
    let (plain, declared) =
        (run(&[DUEL, TWO_KEYS]), run(&[DUEL, TWO_KEYS, "[groups]\nhonest = ['grim', 'tit-for-tat']"]));
    let measures =
        ["dominance", "share", "survival", "win"].map(|own| format!("--measure {own}.honest")).join(" ");
    let flags = format!("{measures} --lines rules.bouts --bare");
    assert!(chart(&plain, "measure", &format!("{flags} {HONEST}")) == chart(&declared, "measure", &flags));
    assert!(chart(&declared, "sweep-groups", &format!("--x {LIE} --rename honest=Fair")).says("Fair"));
}

#[test]
fn a_group_of_one_has_its_member_s_means_and_intervals() {
    let results = run(&[DUEL, TWO_KEYS]);
    let charts = ["win-rates", "extinction", "population", "behaviour"].map(|name| (name, "--point 4"));
    for (name, flags) in charts.into_iter().chain([("sweep-shares", "--x rules.bouts"), ("phase-map", "")]) {
        let with = |more: &str| chart(&results, name, &format!("--bare {flags} {more}"));
        assert!(
            with("--group last=tit-for-tat --colour last=#123456")
                == with("--rename tit-for-tat=last --colour tit-for-tat=#123456"),
            "{name}"
        );
    }
}

#[test]
fn a_group_wins_lives_and_fights_as_one_strategy() {
    // The two together outnumber `lucifer` for a while, though neither does alone.
    let results =
        run(&["replicates = 20\nrounds = 6\nrules = { capacity = 24, bouts = 2, start_points = 6 }\n\
                         population = { grim = 7, lucifer = 10, tit-for-tat = 7 }"]);
    let runs = results.rows::<RunRow>().unwrap();
    let ends = runs.chunks(3).map(|own| (own[0].final_count + own[2].final_count, own[1].final_count));
    let wins =
        ends.map(|(honest, liars)| (1.0 + f64::from(honest.cmp(&liars) as i8)) / 2.0).sum::<f64>() / 20.0;
    let apart = 1.0 - results.rows::<SummaryRow>().unwrap()[1].win_rate;
    let svg = chart(&results, "win-rates", HONEST);
    assert!(
        wins > apart && svg.says(&percent(wins)) && !svg.says(&percent(apart)),
        "{wins} {apart} {:?}",
        svg.texts()
    );

    let svg = chart(&results, "extinction", &format!("{HONEST} --hide lucifer"));
    let alive = runs.chunks(3).filter(|own| own[0].final_count + own[2].final_count > 0).count();
    assert_close(&[*svg.curves(svg.swatch("honest"))[0].last().unwrap()], &[alive as f64 / 20.0]);

    let rows = results.rows::<BehaviourRow>().unwrap();
    let lie_rate = (rows[0].lies + rows[2].lies) as f64 / (rows[0].attacks + rows[2].attacks) as f64;
    let svg = chart(&results, "behaviour", HONEST);
    assert!(svg.says(&percent(lie_rate)) && svg.says("A group's interval is not known"));
    assert_eq!(
        svg.texts().iter().filter(|text| text.starts_with('[')).count(),
        2,
        "only lucifer has intervals"
    );
    assert_eq!(chart(&results, "population", HONEST).bands().len(), 1, "and only it has a band");

    let mut rows = results.rows::<ExchangeRow>().unwrap();
    rows.retain(|row| row.strategy == "lucifer" && row.foe != "lucifer");
    let points = (rows[0].points_net + rows[1].points_net) / (rows[0].fights + rows[1].fights) as f64;
    assert!(chart(&results, "exchanges", HONEST).says(&format!("{:.2}", points.abs())));
}

#[test]
fn the_hidden_keep_their_room_and_their_wins() {
    let results = run(&[DUEL, TWO_KEYS]);
    let map = chart(&results, "phase-map", "--hide lucifer");
    let cells = |svg: &Svg, colour| {
        svg.filled("rect", colour).iter().filter(|own| own.number("height") > 40.0).count()
    };
    let led = cells(&chart(&results, "phase-map", ""), VERMILION);
    assert!(led > 0 && cells(&map, map.swatch("other")) == led);
    assert!(!chart(&results, "dominance", "--point 0 --hide lucifer").says("nobody alive"));
    assert!(!chart(&results, "win-rates", "--point 0 --hide lucifer").says("Nobody wins"));
}

#[test]
fn no_chart_of_any_command_has_a_name_that_was_changed_or_hidden() {
    let three = scenario(&[
        "replicates = 2\nrounds = 3\nrules.capacity = 12\npopulation = { grim = 4, lucifer = 4, wash = 4 }",
    ]);
    let lattice = "replicates = 2\nrounds = 3\nspace = { kind = 'lattice', width = 4, height = 4 }\n\
                   population = { grim = 4, lucifer = 4, wash = 4 }";
    for results in [
        run(&[lattice]),
        play(Experiment::invade(&three, &InvadeOptions::default())),
        play(Experiment::theory(&three, &TheoryOptions::default())),
    ] {
        let pictures = options("--rename lucifer=<Liar> --hide GRIM").draw(&results).unwrap().pictures;
        let charts: Vec<_> = pictures.into_iter().filter(|own| own.name.ends_with(".svg")).collect();
        assert!(charts.len() >= 2);
        for picture in charts {
            let svg = Svg(String::from_utf8(picture.bytes).unwrap());
            assert!(
                svg.says("&lt;Liar&gt;") && !svg.says("lucifer") && !svg.says("grim"),
                "{}",
                picture.name
            );
        }
    }
}

#[test]
fn a_group_has_its_members_mean_points_and_the_sum_of_their_long_run_shares() {
    let three = scenario(&[&DUEL.replace("rounds = 30", "rounds = 2")]);
    let matrix = play(Experiment::matrix(&three, &MatrixOptions::default()));
    let mut rows = matrix.rows::<MatrixRow>().unwrap();
    rows.retain(|row| row.strategy != "lucifer" && row.foe != "lucifer");
    let mean = rows.iter().flat_map(|row| row.points_mean).sum::<f64>() / 4.0;
    assert!(chart(&matrix, "matrix", HONEST).says(&format!("{:.2}", mean.abs())));

    let theory = play(Experiment::theory(&three, &TheoryOptions::default()));
    let liars = theory.rows::<StationaryRow>().unwrap().into_iter().find(|row| row.strategy == "lucifer");
    assert!(chart(&theory, "stationary", HONEST).says(&percent(1.0 - liars.unwrap().share)));
    assert_refused(&matrix, "--measure lie_rate", "not of `matrix`");
}

#[test]
fn a_strategy_has_one_colour_in_every_folder() {
    for others in ["angel = 1", "dummy = 1, angel = 1, grim = 1", "wash = 1"] {
        let results =
            run(&[&format!("replicates = 1\nrounds = 1\npopulation = {{ lucifer = 1, {others} }}")]);
        assert_eq!(chart(&results, "dominance", "--rename lucifer=Liar").swatch("Liar"), VERMILION);
    }
}

#[test]
fn mistaken_names_are_refused_with_advice() {
    let results = run(&[&DUEL.replace("rounds = 30", "rounds = 1")]);
    for (flags, cause) in [
        ("--hide grin", "did you mean `grim`?"),
        ("--hide grim --hide lucifer --hide tit_for_tat", "leaves no strategy"),
        ("--rename grim", "expected NAME=TEXT"),
        ("--rename grin=G", "did you mean `grim`?"),
        ("--rename grim=lucifer", "is called that too"),
        ("--group honest", "expected NAME=A,B"),
        ("--group honest=grim,tit-for-tit", "did you mean `tit-for-tat`?"),
        ("--group lucifer=grim", "already the name"),
        ("--group a=grim --group b=grim", "already in another group"),
        ("--group a=grim,lucifer --hide grim", "in the group `a`"),
    ] {
        assert_refused(&results, flags, cause);
    }
}
