//! Detection and reputations under the other commands.

use crate::common::{Lab, having, lab_with};

const GOSSIP: &str = "rounds = 60\nreplicates = 40\nrules = { capacity = 70, mutation = 0.02 }\ndetection.hit = 0.3\n\
    reputation = { opinions = 'private', observed = 0.7, misperceived = 0.02 }\npopulation = { discriminator = 20, watchman = 20, lucifer = 20 }\n";

#[test]
fn threads_shards_and_growth_give_the_same_bytes() {
    let lab = lab_with(&format!("{GOSSIP}sweep.reputation.misjudged = [0, 0.1]"));
    lab.ok("run s.toml --threads 1 --out one --no-charts");
    for shard in 1..=2 {
        lab.ok(&format!("run s.toml --shard {shard}/2 --out shard{shard} --no-charts"));
    }
    lab.ok("merge shard1 shard2 --out merged --no-charts");
    lab.assert_same_tables("one", "merged");
    let more = "--set sweep.reputation.misjudged={from=0,to=0.8,step=0.05}";
    lab.ok(&format!("run s.toml {more} --out one --no-charts"));
    lab.ok(&format!("run s.toml {more} --out large --no-charts"));
    lab.assert_same_tables("one", "large");
    assert!(lab.tables("large").contains_key("opinions.csv"));
}

#[test]
fn invade_threshold_and_sensitivity_take_the_new_keys() {
    let lab = lab_with(GOSSIP);
    lab.ok("invade s.toml --out invade --no-charts");
    assert_eq!(lab.rows("invade/invasion.csv").len(), 6);
    lab.ok("threshold s.toml --key strategies.watchman.cost --from 0 --to 6 --within 1 --measure dominance.watchman --level 0.3 \
            --set detection.hit=1 --out threshold --no-charts");
    assert!(lab.rows("threshold/thresholds.csv")[0].number("high") < 6.0);
    lab.ok("sensitivity s.toml --set sample.points=64 --set sample.detection.hit={from=0,to=1} \
            --set sample.reputation.misjudged={from=0,to=0.001} --measure dominance.watchman --out sensitivity --no-charts");
    let total = |key| having(&lab.rows("sensitivity/sensitivity.csv"), "key", key)[0].number("total");
    assert!(total("detection.hit") > total("reputation.misjudged"));
}

#[test]
fn search_finds_the_conditions_that_matter() {
    let lab = lab_with("detection.hit = 1\npopulation.half = 1\nstrategies.half.attack.stab = 0.5");
    lab.ok("search s.toml --goal points --fights 2 --states 1 --generations 20 --out warned --no-charts");
    assert!(lab.read("warned/champion.toml").contains("if_warned.defend = \"parry\""));
    // It stabs and counters for 4, and parries for 3.
    assert!((lab.rows("warned/champion.csv")[0].number("mean") - 3.75).abs() < 1e-9);

    lab.write("s.toml", "rounds = 15\nreputation.norm = 'scoring'\npopulation = { enforcer = 12, lucifer = 12 }\nrules.capacity = 40");
    lab.ok("search s.toml --goal dominance --count 6 --states 1 --generations 15 --out gossip --no-charts");
    let champion = lab.read("gossip/champion.toml");
    assert!(champion.contains("_bad.") && !champion.contains("if_warned"), "{champion}");
}

#[test]
fn a_sweep_may_have_measured_and_exact_theory() {
    let lab = lab_with(
        "rounds = 40\nreplicates = 3\nprocess.rule = 'fermi'\npopulation = { angel = 3, discriminator = 3, lucifer = 3 }\n\
         [cases.plain]\n[cases.gossip]\nreputation.norm = 'judging'",
    );
    lab.ok("theory s.toml --out out");
    let chances = lab.rows("out/fixation.csv");
    assert!(having(&chances, "case", "plain").iter().all(|row| row["probability_low"].is_empty()));
    assert!(having(&chances, "case", "gossip").iter().all(|row| row.number("probability_low") > 0.0));
    lab.ok("theory s.toml --set case=gossip --replicates 1 --out one");
    assert!(lab.path("one/gradient.png").exists());
}

#[test]
fn private_opinions_are_drawn_and_count_in_the_memory() {
    let lab = Lab::new();
    lab.write("s.toml", GOSSIP);
    lab.ok("run s.toml --out out");
    assert!(lab.path("out/standing.png").exists() && lab.path("out/opinions.png").exists());
    let forecast = |opinions: &str| {
        let flags = "--rounds 1 --replicates 1 --set rules.capacity=40000";
        lab.ok(&format!("run s.toml --dry-run {flags} --set reputation.opinions={opinions}")).stdout
    };
    let megabytes = |opinions| {
        let text = forecast(opinions);
        text.split("memory       about ").nth(1).unwrap().split(" MB").next().unwrap().parse::<f64>().unwrap()
    };
    // A bit for each pair is 200 MB.
    assert!((200.0..220.0).contains(&(megabytes("private") - megabytes("public"))));
}
