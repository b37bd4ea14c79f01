//! The practice game, the default rules, and trying an entry out beforehand.

use super::{by_entry, contest};
use crate::bot_lab::{BotLab, assert_has, bot};
use crate::common::project_file;

/// A class that cheats a foe where `cheats` holds. It can look at `moves`, which says of each earlier move of that
/// foe whether it was honest.
fn with_memory(cheats: &str) -> String {
    format!(
        "BEATER = {{'Rock': 'Paper', 'Paper': 'Scissors', 'Scissors': 'Rock'}}\n\
         class Bot:\n    \
         def Attack(self, foe): return self.Defend(foe, 'Rock'), 'Rock'\n    \
         def Defend(self, foe, promise):\n        \
             moves = self.state.setdefault(foe, [])\n        \
             return BEATER[promise] if {cheats} else promise\n    \
         def Results(self, foe, attacked, own, other, promise): self.state[foe].append(other == promise)\n"
    )
}

#[test]
fn a_bug_that_needs_a_long_meeting_is_caught_in_practice() {
    let lab = BotLab::new("");
    lab.write("class/six.py", with_memory("len(moves) >= 6 and 1 / moves.count(False) < 0"));
    // `handshake` is the first partner that cheats it throughout. A trusting agent would run out of points long before.
    lab.write("class/victim.py", with_memory("len(moves) >= 30 and 1 / moves.count(True) < 0"));
    lab.write("class/sound.py", with_memory("self.points <= 0 and 1 / 0 or self.points >= 20 and 1 / 0"));
    contest(&lab, "--replicates 1 --rounds 1 --practice 40 --timeout 60 --out out --no-charts").exits(0);
    let entries = by_entry(&lab, "entries");
    assert_has(
        &entries["six"]["reason"],
        &["in fight 7 of its practice meeting with angel: ZeroDivisionError"],
    );
    assert_has(
        &entries["victim"]["reason"],
        &["in fight 31 of its practice meeting with handshake: ZeroDivisionError"],
    );
    assert_eq!(&entries["sound"]["reason"], "");
}

#[test]
fn the_built_ins_answer_an_entrys_moves_in_practice() {
    // Only `grim`, the first in the alphabet that never forgives, cheats for 30 fights after an honest start.
    let lab = BotLab::new("");
    let one_cheat = "len(moves) == 8 or moves == [True] * 9 + [False] * 30 and 1 / 0";
    lab.write("class/once.py", with_memory(one_cheat));
    contest(&lab, "--replicates 1 --practice 40 --timeout 60 --out out --no-charts").exits(0);
    assert_has(
        &by_entry(&lab, "entries")["once"]["reason"],
        &["in fight 40 of its practice meeting with grim"],
    );
}

#[test]
#[ignore = "slow"]
fn under_the_default_rules_tit_for_tat_beats_lucifer_among_angels() {
    for (angels, seed) in [(2, 1), (5, 2)] {
        let lab = BotLab::new("");
        lab.write("class/tit-for-tat.py", with_memory("moves[-1:] == [False]"));
        lab.write("class/lucifer.py", with_memory("True"));
        (0..angels).for_each(|angel| lab.write(&format!("class/angel{angel}.py"), with_memory("False")));
        contest(
            &lab,
            &format!("--seed {seed} --replicates 10 --practice 1 --timeout 60 --out out --no-charts"),
        )
        .exits(0);
        let standings = by_entry(&lab, "standings");
        let [kind, cruel] = ["tit-for-tat", "lucifer"].map(|name| standings[name].number("dominance"));
        assert!(kind > 2.0 * cruel, "{angels} angels: {standings:?}");
    }
}

#[test]
fn a_folder_of_an_earlier_release_keeps_its_rules_and_its_practice() {
    let (lab, fixtures) = (BotLab::new(""), project_file("tests/data/format-2"));
    lab.shell(&format!("cp -R '{0}/class' '{0}/contest' . && mv contest out", fixtures.display())).exits(0);
    let flags = "--replicates 3 --rounds 2 --founders 2 --practice 10 --timeout 30 --out out --no-charts";
    assert_has(&contest(&lab, flags).exits(0).stderr, &["keeps the default rules", "4 of at most 5 games"]);
    let kept = lab.read("out/experiment.toml");
    assert!(kept.contains("\nbouts = 1\n") && !kept.contains("practice_partners"), "{kept}");
    // A value that the user gives is never replaced by the folder's.
    let said = contest(&lab, &format!("{flags} --set rules.bouts=10")).exits(2);
    assert_has(&said.stderr, &["rules.bouts: 1 there, 10 here"]);

    contest(&lab, &format!("{flags} --force")).exits(0);
    assert_has(&lab.read("out/experiment.toml"), &["\nbouts = 10\n", "practice_partners"]);
}

#[test]
fn a_dry_run_names_the_entries_that_will_be_disqualified() {
    let lab = BotLab::new("");
    lab.write("class/plain.sh", "#!/bin/sh\n");
    lab.write("class/sound.py", bot("", "'Rock'"));
    lab.write("class/typo.py", bot("", "Rock"));
    let said = contest(&lab, "--dry-run --replicates 1 --rounds 1 --practice 2 --timeout 60").exits(0).stderr;
    assert_has(
        &said,
        &["plain will be disqualified: plain.sh is not executable", "typo will be disqualified: NameError"],
    );
    assert!(!said.contains("sound will") && !lab.path("output").exists(), "{said}");
}

#[test]
fn check_takes_a_bot_in_place_of_a_scenario() {
    let lab = BotLab::new("");
    lab.write("mine/src/bot.py", bot("from helper import ITEM", "ITEM"));
    lab.write("mine/src/helper.py", "ITEM = 'Paper'");
    lab.write("six.py", with_memory("len(moves) >= 6 and 1 / moves.count(False) < 0"));
    lab.shell("cc -o binary grudge.c && (echo '#!/bin/sh'; cat honest.sh) > plain.sh").exits(0);
    for (line, answer) in
        [("cd mine && rockbluff check .", "< ATTACKING Paper Paper"), ("rockbluff check binary", "binary:")]
    {
        assert_has(&lab.shell(line).exits(0).stdout, &[answer, "passed"]);
    }
    assert_has(&lab.shell("rockbluff check six.py").exits(2).stderr, &["ZeroDivisionError", "its practice"]);
    assert_has(&lab.shell("rockbluff check plain.sh").exits(2).stderr, &["plain.sh is not executable"]);
    lab.write("reader.py", bot("open('weights.json')", "'Rock'"));
    assert_has(&lab.shell("rockbluff check reader.py").exits(2).stderr, &["check the whole folder"]);
    lab.write("rules.txt", "population.angel = 2");
    assert_has(&lab.ok("check rules.txt").stdout, &["The scenario is valid"]);
}
