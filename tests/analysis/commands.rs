//! What the comparison commands have in common.

use crate::common::Lab;
use crate::{CYCLE, assert_says, lab_with};
#[cfg(unix)]
use crate::{
    common::{having, numbers},
    row_of,
};

const STUDIES: [(&str, &str); 3] =
    [("matrix", "matrix.csv"), ("invade", "invasion.csv"), ("theory", "matrix.csv")];

const NOISY: &str = "replicates = 60\nrounds = 50\n[rules]\ncapacity = 15\nnoise = 0.1\n";

#[test]
fn the_bytes_depend_on_the_seed_and_not_on_the_threads() {
    // `theory` samples only the pairs with a learner, and only in longer duels.
    let lab = lab_with(&format!("{NOISY}bouts = 4\n{CYCLE}best-reply = 0"));
    for (command, table) in STUDIES {
        for (out, flags) in [("one", "--threads 1"), ("seven", "--threads 7"), ("other", "--seed 2")] {
            lab.ok(&format!("{command} s.toml --no-charts --force --out {out} {flags}"));
        }
        lab.assert_same_tables("one", "seven");
        assert_ne!(lab.read(&format!("one/{table}")), lab.read(&format!("other/{table}")));
    }
}

#[test]
fn a_pair_does_not_depend_on_the_rest_of_the_population() {
    let lab = lab_with(&format!("{NOISY}{CYCLE}"));
    for (command, table) in STUDIES {
        lab.ok(&format!("{command} s.toml --no-charts --force --out all"));
        lab.ok(&format!(
            "{command} s.toml --no-charts --force --out two --set 'population={{lucifer=1,streetfighter=0}}'"
        ));
        // A verdict is corrected for the number of pairs.
        let figures = |folder: &str| -> Vec<String> {
            let text = lab.read(&format!("{folder}/{table}"));
            let lines = text.lines().filter(|line| !line.contains("angel"));
            lines.map(|line| line.trim_end_matches(char::is_alphabetic).into()).collect()
        };
        assert_eq!(figures("all"), figures("two"));
    }
}

#[test]
fn one_point_of_several_can_be_chosen() {
    let lab = lab_with(&format!("{NOISY}{CYCLE}[sweep]\n'points.lie_tie' = [[0, 0], [1, 1]]"));
    for (command, _) in STUDIES {
        lab.refused(&format!("{command} s.toml --point 2"), &["last point is 1"]);
        lab.ok(&format!("{command} s.toml --no-charts --force --out chosen --point 1"));
        lab.ok(&format!("{command} s.toml --no-charts --force --out held --set 'points.lie_tie=[1, 1]'"));
        lab.assert_same_tables("chosen", "held");
        lab.refused(
            &format!("{command} s.toml --out chosen --point 0"),
            &["different experiment", "--point"],
        );
    }
}

#[test]
fn a_dry_run_counts_the_games_and_writes_nothing() {
    let lab = lab_with(&format!("{NOISY}{CYCLE}"));
    for (command, games) in [("matrix", "720"), ("invade", "360"), ("theory", "duels        12")] {
        assert_says(&lab.ok(&format!("{command} s.toml --dry-run")).stdout, games);
    }
    assert!(!lab.path("output").exists());
}

#[test]
fn plot_redraws_each_folder_from_its_tables_and_names_stay_text() {
    let name = "'<b>Žofia, \"naïve\"</b>'";
    let lab = Lab::ran(&format!(
        "{NOISY}[population]\nangel = 5\nlucifer = 5\n{name} = 1\n[strategies.{name}]\nattack = 'trap'\n\
         [cases.a]\n[cases.b]\nrounds = 2"
    ));
    let commands = [
        ("matrix s.toml --point 0", "matrix", "matrix"),
        ("invade s.toml --point 0", "invade", "invasion-graph"),
        ("theory s.toml --point 0", "theory", "simplex"),
        ("compare out", "compare", "comparison"),
    ];
    let reports = commands.map(|(command, folder, _)| {
        lab.ok(command);
        let report = format!("output/s-{folder}/report.html");
        let page = lab.read(&report);
        lab.ok(&format!("{command} --no-charts --force"));
        assert!(!lab.path(&report).exists());
        page
    });
    std::fs::remove_file(lab.path("s.toml")).unwrap();
    std::fs::remove_dir_all(lab.path("out")).unwrap();
    for ((_, folder, chart), report) in commands.into_iter().zip(reports) {
        assert_says(&lab.ok(&format!("plot output/s-{folder}")).stdout, &format!("{chart}.png"));
        assert!(lab.read(&format!("output/s-{folder}/report.html")) == report, "{folder}");
        assert!(report.contains("&lt;b&gt;Žofia") && !report.contains("<b>"), "{folder}");
    }
}

/// `Bot` plays as lucifer does. `Broken` cannot attack, and `Crash` fails after its first fight.
#[cfg(unix)]
pub const BOTS: &str = r#"
class Bot:
    def Attack(self, foe):
        return "Scissors", "Paper"
    def Defend(self, foe, promise):
        return {"Rock": "Paper", "Paper": "Scissors", "Scissors": "Rock"}[promise]
    def Results(self, *results):
        pass

class Broken(Bot):
    def Attack(self, foe):
        raise ValueError("no idea")

class Crash(Bot):
    def Results(self, *results):
        raise ValueError("a bug")
"#;

#[cfg(unix)]
fn lab_with_bot(class: &str) -> Lab {
    let lab = lab_with(&format!(
        "replicates = 4\n[rules]\ncapacity = 4\n[population]\nangel = 1\nbot = 1\n\
         [strategies.bot]\ntimeout = 30\npython = 'bot.py:{class}'"
    ));
    lab.write("bot.py", BOTS);
    lab
}

#[cfg(unix)]
#[test]
fn outside_agents_duel_and_invade() {
    let (lab, program) = (lab_with_bot("Bot"), crate::common::project_file("examples/agents/honest.sh"));
    std::fs::copy(program, lab.path("honest.sh")).unwrap();
    let shell =
        "--set population.shell=1 --set 'strategies.shell={command=[\"sh\", \"honest.sh\"], timeout=30}'";
    lab.ok(&format!("matrix s.toml --no-charts --out duels --fights 10 {shell}"));
    assert_eq!(
        numbers(&lab.rows("duels/matrix.csv"), "points_mean"),
        [3.0, -4.0, 3.0, 4.0, 0.0, 4.0, 3.0, -4.0, 3.0]
    );
    lab.ok("invade s.toml --no-charts --out invasions --replicates 40 --rounds 100");
    let rows = lab.rows("invasions/invasion.csv");
    assert!(rows[0].number("fixed") > 10.0 && rows[1].number("fixed") == 0.0, "{rows:?}");
    assert!(lab.rows("duels/faults.csv").is_empty() && lab.rows("invasions/faults.csv").is_empty());
}

#[cfg(unix)]
#[test]
fn faults_are_recorded_and_warned_of_or_stop_a_strict_run() {
    let lab = lab_with_bot("Broken");
    for command in ["matrix", "invade"] {
        assert_says(&lab.ok(&format!("{command} s.toml --out {command} --no-strict")).stderr, "faults.csv");
        let faults = lab.rows(&format!("{command}/faults.csv"));
        assert!(faults.len() >= 8 && having(&faults, "strategy", "bot") == faults);
        let strict = lab.call(&format!("{command} s.toml --strict"));
        assert!(strict.status == Some(1) && strict.stderr.contains("bot faulted"), "{strict:?}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_fault_forfeits_the_rest_of_a_duel() {
    let lab = lab_with_bot("Crash");
    // It wins its first fight against angel, and then every attack loses it 3 and every defence 5, while angel gets 4.
    // Against itself the first fight is a tie of two liars.
    for (fights, bot, against_itself) in
        [(10, (4.0 - 37.0) + (4.0 - 35.0), -37.0 - 35.0), (3, (4.0 - 8.0) + (4.0 - 8.0), -16.0)]
    {
        lab.ok(&format!("matrix s.toml --no-charts --no-strict --force --out out --fights {fights}"));
        let (pairs, fights) = (lab.rows("out/matrix.csv"), f64::from(fights));
        let angel = -5.0 - 3.0 + 4.0 * 2.0 * (fights - 1.0);
        for (pair, points) in
            [(["bot", "angel"], bot), (["angel", "bot"], angel), (["bot", "bot"], against_itself)]
        {
            let row = row_of(&pairs, [("strategy", pair[0]), ("foe", pair[1])]);
            assert!((row.number("points_mean") - points / (2.0 * fights)).abs() < 1e-9, "{row:?}");
        }
        let ranking = lab.rows("out/ranking.csv");
        assert_eq!(
            [&ranking[1]["strategy"], &ranking[1]["faults"], &ranking[0]["faults"]],
            ["bot", "24", "0"]
        );
    }
    lab.ok("theory s.toml --no-charts --no-strict --out theory");
}

#[cfg(unix)]
#[test]
fn a_bot_that_cheats_once_and_fails_ranks_last() {
    let lab = lab_with(
        "replicates = 2\npopulation = { crash = 1, tit-for-tat = 1, grim = 1, wash = 1, lucifer = 1, angel = 1 }\n\
         strategies.crash = { python = 'bot.py:Crash', timeout = 30 }",
    );
    lab.write("bot.py", BOTS);
    lab.ok("matrix s.toml --no-charts --no-strict --out out");
    let ranking = lab.rows("out/ranking.csv");
    assert_eq!([&ranking[5]["strategy"], &ranking[5]["rank"]], ["crash", "6"]);
    // In each of four duels it fails once against each of five foes, and twice against itself.
    assert_eq!(numbers(&ranking, "faults"), [0.0, 0.0, 0.0, 0.0, 0.0, 28.0]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_work_and_leaves_an_unfinished_folder() {
    use rustix::process::{Pid, Signal, kill_process};
    let lab = lab_with(CYCLE);
    for (command, table) in STUDIES {
        let endless = format!("{command} s.toml --quiet --replicates 1000000000 --out {command}");
        let mut child = lab.command(&endless).spawn().unwrap();
        while !lab.path(&format!("{command}/manifest.json")).exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(!lab.path(&format!("{command}/{table}")).exists());
        lab.refused(&format!("plot {command}"), &["unfinished"]);
    }
}
