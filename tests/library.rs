//! The library does all that the command line does, in memory and in folders.

mod common;

use std::error::Error as _;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use common::Lab;
use rockbluff::rows::*;
use rockbluff::*;
use serde_json::json;

/// It has every table of `run`, and names that a CSV file must guard.
const EVERYTHING: &str = "replicates = 5\nrounds = 12\npopulation = { angel = 8, lucifer = 8, '=a,\"b' = 8 }\n\
                          strategies.'=a,\"b'.evolve = true\nspace = { kind = 'lattice', width = 6, height = 5 }\n\
                          cases = { '-x' = {}, y.rules.bouts = 2 }\nsweep.'rules.noise' = [0, 0.1]";

fn everything() -> Scenario {
    Loader::new().parse("s", EVERYTHING).unwrap()
}

fn pair() -> Loader {
    Loader::new()
        .with("replicates", 4)
        .with("rounds", 5)
        .with("population", json!({ "angel": 10, "lucifer": 10 }))
}

fn play(scenario: &Scenario) -> Results {
    Experiment::run(scenario).unwrap().play(&Options::new()).unwrap()
}

fn experiments(scenario: &Scenario) -> [(Experiment, &'static str); 4] {
    let (mut matrix, mut invade, mut theory) =
        (MatrixOptions::default(), InvadeOptions::default(), TheoryOptions::default());
    (matrix.point, matrix.fights, invade.point, theory.point, theory.selection) =
        (Some(1), 9, Some(1), Some(1), Some(0.2));
    [
        (Experiment::run(scenario).unwrap(), "run"),
        (Experiment::matrix(scenario, &matrix).unwrap(), "matrix --point 1 --fights 9"),
        (Experiment::invade(scenario, &invade).unwrap(), "invade --point 1"),
        (Experiment::theory(scenario, &theory).unwrap(), "theory --point 1 --selection 0.2"),
    ]
}

#[track_caller]
fn assert_same_values(first: &Results, second: &Results) {
    assert!(first.tables().len() >= 2 && first.tables() == second.tables(), "{first:?} and {second:?}");
    for name in first.tables() {
        assert!(first.table(&name).unwrap() == second.table(&name).unwrap(), "{name} differs");
    }
    assert_eq!(first.text("evolved.toml").unwrap(), second.text("evolved.toml").unwrap());
}

#[test]
fn results_in_memory_are_those_of_the_command_lines_folder_and_are_drawn_alike() {
    let (lab, mut plot) = (Lab::new(), PlotOptions::default());
    plot.size = Some("400x400".into());
    lab.write("s.toml", EVERYTHING);
    for (experiment, command) in experiments(&everything()) {
        lab.ok(&format!("{command} s.toml --no-charts --force --out out"));
        let (in_memory, in_folder) =
            (experiment.play(&Options::new()).unwrap(), open(lab.path("out")).unwrap());
        assert_same_values(&in_memory, &in_folder);
        assert_eq!(in_memory.tables().len(), lab.tables("out").len());
        assert!(in_memory.folder().is_none() && in_memory.files().is_empty());

        let names: Vec<_> =
            plot.plot(lab.path("out")).unwrap().pictures.into_iter().map(|own| own.name).collect();
        let pictures = plot.draw(&in_memory).unwrap().pictures;
        assert!(pictures.len() > 2 && pictures.iter().map(|picture| &picture.name).eq(&names));
        for Picture { name, bytes, .. } in pictures {
            assert!(
                bytes == std::fs::read(lab.path(&format!("out/{name}"))).unwrap(),
                "{command}: {name} differs"
            );
        }
    }
}

#[test]
fn typed_rows_have_the_values_of_the_csv_files() {
    let (lab, results) = (Lab::ran(EVERYTHING), play(&everything()));
    let (rows, text) = (results.rows::<SummaryRow>().unwrap(), lab.rows("out/summary.csv"));
    assert_eq!((rows.len(), &rows), (12, &open(lab.path("out")).unwrap().rows().unwrap()));
    for (row, cells) in rows.iter().zip(&text) {
        let numbers =
            ["point", "rules.noise", "win_low", "share_mean", "win_sd"].map(|column| cells.number(column));
        assert_eq!(
            [
                row.point.into(),
                row.keys.number("Rules.Noise").unwrap(),
                row.win_low,
                row.share_mean,
                row.win_sd.unwrap()
            ],
            numbers
        );
    }
    assert_eq!((rows[0].strategy.as_str(), rows[0].keys.get("case")), ("=a,\"b", Some("-x")));
    let runs = results.table("runs").unwrap();
    let finals: Vec<_> = runs.column("final").unwrap().map(|cell| cell.number().unwrap()).collect();
    assert_eq!((runs.len(), finals), (60, common::numbers(&lab.rows("out/runs.csv"), "final")));
    assert!(
        results
            .rows::<RunRow>()
            .unwrap()
            .iter()
            .all(|row| row.extinct_round.is_some() == (row.final_count == 0))
    );
    assert!(results.table("sumary").unwrap_err().to_string().contains("did you mean `summary`?"));
}

#[test]
fn a_scenario_of_values_is_the_scenario_of_its_text() {
    let text = "replicates = 4\nrounds = 5\npopulation = { angel = 10, lucifer = 10 }\npoints.lie_win = [9, -9]\nsweep.'rules.noise' = [0, 0.5]";
    let by_keys =
        pair().with("points.lie_win", [9, -9]).with("sweep.rules.noise", [0.0, 0.5]).build("s").unwrap();
    let whole = Loader::new().from_values("s", text.parse::<toml::Table>().unwrap()).unwrap();
    for scenario in [by_keys, whole] {
        assert_same_values(&play(&scenario), &play(&Loader::new().parse("s", text).unwrap()));
    }
}

#[test]
fn shards_merge_and_results_compare_without_a_folder() {
    let (lab, scenario) = (Lab::new(), everything());
    let shards = [1, 2].map(|index| {
        let mut options = Options::folder(lab.path(&format!("part{index}")));
        options.shard = Some(Shard::new(index, 2).unwrap());
        Experiment::run(&scenario).unwrap().play(&options).unwrap().folder().unwrap().to_owned()
    });
    let whole = play(&scenario);
    assert_same_values(&merge(&Loader::new(), &shards, &Options::new()).unwrap(), &whole);

    lab.write("s.toml", EVERYTHING);
    lab.ok("run s.toml --no-charts");
    lab.ok("compare output/s --no-charts");
    let compared = compare(&whole, None, &CompareOptions::default(), &Options::new()).unwrap();
    assert_same_values(&compared, &open(lab.path("output/s-compare")).unwrap());
    let settings = compared.rows::<SettingRow>().unwrap();
    assert!(settings.len() == 2 && settings.iter().all(|row| row.setting == "rules.bouts"), "{settings:?}");
}

#[test]
fn a_replay_gives_typed_fights_that_end_as_the_results_do_and_can_be_stopped() {
    let scenario = everything();
    let (replay, mut fights) = (Replay::new(&scenario, 3, 2).unwrap(), Vec::new());
    let keep = |fight: &Fight| {
        fights.push(fight.clone());
        ControlFlow::Continue(())
    };
    assert!(replay.fights(&Cancel::default(), keep).unwrap().is_empty());
    let mut runs = play(&scenario).rows::<RunRow>().unwrap();
    runs.retain(|row| (row.point, row.replicate) == (3, 2));
    let last = fights.last().unwrap();
    assert_eq!(
        (last.number, &last.counts),
        (Some(runs[0].fights), &runs.iter().map(|row| row.final_count).collect())
    );
    let births =
        fights.iter().flat_map(|fight| [fight.attacker.child, fight.defender.child]).flatten().count();
    assert_eq!(births as u64, runs.iter().map(|row| row.births).sum::<u64>());

    let mut seen = 0;
    let three = |_: &Fight| {
        seen += 1;
        if seen < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    replay.fights(&Cancel::default(), three).unwrap();
    assert_eq!(seen, 3);
}

#[test]
fn progress_is_told_and_a_listener_can_cancel() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let ear = heard.clone();
    let options = Options::new()
        .on_progress(move |progress| ear.lock().unwrap().push((progress.played, progress.total)));
    Experiment::run(&everything()).unwrap().play(&options).unwrap();
    let heard = heard.lock().unwrap();
    assert!(
        heard.is_sorted() && heard.first() == Some(&(0, 20)) && heard.last() == Some(&(20, 20)),
        "{heard:?}"
    );

    let endless = pair().with("rounds", 1e9).with("stop.fixation", false).build("s").unwrap();
    for threads in [1, 3] {
        let cancel = Cancel::default();
        let stop = cancel.clone();
        let mut options = Options::new().on_progress(move |_| stop.cancel());
        (options.threads, options.cancel) = (Some(threads), cancel);
        assert_eq!(
            Experiment::run(&endless).unwrap().play(&options).unwrap_err().kind(),
            ErrorKind::Interrupted
        );
    }
}

#[test]
fn the_library_checks_options_and_names_no_flag() {
    let scenario = pair().build("s").unwrap();
    let (mut matrix, mut theory, mut options) =
        (MatrixOptions::default(), TheoryOptions::default(), Options::new());
    (matrix.fights, theory.selection, options.threads) = (0, Some(f64::NAN), Some(0));
    let mut invade = InvadeOptions::default();
    invade.point = Some(99);
    let crowded = pair().with("rules.capacity", 5).ignoring_counts().build("s").unwrap();
    assert!(Experiment::invade(&crowded, &InvadeOptions::default()).is_ok());
    for (error, key) in [
        (Experiment::matrix(&scenario, &matrix).unwrap_err(), "fights"),
        (Experiment::theory(&scenario, &theory).unwrap_err(), "selection"),
        (Experiment::run(&scenario).unwrap().play(&options).unwrap_err(), "threads"),
        (Experiment::invade(&everything(), &invade).unwrap_err(), "point"),
        (
            Experiment::run(&scenario)
                .unwrap()
                .slurm_script(&SlurmOptions::new(0), &Options::folder("x"))
                .unwrap_err(),
            "jobs",
        ),
        (Experiment::run(&crowded).unwrap_err(), "population"),
        (pair().with("rules.noise", f64::NAN).build("s").unwrap_err(), "rules.noise"),
        (pair().set("rules.noise", "2").build("s").unwrap_err(), "rules.noise"),
    ] {
        assert_eq!((error.kind(), error.place().key.as_deref()), (ErrorKind::Input, Some(key)), "{error}");
        assert!(
            error.to_string().contains(key)
                && !error.to_string().contains(['\0'])
                && !error.to_string().contains("--"),
            "{error}"
        );
    }
}

#[test]
fn an_error_has_its_place_and_its_source() {
    let error =
        Loader::new().parse("text", "population.angel = 5\n[sweep]\n'rules.noise' = [0, 7]").unwrap_err();
    let Place { file, line, key, point, .. } = error.place().clone();
    assert_eq!((file, line, key, point), (Some("text".into()), Some(3), Some("rules.noise".into()), Some(1)));

    let error = Loader::new().load("no/such/file.toml").unwrap_err();
    let cause = error.source().and_then(|source| source.downcast_ref::<std::io::Error>());
    assert_eq!(cause.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
    assert_eq!(error.place().file, Some("no/such/file.toml".into()));
}

/// Honest until it has lost points, and then it panics.
struct Touchy;

impl Agent for Touchy {
    fn attack(&mut self, _: Name, _: &mut Dice) -> Attack {
        Attack { item: Item::Rock, promise: Item::Rock }
    }

    fn defend(&mut self, _: Name, promise: Item, _: &mut Dice) -> Item {
        promise
    }

    fn results(&mut self, report: &Report) {
        assert!(report.point_change >= 0, "cheated by {}", report.foe);
    }
}

#[test]
fn a_report_and_a_setting_can_be_made_to_test_an_agent() {
    let stab = Attack { item: Item::Paper, promise: Item::Rock };
    let harsh = pair().with("points.lie_win", [7, -8]).build("s").unwrap().setting(0).unwrap();
    let [usual, cheated] = [Setting::default(), harsh]
        .map(|setting| Report::new(&setting, Name::new(2), false, stab, Item::Rock, 10));
    assert_eq!(
        (usual.point_change, usual.points, usual.outcome(), usual.foe_item),
        (-5, 5, Outcome::Lost, Item::Paper)
    );
    assert_eq!(
        (cheated.point_change, Report::new(&harsh, Name::new(2), true, stab, Item::Rock, 10).points),
        (-8, 17)
    );
    assert!(std::panic::catch_unwind(|| (|| Touchy).agent(&harsh).results(&cheated)).is_err());
}

#[test]
fn a_panicking_agent_is_an_error_in_every_experiment() {
    let (lab, loader) = (Lab::new(), Loader::new().strategy("touchy", || Touchy));
    let scenario = loader
        .parse("s", "population = { touchy = 5, lucifer = 5 }\nsweep.'rules.capacity' = [10, 11]")
        .unwrap();
    for (threads, (experiment, name)) in
        [1, 4].into_iter().flat_map(|threads| experiments(&scenario).map(|one| (threads, one)))
    {
        for mut options in [Options::new(), Options::folder(lab.path(name))] {
            options.threads = Some(threads);
            let error = experiment.play(&options).unwrap_err();
            assert!(
                error.kind() == ErrorKind::Failed && error.to_string().contains("panicked: cheated by agent"),
                "{error}"
            );
        }
    }
    let replayed =
        Replay::new(&scenario, 0, 0).unwrap().fights(&Cancel::default(), |_| ControlFlow::Continue(()));
    assert_eq!(replayed.unwrap_err().kind(), ErrorKind::Failed);
}

#[test]
fn results_never_give_the_tables_that_replaced_theirs() {
    let folder = tempfile::tempdir().unwrap();
    let play = |seed: u32| {
        let loader = Loader::new().with("seed", seed).with("replicates", 2).with("rounds", 3);
        let scenario = loader.with("population.wash", 10).build("small").unwrap();
        let mut options = Options::folder(folder.path());
        (options.force, options.charts) = (true, false);
        Experiment::run(&scenario).unwrap().play(&options).unwrap()
    };
    let (first, again) = (play(1), play(1));
    assert_eq!(first.table("runs").unwrap(), again.table("runs").unwrap());
    play(2);
    assert!(first.table("runs").unwrap_err().to_string().contains("other results have been written there"));
}

#[test]
fn a_revised_scenario_keeps_its_supplied_files() {
    let text = "population.angel = 2\nspace = { kind = 'graph', edges = 'ring.txt' }";
    let scenario = Loader::new().file("ring.txt", "1 2\n2 3\n3 1\n").parse("ring", text).unwrap();
    let revised = Loader::new().with("replicates", 7).revise(&scenario).unwrap();
    assert_eq!((scenario.replicates(), revised.replicates()), (100, 7));
    assert_eq!(revised.notes(), ["ring.txt has 3 nodes and 3 edges."]);
}

#[test]
fn results_too_large_for_memory_are_refused_before_any_play() {
    let text = "replicates = 1e9\npopulation.angel = 2\nsweep.rounds = { from = 1, to = 1000, step = 1 }";
    let experiment = Experiment::run(&Loader::new().parse("huge", text).unwrap()).unwrap();
    let error = experiment.play(&Options::new()).unwrap_err();
    assert!(error.to_string().contains("pass `out` to write them to a folder"), "{error}");
}
