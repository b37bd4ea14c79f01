//! What a scenario may say about trust, and what is refused.

use crate::common::{Lab, lab_with};

const FEW: &str = "rounds = 5\nreplicates = 3\n";

#[test]
fn mistakes_are_refused_with_their_cause() {
    let own = "population.own = 5\nstrategies.own";
    let cases: [(String, &[&str]); 20] = [
        (format!("{own}.if_warned.defend = 'parry'"), &["if_warned", "[detection]"]),
        (format!("detection.hit = 1\n{own}.states.a.if_foe_bad.attack = 'stab'"), &["if_foe_bad", "[reputation]"]),
        ("population.watchman = 5\nreputation = {}".into(), &["watchman", "[detection]"]),
        (format!("detection.hit = 1\n{own}.if_warned.attack = 'stab'"), &["only defenders are warned"]),
        (format!("detection.hit = 1\n{own}.if_warned = 'parry'"), &["defend = \"counter\""]),
        (format!("reputation = {{}}\n{own}.if_foe_bad = {{}}"), &["names no move"]),
        (
 format!("game = {{ actions = ['c', 'd'], payoffs = [[3, 0], [5, 1]] }}\nreputation = {{}}\n{own}.if_foe_bad = 'd'"), &["{ play = "]),
        (format!("reputation = {{}}\n{own}.if_foe_bad.attack = 'parry'"), &["parry", "stab"]),
        (format!("reputation = {{}}\n{own}.norm = 'judging'"), &["norm", "private"]),
        (format!("{own}.cost = -1"), &["cost", "from 0"]),
        ("population.angel = 5\nreputation.norm = 'GGGGBGB'".into(), &["eight letters"]),
        ("population.angel = 5\nreputation.norm = 'judgeing'".into(), &["judging"]),
        ("population.angel = 5\ndetection.hit = 1.5".into(), &["hit", "from 0 to 1"]),
        ("population.angel = 5\nreputation.opinions = 'private'\nrules.capacity = 100001".into(), &["100,000"]),
        ("population.angel = 5\nprocess = { rule = 'fermi', fight_rounds = 3 }".into(), &["fight_rounds", "[reputation]"]),
        ("population.angel = 5\nreputation = {}\nprocess = { rule = 'fermi', self_play = true }".into(), &["fights itself"]),
        ("population.best-reply = 5\nreputation = {}\nprocess = { rule = 'fermi', duels = 9 }".into(), &["no duels"]),
        ("population.angel = 5\nreputation = {}\nprocess = { rule = 'moran', fitness = 'linear', selection = 0.5 }".into(), &["negative", "0.166"]),
        (
            "population.a = 5\nreputation = {}\nprocess.rule = 'moran'\n\
             game = { actions = ['a', 'b', 'c', 'd'], payoffs = [[1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1]] }".into(),
            &["two or three actions"],
        ),
        (format!("{own} = {{ python = 'a.py:A', dialect = 'informed' }}"), &["keyword-only"]),
    ];
    for (scenario, words) in cases {
        lab_with(&format!("{FEW}{scenario}")).refused("run s.toml --out out", words);
    }
}

#[test]
fn duels_refuse_reputations() {
    let lab = lab_with("population = { angel = 5, discriminator = 5 }\nreputation = {}");
    for command in ["matrix", "exploit", "search --goal points"] {
        lab.refused(&format!("{command} s.toml --out out"), &["no other agent observes"]);
    }
}

#[test]
fn a_condition_may_be_idle_at_some_sweep_points() {
    let lab = lab_with(&format!(
        "{FEW}population = {{ discriminator = 5, lucifer = 5 }}\n[cases.plain]\n[cases.gossip]\nreputation.norm = 'judging'"
    ));
    lab.ok("run s.toml --out all --no-charts");
    lab.ok("run s.toml --set case=plain --out plain --no-charts");
    lab.ok("run plain/experiment.toml --out again --no-charts");
    lab.assert_same_tables("plain", "again");
    lab.refused("run s.toml --set strategies.lucifer.if_warned.defend=parry --out out", &["[detection]"]);
}

#[test]
fn a_cost_alone_amends_the_strategy_of_that_name() {
    let population = format!(
        "{FEW}population = {{ tit-for-tat = 10, frenchie = 10, lucifer = 10, best-reply = 10, nash = 5 }}\n"
    );
    let lab = Lab::ran(&format!(
        "{population}strategies = {{ tit-for-tat.cost = 1, wash.cost = 0.5, best-reply.cost = 2, nash.cost = 1 }}"
    ));
    lab.write("plain.toml", population);
    let costs = "--set strategies.tit-for-tat.cost=1 --set strategies.wash.cost=0.5 --set strategies.best-reply={cost=2} --set strategies.nash.cost=1";
    lab.ok(&format!("run plain.toml {costs} --out set --no-charts"));
    lab.assert_same_tables("out", "set");
    assert!(lab.read("out/methods.md").contains("is a built-in machine of 2 states"));
    lab.ok(&format!(
        "run plain.toml {} --out free --no-charts",
        costs.replace("=1", "=0").replace("=0.5", "=0").replace("=2", "=0")
    ));
    lab.ok("run plain.toml --out plain --no-charts");
    lab.assert_same_tables("free", "plain");
    let [cost, start] = ["--set strategies.tit-for-tat.cost=1", "--set strategies.tit-for-tat.start=cross"];
    lab.ok(&format!("run plain.toml {cost} {start} --out first --no-charts"));
    lab.ok(&format!("run plain.toml {start} {cost} --out second --no-charts"));
    lab.assert_same_tables("first", "second");
}

#[test]
fn an_empty_table_is_kept_in_the_folder() {
    let lab = Lab::ran(&format!(
        "{FEW}population = {{ enforcer = 5, wary = 5, lucifer = 5 }}\n[reputation]\n[detection]"
    ));
    lab.ok("run out/experiment.toml --out again --no-charts");
    lab.assert_same_tables("out", "again");
    assert!(!lab.rows("again/standing.csv").is_empty());
}
