//! `methods.md`: whatever decides the results is in its prose, and users' names stay text.

#[cfg(unix)]
use std::collections::BTreeSet;

use rockbluff::{Experiment, Loader, Options, PlotOptions, Results};

#[cfg(unix)]
use crate::common::Lab;

const BASE: &str = "replicates = 2\nrounds = 4\npopulation.angel = 2\npopulation.m = 2\n";

const MACHINE: &str = "strategies.m = { start = 'a', states = { a.on.lost = 'b', b = {} } }";
const SIMPLE: &str = "strategies.m = {}";
const PROCESS: &str = "strategies.m = {}\nprocess.rule = 'moran'";
const MEASURED: &str =
    "strategies.m = {}\npopulation.best-reply = 2\nrules.bouts = 4\nprocess = { rule = 'moran', duels = 5 }";
const LATTICE: &str = "strategies.m = {}\nspace = { kind = 'lattice', width = 3, height = 3 }";
const WORLD: &str = "strategies.m = {}\nspace = { kind = 'small-world', nodes = 9 }";
const GRAPH: &str = "strategies.m = {}\nspace = { kind = 'graph', edges = 'edges.txt' }";
const TABLE: &str = "strategies.m = {}\ntable.file = 'points.csv'";
const PRECISE: &str = "strategies.m = {}\nprecision.within = 0.1";
const GAME: &str =
    "strategies.m = {}\ngame = { actions = ['x', 'y'], payoffs = [[1, 'b'], [0, 2]], parameters.b = 3 }";
const GAME_MACHINE: &str = "strategies.m = { start = 'a', states = { a.on.y = 'b', b = {} } }\n\
                            game = { actions = ['x', 'y'], payoffs = [[1, 3], [0, 2]] }";
const TRUST: &str = "strategies.m = {}\ndetection = {}\nreputation.opinions = 'private'";
const INFORMED_MACHINE: &str =
    "strategies.m = { start = 'a', states = { a.on.lost = 'b', b = {} } }\ndetection = {}\nreputation = {}";
const EVENT: &str = "strategies.m = {}\nevents.e = { round = 2, add.m = 1 }";
const STABLE: &str = "strategies.m = {}\nstop.stable = true";

/// What is added to [`BASE`], and the keys that are then changed one at a time.
const CHANGES: &[(&str, &[&str])] = &[
    (
        SIMPLE,
        &[
            "seed=2",
            "replicates=3",
            "rounds=5",
            "population.angel=3",
            "groups.g=['m']",
            "measure.from_round=1",
        ],
    ),
    (SIMPLE, &["rules.preset=ucc2010", "rules.start_points=9", "rules.spawn_points=21", "rules.max_age=7"]),
    (SIMPLE, &["rules.capacity=9", "rules.when_full=block", "rules.schedule=round-robin", "rules.noise=0.1"]),
    (SIMPLE, &["rules.mutation=0.1", "rules.bouts=2", "stop.fixation=false", "stop.stable=true"]),
    (
        SIMPLE,
        &[
            "points.truth_tie=[3,9]",
            "points.truth_win=[9,-3]",
            "points.truth_lose=[9,4]",
            "points.lie_tie=[0,9]",
        ],
    ),
    (
        SIMPLE,
        &[
            "points.lie_win=[4.5,-5]",
            "points.lie_lose=[9,3]",
            "points.trap_tie=[9,0]",
            "points.trap_win=[9,9]",
        ],
    ),
    (SIMPLE, &["points.trap_lose=[9,9]", "record.every=2", "record.replicates=1", "record.behaviour=false"]),
    (SIMPLE, &["strategies.m.attack.stab=0.1", "strategies.m.defend=parry", "strategies.m.promise=rock"]),
    (SIMPLE, &["strategies.m.evolve=true", "strategies.m.description=new", "process.rule=fermi"]),
    ("strategies.m.evolve = true", &["strategies.m.evolve.step=0.2"]),
    (MACHINE, &["strategies.m.start=b", "strategies.m.memory=shared", "strategies.m.states.c={}"]),
    (MACHINE, &["strategies.m.states.a.attack=trap", "strategies.m.states.a.defend.parry=0.5"]),
    (MACHINE, &["strategies.m.states.a.promise.rock=0.5", "strategies.m.states.a.on.lost={ b = 0.9 }"]),
    (
        GAME,
        &["game.actions=['x', 'z']", "game.payoffs.y.x=0.5", "game.parameters.b=4", "strategies.m.play=y"],
    ),
    (GAME_MACHINE, &["strategies.m.states.a.play=y"]),
    (
        SIMPLE,
        &["detection.hit=0.5", "reputation.observed=0.5", "strategies.m.cost=0.5", "strategies.angel.cost=1"],
    ),
    (
        TRUST,
        &[
            "detection.hit=0.1",
            "detection.false_alarm=0.1",
            "reputation.norm=GGBBGGBB",
            "reputation.opinions=public",
        ],
    ),
    (
        TRUST,
        &[
            "reputation.misperceived=0.1",
            "reputation.misjudged=0.1",
            "reputation.newborn=bad",
            "reputation.judged=attacker",
        ],
    ),
    (
        TRUST,
        &[
            "strategies.m.if_warned.defend=parry",
            "strategies.m.if_both_bad.attack=trap",
            "strategies.m.norm=L1",
        ],
    ),
    (TRUST, &["strategies.m.if_foe_bad.defend.counter=0.5"]),
    (
        INFORMED_MACHINE,
        &[
            "strategies.m.states.a.if_warned.defend=parry",
            "strategies.m.states.a.if_both_bad.attack=trap",
            "strategies.m.states.a.if_foe_bad.attack=trap",
        ],
    ),
    (
        "strategies.m = {}\nreputation = {}\nprocess.rule = 'moran'",
        &["process.fight_rounds=2", "process.payoff=sum", "rules.bouts=2"],
    ),
    (
        EVENT,
        &["events.e.round=3", "events.e.add.m=2", "events.e.remove.angel=1", "events.e.set.rules.noise=0.1"],
    ),
    (STABLE, &["stop.stable.within=0.2", "stop.stable.rounds=3"]),
    (
        PROCESS,
        &[
            "process.rule=death-birth",
            "process.selection=0.01",
            "process.fitness=linear",
            "process.payoff=sum",
        ],
    ),
    (PROCESS, &["process.self_play=true", "rules.bouts=2", "rules.mutation=0.1", "rules.noise=0.1"]),
    (MEASURED, &["process.duels=6", "method_version=1"]),
    (PRECISE, &["precision.within=0.2", "precision.measures=['win.m']"]),
    (LATTICE, &["space.kind=well-mixed", "space.width=4", "space.height=4", "space.neighbours=8"]),
    (
        LATTICE,
        &["space.migration=0.1", "space.start=start.csv", "record.snapshots=2", "rules.when_full=block"],
    ),
    (WORLD, &["space.nodes=10", "space.neighbours=2", "space.rewiring=0.5", "space.seed=1"]),
    ("strategies.m = {}\nspace = { kind = 'scale-free', nodes = 9 }", &["space.links=3", "space.nodes=10"]),
    (
        GRAPH,
        &["space.edges=other.txt", "space.format=adjacency-list", "space.columns=[2,3]", "space.header=true"],
    ),
    (TABLE, &["table.file=other.csv", "table.ignore=['rules.bouts']"]),
    ("strategies.m = {}\nsweep.rules.noise = [0, 0.1]", &["sweep.rules.noise=[0, 0.2]", "sweep.rounds=[4]"]),
    ("strategies.m = {}\ncases = { a = {}, b.rules.bouts = 2 }", &["cases.b.rules.bouts=3", "cases.c={}"]),
    (
        "strategies.m = {}\nsample = { points = 10, rules.noise = { from = 0.1, to = 0.5 } }",
        &["sample.points=11", "sample.rules.noise={ from = 0.1, to = 0.5, scale = 'log' }"],
    ),
];

/// The same for outside agents, whose files are in the current folder.
const OUTSIDE_CHANGES: &[(&str, &[&str])] = &[
    (
        "strategies.m.command = ['sh', 'bot.sh']",
        &[
            "strategies.m.command=['sh', 'bot.sh', 'x']",
            "strategies.m.dialect=ucc2010",
            "strategies.m.timeout=2",
            "strategies.m.startup_timeout=20",
            "strategies.m.files=['bot.sh', 'bot.py']",
        ],
    ),
    (
        "strategies.m.python = 'bot.py:Bot'",
        &[
            "strategies.m.python=bot.py:Twin",
            "strategies.m.parameters.x=1",
            "strategies.m.interpreter=python3",
        ],
    ),
];

#[cfg(unix)]
pub const PROGRAM: &str = "#!/bin/sh\nwhile read word rest; do case $word in\n\
    ATTACK) echo ATTACKING Rock Rock;; DEFEND) echo DEFENDING Rock;; RESULTS) echo OK;; esac; done\n";

#[cfg(unix)]
const CLASS: &str = "class Bot:\n def __init__(self, x=0): pass\n def Attack(self, foe): return 'Rock', 'Rock'\n \
    def Defend(self, foe, promise): return promise\n def Results(self, *all): pass\nclass Twin(Bot): pass\n";

/// Less the digest, which would tell any two scenarios apart.
fn prose(methods: &str) -> String {
    methods.split("The scenario, with its defaults filled in, has the digest").next().unwrap().into()
}

fn loader() -> Loader {
    let edges = "1 2 5\n2 3 6\n3 4 7\n4 5 8\n5 6 1\n";
    (Loader::new().file("edges.txt", edges).file("other.txt", "1 2\n2 3\n3 4\n"))
        .file("start.csv", "row,column,strategy\n1,1,m\n")
        .file("points.csv", "rules.noise,rules.bouts\n0,1\n0.1,2\n")
        .file("other.csv", "rules.noise,rules.bouts\n0,2\n0.1,1\n")
}

fn played(loader: Loader, scenario: &str) -> Results {
    Experiment::run(&loader.parse("s", scenario).unwrap()).unwrap().play(&Options::new()).unwrap()
}

#[test]
fn changing_any_setting_changes_the_prose() {
    for (base, changes) in CHANGES {
        let methods = |loader| prose(&played(loader, &format!("{BASE}{base}")).methods().unwrap());
        let before = methods(loader());
        for change in *changes {
            let (key, value) = change.split_once('=').unwrap();
            assert_ne!(methods(loader().set(key, value)), before, "{change}");
        }
    }
    let with =
        |name, text, base| played(loader().file(name, text), &format!("{BASE}{base}")).methods().unwrap();
    assert_ne!(with("edges.txt", "1 2\n2 3\n3 4\n", GRAPH), with("edges.txt", "1 2\n1 3\n1 4\n", GRAPH));
    let tables = ["rounds,rules.bouts\n1,2\n2,1\n1,1\n", "rounds,rules.bouts\n1,2\n2,1\n2,2\n"];
    assert_ne!(with("points.csv", tables[0], TABLE), with("points.csv", tables[1], TABLE));
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn changing_an_outside_agent_or_its_code_changes_the_prose() {
    let lab = Lab::new();
    let methods = |flags: &str| {
        lab.ok(&format!("run s.toml --out out --no-charts --force --rounds 1 --replicates 1 {flags}"));
        prose(&lab.read("out/methods.md"))
    };
    lab.write("bot.py", CLASS);
    for ((base, changes), (file, code)) in
        OUTSIDE_CHANGES.iter().zip([("bot.sh", PROGRAM), ("bot.py", CLASS)])
    {
        lab.write("s.toml", format!("{BASE}{base}"));
        lab.write(file, code);
        let before = methods("");
        for change in *changes {
            assert_ne!(methods(&format!("--set \"{change}\"")), before, "{change}");
        }
        lab.write(file, format!("{code}# changed\n"));
        assert_ne!(methods(""), before, "{file}");
    }
}

/// The loader lists a table's keys when it meets an unknown one, so a key that is added later fails this.
#[test]
fn no_key_is_left_out_of_those_changes() {
    let changed = CHANGES.iter().chain(OUTSIDE_CHANGES).flat_map(|(_, changes)| *changes);
    let changed: Vec<String> =
        changed.map(|change| change.split('=').next().unwrap().to_owned() + ".").collect();
    let tables = [
        (SIMPLE, &["", "rules.", "points.", "stop.", "record.", "process.", "measure.", "strategies.m."][..]),
        (SIMPLE, &["strategies.m.evolve.", "stop.stable.", "precision.", "space.", "table."]),
        (MACHINE, &["strategies.m.states.a."]),
        (GAME, &["game."]),
        (EVENT, &["events.e."]),
        (TRUST, &["detection.", "reputation."]),
        (OUTSIDE_CHANGES[0].0, &["strategies.m."]),
    ];
    let mut count = 0;
    for (base, table) in
        tables.iter().flat_map(|(base, tables)| tables.iter().map(move |table| (base, table)))
    {
        let loader = loader().set(&format!("{table}qqqqqqqqqqqq"), "1");
        let error = loader.parse("s", &format!("{BASE}{base}")).unwrap_err().to_string();
        for key in error.split_once("expected one of ").expect(&error).1.lines().next().unwrap().split(", ") {
            assert!(changed.iter().any(|own| own.starts_with(&format!("{table}{key}."))), "{table}{key}");
            count += 1;
        }
    }
    assert!(count > 80, "{count}");
}

/// Each command with the least that it needs, and a change of each of its options.
#[cfg(unix)]
pub const COMMANDS: [(&str, &[&str]); 9] = [
    ("matrix s.toml --point 0", &["--point 1", "--fights 3", "--exact"]),
    ("invade s.toml --point 0", &["--point 1"]),
    ("theory s.toml --point 0", &["--point 1", "--fights 3", "--agents 5", "--selection 0.5"]),
    ("exploit s.toml --point 0 --fights 2", &["--point 1", "--fights 3"]),
    (
        "search s.toml --point 0 --goal points --fights 2 --states 1 --generations 1",
        &["--point 1", "--fights 3", "--states 2", "--generations 2", "--start lucifer"],
    ),
    (
        "search s.toml --point 0 --goal win --count 1 --states 1 --generations 1",
        &["--goal dominance", "--count 2"],
    ),
    (
        "threshold s.toml --key rules.noise --from 0 --to 0.5 --measure lie_rate --budget 300",
        &[
            "--key rules.mutation",
            "--from 0.1",
            "--to 0.6",
            "--level 0.2",
            "--within 0.2",
            "--budget 301",
            "--measure win.angel",
        ],
    ),
    ("sensitivity sample.toml --measure lie_rate", &["--measure share.angel"]),
    (
        "contest class --scenario s.toml --point 0 --practice 5",
        &["--scenario other.toml", "--point 1", "--founders 1", "--practice 6", "--timeout 2", "--informed"],
    ),
];

/// A lab with the files that [`COMMANDS`] name.
#[cfg(unix)]
pub fn lab_for_commands() -> Lab {
    use std::os::unix::fs::PermissionsExt;
    let (lab, small) = (
        Lab::new(),
        "replicates = 2\nrounds = 2\nrules.capacity = 8\npopulation = { angel = 2, lucifer = 2 }\n",
    );
    lab.write("s.toml", format!("{small}sweep.points.truth_tie = [[3, 3], [1, 1]]"));
    lab.write("other.toml", format!("{small}rules.noise = 0.1"));
    lab.write(
        "sample.toml",
        format!("{small}sample = {{ points = 8, rules.noise = {{ from = 0, to = 1 }} }}"),
    );
    for file in ["class/ann", "class/bob/bot"] {
        lab.write(file, PROGRAM);
        std::fs::set_permissions(lab.path(file), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    lab
}

#[cfg(unix)]
#[test]
fn changing_any_option_of_a_command_changes_the_prose() {
    let lab = lab_for_commands();
    let flags = |command: &str| -> BTreeSet<String> {
        let help = lab.ok(&format!("{command} -h")).stdout;
        let listed = help.lines().filter(|line| line.starts_with("      --") && !line.starts_with("       "));
        listed.map(|line| line.split_whitespace().next().unwrap().into()).collect()
    };
    let methods = |line: &str| {
        lab.ok(&format!("{line} --out out --no-charts --force"));
        prose(&lab.read("out/methods.md"))
    };
    let shared = flags("run");
    assert!(shared.contains("--seed"), "{shared:?}");
    for (line, changes) in COMMANDS {
        let (before, command) = (methods(line), line.split(' ').next().unwrap());
        for change in changes {
            let flag = change.split(' ').next().unwrap();
            let mut words: Vec<&str> = line.split(' ').collect();
            words.iter().position(|word| *word == flag).inspect(|&place| drop(words.drain(place..place + 2)));
            assert_ne!(methods(&format!("{} {change}", words.join(" "))), before, "{line}: {change}");
        }
        let tried =
            COMMANDS.iter().filter(|(own, _)| own.starts_with(command)).flat_map(|(_, changes)| *changes);
        for flag in flags(command).difference(&shared) {
            assert!(tried.clone().any(|change| change.split(' ').next() == Some(flag)), "{command} {flag}");
        }
    }
}

#[test]
fn only_what_applies_is_said_and_a_large_design_stays_short() {
    let methods = |more: &str| played(loader(), &format!("{BASE}{more}")).methods().unwrap();
    let (crowd, process) = (methods(SIMPLE), methods(PROCESS));
    assert!(
        crowd.contains("Births and deaths")
            && !["Moran", "lattice", "Payoffs"].iter().any(|word| crowd.contains(word))
    );
    assert!(
        process.contains("Moran")
            && process.contains("*N* = 4 agents")
            && !process.contains("Births and deaths")
    );
    let titles: Vec<&str> =
        crowd.lines().filter_map(|line| line.strip_prefix("## ")?.split([' ', ',']).next()).collect();
    let order = "Summary Supplement Purpose Entities Process Design Initialisation Input Submodels Experimental Seeds Statistics Software";
    assert_eq!(titles.join(" "), order);

    let large = methods(
        "strategies.m = {}\nsweep.rules = { noise = { from = 0, to = 1, count = 600 }, bouts = [1, 2, 7] }",
    );
    assert!(
        large.len() < crowd.len() + 1000 && large.contains("probability `rules.noise` (varied)"),
        "{large}"
    );
    assert!(
        large.contains("600 values from 0 to 1") && large.contains("A meeting is 1, 2 or 7 fights"),
        "{large}"
    );
    // The built-in's description would say one time in ten.
    let changed =
        played(loader().set("strategies.sneak.attack.stab", "0.5"), "rounds = 1\npopulation.sneak = 2");
    assert!(
        changed
            .methods()
            .unwrap()
            .contains("`sneak` is a machine of one state. It attacks with truth (0.5) or stab")
    );
}

#[test]
fn a_sweep_over_rules_and_capacities_says_what_holds_under_each_rule_once() {
    let methods = |more: &str| {
        let scenario =
            format!("replicates = 1\nrounds = 1\npopulation = {{ angel = '50%', lucifer = '50%' }}\n{more}");
        played(loader(), &scenario).methods().unwrap()
    };
    let mixed = methods("sweep = { process.rule = ['points', 'fermi'], rules.capacity = [160, 40, 60] }");
    assert_eq!(
        mixed.split_once("## Supplement").unwrap().1.matches("40, 60 or 160 agents").count(),
        1,
        "{mixed}"
    );
    assert!(mixed.contains("Under the life cycle, an agent keeps its strategy for life"), "{mixed}");
    let imitation = methods("process.rule = 'imitate-best'\nrules.noise = 1e-9");
    assert!(!imitation.contains("for life") && imitation.contains("by copying a neighbour's"), "{imitation}");
    assert!(imitation.contains("probability 1e-9,"), "{imitation}");
}

#[test]
fn names_stay_text_in_the_methods_and_in_the_report() {
    let names = ["<script>alert(1)</script>", "a|b `c` *d*", "![x](http://x/y) &amp; \\", "# _e_ www.x.org"];
    let mut loader = Loader::new().with("rounds", 2).with("replicates", 1);
    for name in names {
        let machine =
            serde_json::json!({ "description": name, "start": name, "states": { name: {}, "z": {} } });
        loader = loader
            .with(&format!("strategies.\"{name}\""), machine)
            .with(&format!("population.\"{name}\""), 2);
    }
    let results = Experiment::run(&loader.build(names[0]).unwrap()).unwrap().play(&Options::new()).unwrap();
    let methods = results.methods().unwrap();
    assert!(
        !methods.contains("<script") && !methods.contains("](http") && !methods.contains("*d*"),
        "{methods}"
    );

    let pictures = PlotOptions::default().draw(&results).unwrap().pictures;
    let report =
        String::from_utf8(pictures.into_iter().find(|own| own.name == "report.html").unwrap().bytes).unwrap();
    let place = |title: &str| report.find(&format!("<section id=\"{title}\">")).unwrap();
    assert!(place("Findings") == report.find("<section").unwrap() && !report.contains("<script"));
    let section = &report[place("Methods")..place("Settings")];
    assert!(!["<a ", "<img", "<em>d<", "<em>e<", "<h1"].iter().any(|tag| section.contains(tag)), "{section}");
    for name in names.map(|name| name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")) {
        let is_a_cell = ["<td>“{}”</td>", "<td><code>{}</code></td>"]
            .map(|cell| section.contains(&cell.replace("{}", &name)));
        assert!(is_a_cell.contains(&true) && section.contains(&format!("(“{name}”)")), "{name}: {section}");
    }
}

/// The one paragraph under the first heading.
#[track_caller]
fn summary(methods: &str) -> &str {
    let (summary, supplement) =
        methods.strip_prefix("# Methods\n\n## Summary\n\n").unwrap().split_once("\n\n").unwrap();
    assert!(
        supplement.starts_with("## ") && (30..=200).contains(&summary.split_whitespace().count()),
        "{summary}"
    );
    summary
}

#[test]
fn the_summary_states_the_model_in_at_most_200_words() {
    let every_model = "strategies.m = {}\nrules = { noise = 0.01, mutation = 0.02, bouts = 3 }\ndetection.hit = 0.5\n\
        events.e = { round = 2, add.m = 1 }\nstrategies.angel.cost = 0.1\nreputation = {}\n\
        sweep.reputation.opinions = ['public', 'private']\nsweep.process.rule = ['points', 'moran', 'fermi', 'death-birth']\n\
        cases = { a = {}, b.space = { kind = 'lattice', width = 2, height = 2 }, c.space = { kind = 'scale-free', nodes = 4 } }";
    let long_names: String = (0..6)
        .map(|own| format!("\nstrategies.'{own}{0}' = {{}}\npopulation.'{own}{0}' = 1", " a b".repeat(14)))
        .collect();
    let bases = CHANGES.iter().map(|(base, _)| base.to_string());
    for base in bases.chain([every_model.into(), format!("{SIMPLE}{long_names}")]) {
        let methods = played(loader(), &format!("{BASE}{base}")).methods().unwrap();
        assert!(
            summary(&methods).contains("95% confidence intervals") && summary(&methods).contains("seed 1")
        );
    }
    let methods = played(loader().set("rules.noise", "0.05"), &format!("{BASE}{PROCESS}")).methods().unwrap();
    for words in [
        "4 agents was well mixed",
        "Moran",
        "execution errors (0.05)",
        "2 independent runs of at most 4 rounds",
    ] {
        assert!(summary(&methods).contains(words), "{words}");
    }
}

#[test]
fn the_summary_gives_the_payoffs_the_events_the_norm_and_the_swept_values() {
    let scenario = "rounds = 4\nreplicates = 2\npopulation = { c = 5, d = 0 }\nevents.raid = { round = 2, add.d = 1 }\n\
        game = { actions = ['c', 'd'], payoffs = [['b - 1', -1], ['b', 0]], parameters.b = 3 }\n\
        reputation = { norm = 'judging', observed = 0.8, misjudged = 0.01 }\nsweep.rules.bouts = [1, 4]";
    let methods = played(loader(), scenario).methods().unwrap();
    for words in [
        "(`b - 1`, -1; `b`, 0), and `b` was 3.",
        "At round 2, an event added agents of `d`.",
        "judging, and a fight was observed with probability 0.8 and misjudged with probability 0.01.",
        "`rules.bouts` was 1 or 4",
    ] {
        assert!(summary(&methods).contains(words), "{words}: {}", summary(&methods));
    }
}

#[cfg(unix)]
#[test]
fn every_command_opens_its_methods_with_a_summary() {
    let lab = lab_for_commands();
    lab.ok("run s.toml --out a --no-charts");
    for command in COMMANDS.map(|(command, _)| command).into_iter().chain(["compare a a"]) {
        lab.ok(&format!("{command} --out out --force --no-charts"));
        summary(&lab.read("out/methods.md"));
    }
}
