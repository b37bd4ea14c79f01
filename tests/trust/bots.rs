//! What Python classes, programs and Rust agents are told.

use std::ops::ControlFlow;
use std::os::unix::fs::PermissionsExt;

use rockbluff::{Agent, Attack, Cancel, Cues, Dice, Item, Loader, Name, Replay, Report};

use crate::common::{Lab, Row, having, rows};

const RULES: &str = "rounds = 12\nreplicates = 2\nstop.fixation = false\nrules.capacity = 14\ndetection = { hit = 0.6, false_alarm = 0.3 }\n\
    reputation = { opinions = 'private', observed = 0.5, misperceived = 0.2 }\npopulation = { bot = 8, sneak = 4 }\n";

/// Each bot here shows its cues by its moves: it cheats a bad foe, with the third move if it is bad too, and parries
/// when it is warned.
const CLASS: &str = r#"
ITEMS = ["Rock", "Paper", "Scissors"]
class Bot:
    total = 10
    def Attack(self, foe, *, foe_is_good, is_good):
        return ITEMS[0 if foe_is_good else 1 if is_good else 2], "Rock"
    def Defend(self, foe, promise, *, warned, foe_is_good, is_good):
        return ITEMS[(ITEMS.index(promise) + (2 if warned else 0 if foe_is_good else 1 if is_good else 2)) % 3]
    def Results(self, foe, attacked, own, other, promise, *, point_change):
        self.total += point_change
        assert self.points in (self.total, 10), (self.points, self.total)
        self.total = self.points
"#;

const PROGRAM: &str = r#"#!/bin/sh
item() {
    case "$1$2" in Rock0 | Paper2 | Scissors1) echo Rock ;; Paper0 | Rock1 | Scissors2) echo Paper ;; *) echo Scissors ;; esac
}
while read -r verb _ a b c d change _; do
    case "$verb $a $b $c $d" in
    "ATTACK True "*) echo ATTACKING Rock Rock ;;
    "ATTACK False True"*) echo ATTACKING Paper Rock ;;
    "ATTACK False False"*) echo ATTACKING Scissors Rock ;;
    DEFEND*True | DEFEND*"False False False") echo DEFENDING "$(item "$a" 2)" ;;
    DEFEND*"False True False") echo DEFENDING "$(item "$a" 1)" ;;
    DEFEND*" True "*False) echo DEFENDING "$a" ;;
    RESULTS*) case "$change" in *.*) exit 1 ;; *) echo OK ;; esac ;;
    *) exit ;;
    esac
done
"#;

fn expected_move(cues: (bool, bool, bool)) -> usize {
    match cues {
        (true, ..) | (_, false, false) => 2,
        (_, false, true) => 1,
        _ => 0,
    }
}

fn audit(fights: &[Row]) {
    let mut seen = std::collections::HashSet::new();
    for (role, [own, foe]) in [["attacker", "defender"], ["defender", "attacker"]].into_iter().enumerate() {
        for fight in having(fights, &format!("{own}_strategy"), "bot") {
            let is_good = |column: String| &fight[&column] == "good";
            let cues = (
                role == 1 && &fight["warned"] == "1",
                is_good(format!("{foe}_standing")),
                is_good(format!("{own}_own_standing")),
            );
            let moves = [["truth", "stab", "trap"], ["trust", "counter", "parry"]][role];
            assert_eq!(
                &fight[["attack_move", "defence_move"][role]],
                moves[expected_move(cues)],
                "{fight:?}"
            );
            seen.insert((role, expected_move(cues)));
        }
    }
    assert_eq!(seen.len(), 6);
}

fn lab_of_bots() -> Lab {
    let lab = Lab::new();
    lab.write("entries/bot.py", CLASS);
    lab.write("entries/shell.sh", PROGRAM);
    std::fs::set_permissions(lab.path("entries/shell.sh"), std::fs::Permissions::from_mode(0o755)).unwrap();
    lab
}

#[test]
fn classes_and_programs_get_their_cues_and_may_have_a_cost() {
    let lab = lab_of_bots();
    for code in ["python = 'entries/bot.py:Bot'", "command = ['./entries/shell.sh'], dialect = 'informed'"] {
        for process in ["", "--set process.rule=wright-fisher --set process.fight_rounds=2 --rounds 4"] {
            let code = if process.is_empty() { code.into() } else { code.replace("bot.py", "lax.py") };
            lab.write("entries/lax.py", CLASS.replace("assert", "_ ="));
            lab.write(
                "s.toml",
                format!("{RULES}strategies.bot = {{ {code}, cost = 0.25, norm = 'judging' }}"),
            );
            lab.ok(&format!("run s.toml {process} --out out --force --no-charts"));
            let said = lab.ok("replay out");
            assert!(!said.stderr.contains("does not end"), "{}", said.stderr);
            audit(&rows(&said.stdout));
        }
    }
}

#[test]
fn a_class_without_the_keywords_is_called_as_before_and_warned_of_a_near_miss() {
    let lab = Lab::new();
    lab.write("bot.py", "class Bot:\n  def Attack(self, foe, **more):\n    assert not more and type(self.points) is int\n    return 'Rock', 'Rock'\n\
        \x20 def Defend(self, foe, promise, warned=None):\n    assert warned is None\n    return promise\n  def Results(self, *told):\n    assert len(told) == 5\n");
    lab.write("s.toml", format!("{RULES}strategies = {{ bot.python = 'bot.py:Bot', sneak.cost = 0.5 }}"));
    assert!(lab.ok("run s.toml --out out --no-charts").stderr.contains("`*, warned`"));
}

#[test]
fn under_a_process_an_agent_that_faults_is_born_again() {
    let lab = Lab::new();
    lab.write("bot.py", CLASS.replace("self.total += point_change", "raise ValueError"));
    lab.write(
        "s.toml",
        format!(
            "{}process = {{ rule = 'fermi', selection = 0 }}\nstrategies.bot.python = 'bot.py:Bot'",
            RULES.replace("rules.capacity = 14", "")
        ),
    );
    lab.ok("run s.toml --rounds 1 --no-strict --out out --no-charts");
    assert!(lab.rows("out/faults.csv").len() > 20);
    assert_eq!(lab.rows("out/runs.csv").iter().map(|row| row.number("final")).sum::<f64>(), 24.0);
}

#[test]
fn a_contest_can_have_reputations() {
    let lab = lab_of_bots();
    lab.write("s.toml", RULES);
    lab.ok("contest entries --scenario s.toml --informed --practice 30 --no-sandbox --out out --no-charts");
    assert_eq!(lab.rows("out/standings.csv").len(), 2);
    assert!(lab.rows("out/faults.csv").is_empty());
}

#[derive(Default)]
struct Noticer(Cues);

impl Noticer {
    fn item(&self, promise: Item) -> Item {
        [promise, promise.beaten_by(), promise.beats()]
            [expected_move((self.0.warned, self.0.foe_is_good, self.0.is_good))]
    }
}

impl Agent for Noticer {
    fn notice(&mut self, cues: Cues) {
        self.0 = cues;
    }

    fn attack(&mut self, _: Name, _: &mut Dice) -> Attack {
        Attack { item: self.item(Item::Rock), promise: Item::Rock }
    }

    fn defend(&mut self, _: Name, promise: Item, _: &mut Dice) -> Item {
        self.item(promise)
    }

    fn results(&mut self, report: &Report) {
        assert!(report.point_change.abs() <= 5 && report.points <= 20, "{report:?}");
    }
}

#[test]
fn a_rust_agent_gets_its_cues_and_may_have_a_cost() {
    let scenario = Loader::new()
        .strategy("bot", Noticer::default)
        .parse("s", &format!("{RULES}strategies.bot.cost = 0.25"))
        .unwrap();
    let (replay, mut text) = (Replay::new(&scenario, 0, 0).unwrap(), Vec::new());
    replay.write_fights(&mut text, &Cancel::default()).unwrap();
    audit(&rows(&String::from_utf8(text).unwrap()));
    let mut changes = Vec::new();
    replay
        .fights(&Cancel::default(), |fight| {
            changes.extend((fight.attacker.strategy == 0).then_some(fight.attacker.change.rem_euclid(1.0)));
            ControlFlow::Continue(())
        })
        .unwrap();
    assert!(changes.len() > 10 && changes.iter().all(|&fraction| fraction == 0.75));
}
