//! A class's `parameters`.

use std::collections::BTreeSet;

use crate::bot_lab::{BotLab, among_angels};

/// It logs what it was given. It is honest if `trust` is over a half, and otherwise loses every attack.
const BOT: &str = "
class Bot:
    def __init__(self, trust=0, Depth=0, *, word='', seen=()):
        self.trust = trust
        with open('given.log', 'a') as log: log.write(f'{trust!r} {Depth!r} {word!r} {seen!r}\\n')
        if seen: seen.append(0)
    def Attack(self, foe): return ('Rock' if self.trust > 0.5 else 'Scissors'), 'Rock'
    def Defend(self, foe, promise): return promise
    def Results(self, *fight): pass
";

fn lab(parameters: &str, design: &str) -> BotLab {
    let lab = BotLab::new("");
    lab.write("bot.py", BOT);
    lab.write(
        "s.toml",
        among_angels(&format!("python = 'bot.py:Bot'\nparameters = {{ {parameters} }}")) + design,
    );
    lab
}

#[track_caller]
fn ok(lab: &BotLab, arguments: &str) {
    lab.shell(&format!("set -f; rockbluff {arguments}")).exits(0);
}

/// The distinct words at one place in the log's lines.
fn given(lab: &BotLab, place: usize) -> BTreeSet<String> {
    lab.read("given.log").lines().map(|line| line.splitn(4, ' ').nth(place).unwrap().into()).collect()
}

#[test]
fn values_keep_their_types_and_letter_case_through_a_sweep() {
    let sweep = "[sweep]\nstrategies.bot.parameters.trust = [0, 0.5, 1]\n\
                 strategies.bot.parameters.depth = { from = 1, to = 4, count = 3 }\n";
    let lab = lab("trust = 1.0, Depth = 2, word = 'Rock', seen = [2.0, 3, true]", sweep);
    ok(&lab, "run s.toml --out out --no-charts");
    assert_eq!(given(&lab, 0), ["0.0", "0.5", "1.0"].map(String::from).into());
    assert_eq!(given(&lab, 1), ["1", "3", "4"].map(String::from).into());
    assert_eq!(given(&lab, 2), ["'Rock'".into()].into());
    assert_eq!(given(&lab, 3), ["[2.0, 3, True]".into()].into());

    // The manifest gives the same values back.
    lab.write("given.log", "");
    ok(&lab, "replay out --point 8");
    assert_eq!(lab.read("given.log").lines().last(), Some("1.0 4 'Rock' [2.0, 3, True]"));
    for other in ["word=ROCK", "seen=[2,3,true]"] {
        let set = format!("run s.toml --out out --set strategies.bot.parameters.{other}");
        lab.refused(&set, &["a different experiment"]);
    }
}

#[test]
fn a_parameter_that_cannot_be_given_is_refused_before_any_play() {
    let lab = lab("trust = 1", "[cases.a]\n[cases.b]\nstrategies.bot.parameters.depth = 1\n");
    lab.refused("run s.toml --out out", &["Bot has no parameter `depth`; it takes trust, Depth, word, seen"]);
    assert!(!lab.path("out").exists());
    lab.refused("run s.toml --set strategies.bot.parameters.a-b=1", &["a-b: is not a valid name"]);
    lab.write("s.toml", among_angels("command = ['sh']\nparameters = { trust = 1 }"));
    lab.refused("run s.toml", &["parameters: does not go with `command`"]);
}

#[test]
fn threshold_searches_a_chance_that_is_declared_as_zero() {
    let lab = lab("trust = 0", "");
    ok(
        &lab,
        "threshold s.toml --key strategies.bot.parameters.trust --from 0 --to 1 --within 0.1 \
            --measure survival.bot --rounds 4 --set points.lie_lose=[-9,0] --out out --no-charts",
    );
    let row = &lab.rows("out/thresholds.csv")[0];
    assert!(&row["verdict"] == "found" && (row.number("low")..=row.number("high")).contains(&0.5), "{row:?}");
    assert!(given(&lab, 0).iter().all(|value| value.contains('.')));
}

#[test]
fn a_sample_draws_integers_or_floats_as_they_are_declared() {
    let sample = "[sample]\npoints = 8\nstrategies.bot.parameters.trust = { from = 0, to = 3 }\n\
                  strategies.bot.parameters.Depth = { from = 0, to = 3 }\n";
    let lab = lab("trust = 0.5, Depth = 1", sample);
    ok(&lab, "sensitivity s.toml --measure survival.bot --replicates 2 --out out --no-charts");
    assert_eq!(given(&lab, 1), ["0", "1", "2", "3"].map(String::from).into());
    assert_eq!(given(&lab, 0).len(), 16);
}
