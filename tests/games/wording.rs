//! What is printed, written and drawn of a `[game]` has none of the words of the game of promises.

use crate::common::lab_with;
use crate::{DILEMMA, THREE_ACTIONS};

const WORDS: [&str; 22] = [
    "lie", "lies", "lied", "liar", "liars", "lying", "promise", "promises", "promised", "bluff", "bluffs",
    "honest", "honesty", "truth", "truthful", "stab", "trap", "trust", "trusts", "parry", "cheat", "cheats",
];

/// The texts in which one of the words stands. Names of files, columns and measures are the same in every game.
fn offences(text: &str) -> Vec<String> {
    let is_offence = |word: &str| WORDS.contains(&word.trim_end_matches('.').to_lowercase().as_str());
    let has_one =
        |part: &&str| part.split(|c: char| !c.is_alphanumeric() && !"_.+/".contains(c)).any(is_offence);
    let parts = text.split(['\n', '<']).filter(|part| !part.starts_with("th "));
    parts.filter(has_one).map(|part| part.chars().take(300).collect()).collect()
}

fn assert_speaks_of_actions(scenario: &str, commands: &[&str]) {
    let (lab, mut found) = (lab_with(&format!("replicates = 3\nrounds = 8\n{scenario}")), Vec::new());
    for (number, command) in commands.iter().enumerate() {
        let said = lab.ok(&format!("{command} --no-charts --out r{number}"));
        let mut texts =
            vec![said.stdout, said.stderr, lab.ok(&format!("plot r{number} --svg --size 900px")).stderr];
        if command.starts_with("run") {
            lab.ok(&format!("plot r{number} --svg --size 900px --measure lie_rate --measure trust_rate"));
            texts.push(lab.ok(&format!("replay r{number} --point 0 --replicate 0")).stdout);
        }
        for file in std::fs::read_dir(lab.path(&format!("r{number}"))).unwrap() {
            let path = file.unwrap().path();
            let text = || std::fs::read_to_string(&path).unwrap();
            match path.extension().and_then(|ending| ending.to_str()) {
                Some("svg" | "md" | "html" | "toml") => texts.push(text()),
                Some("csv") => texts.push(text().split_once('\n').unwrap().1.into()),
                _ => {}
            }
        }
        assert!(texts.len() > 6);
        found.extend(texts.iter().flat_map(|text| offences(text)).map(|part| format!("{command}: {part}")));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_check_finds_the_words_where_they_are() {
    assert_eq!(
        offences("<text>Lies told.</text>\nlie_rate is in honesty.csv\nIt can lie."),
        ["text>Lies told.", "It can lie."]
    );
}

const RULES: &str = "rules = { capacity = 20, noise = 0.05, bouts = 2 }\nstop.fixation = false\n";

#[test]
fn no_command_speaks_of_lies_in_a_game_of_two_actions() {
    let population =
        "population = { defect = 4, grim = 4, generous-tit-for-tat = 4, best-reply = 4, nash = 4 }\n";
    assert_speaks_of_actions(
        &[DILEMMA, RULES, population].concat(),
        &[
            "run s.toml",
            "matrix s.toml",
            "invade s.toml",
            "theory s.toml",
            "exploit s.toml",
            "search s.toml --goal points --generations 2 --states 2",
            "threshold s.toml --key game.payoffs.defect.defect --from 0 --to 4 --measure lie_rate --budget 300",
        ],
    );
}

#[test]
fn no_sweep_speaks_of_lies_in_a_game_of_three_actions() {
    let rest = "population = { a = 5, heir = 5, outguesser = 5 }\nsweep.game.payoffs.a.b = [0, 1]\n\
                strategies.heir = { play = 'uniform', evolve = { step = 0.1 } }\n";
    assert_speaks_of_actions(
        &[THREE_ACTIONS, RULES, rest].concat(),
        &[
            "run s.toml",
            "compare r0 r0 --measure lie_rate",
            "run s.toml --set game.payoffs.a.b=1",
            "theory s.toml --point 0",
            "exploit s.toml",
        ],
    );
}
