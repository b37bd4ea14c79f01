//! Scenarios as people save them, and as they get them wrong.

use crate::common::Lab;

const CLEAN: &str = "replicates = 5\nrounds = 30\n\n[rules]\npreset = \"classic\"\nnoise = 0.05\nschedule = \"round-robin\"\n\
                     capacity = 30\n\n[population]\nangel = 10\nwash = 5\nfibber = 5\n\n[strategies.fibber]\nattack = { stab = 0.25 }\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_scenario_as_people_save_it_gives_the_same_tables() {
    let lab = Lab::ran(CLEAN);
    let reordered = "strategies.fibber.attack = { trap = 0, truth = 0.75, stab = 0.25 }\n\
                     population = { wash = 5, fibber = 5, angel = 10 }\nrounds = 30\nseed = 1\nreplicates = 5\n\
                     rules = { capacity = 30, bouts = 1, schedule = 'round-robin', noise = 0.05 }\npoints.lie_win = [4, -5]";
    let variants = [
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        utf16(&CLEAN.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        CLEAN.replace("angel", "Angel").replace("[rules]", "[Rules]").replace("classic", "CLASSIC").into(),
        CLEAN.replace("30", "30.0").replace("0.05", "5e-2").replace("= 10", "= 1_0").into(),
        CLEAN.replace("wash", "frenchie").replace("round-robin", "Round Robin").into(),
        (CLEAN.to_owned() + "[strategies.unused]\nattack = 'trap'\n").into(),
        reordered.into(),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        lab.write("elsewhere/variant.toml", variant);
        lab.ok(&format!("run elsewhere/variant.toml --no-charts --out {index}"));
        lab.assert_same_tables("out", &index.to_string());
    }
}

/// A second line, after a sound population, and what its error must say besides `bad.toml:2:`.
const MISTAKES: [(&str, &[&str]); 43] = [
    ("rounds = ", &["not valid TOML"]),
    ("rules.noise = 0,05", &["decimal point"]),
    ("rules.preset = “classic”", &["straight quotes"]),
    ("replicats = 5", &["replicats", "did you mean `replicates`?"]),
    ("noise = 0.1", &["belongs under [rules]"]),
    ("population.rounds = 5", &["top of the file"]),
    ("rules.rounds = 5", &["top of the file"]),
    ("rules.nosie = 0.1", &["rules.nosie", "did you mean `noise`?"]),
    ("population.lucifr = 1", &["population.lucifr", "did you mean `lucifer`?"]),
    ("population.Angel = 1", &["repeats"]),
    ("population.frenchie = 1\npopulation.wash = 1", &[]),
    ("population.wash = -1", &["population.wash", "whole number from 0"]),
    ("population.wash = 2.5", &["found 2.5"]),
    ("population.wash = '5'", &["found the text \"5\""]),
    ("rules.noise = nan", &["rules.noise", "not a finite number"]),
    ("rules.mutation = inf", &["not a finite number"]),
    ("rules.noise = 1.5", &["from 0 to 1"]),
    ("rules.spawn_points = 10", &["spawn_points (10) must be above start_points (10)"]),
    ("rules.schedule = 'chain'", &["needs a max_age"]),
    ("rules.schedule = 'rign'", &["did you mean `ring`?"]),
    ("rules.capacity = 1e12", &["rules.capacity", "10000000"]),
    ("rules = { schedule = 'round-robin', capacity = 100000 }", &["too many pairs", "5000"]),
    ("replicates = 0", &["replicates", "from 1"]),
    ("seed = -1", &["seed", "from 0"]),
    ("points.lie_win = [1, 2, 3]", &["points.lie_win", "attacker's points"]),
    ("points.lie_win = [1e18, 0]", &["1000000"]),
    ("strategies.x.attack = { stab = 0.7, trap = 0.4 }", &["strategies.x.attack", "add up to 1.1"]),
    ("strategies.x.attack = 'trust'", &["did you mean `truth`?"]),
    ("strategies.x.states.a.on.lost = 'b'", &["there is no state `b`"]),
    ("strategies.x = { start = 'clam', states = { calm = {}, cross = {} } }", &["did you mean `calm`?"]),
    ("strategies.x.states = { a = {}, b = {} }", &["needs `start`"]),
    ("strategies.x.states.a.on.'truth/stab' = 'a'", &["no fight fits"]),
    ("strategies.x.comand = ['./bot']", &["did you mean `command`?"]),
    ("strategies.x.python = \"C:\\temp\\bot.py:Bot\"", &["control character", "single quotes"]),
    ("sweep.'rules.noise' = []", &["rules.noise", "an axis has 1 to"]),
    ("sweep.'rules.noise' = [0, 0.5, 2]", &["from 0 to 1", "at point 2"]),
    ("sweep.'rules.noise' = { from = 0, to = 1, step = 0 }", &["step", "must lead from 0 to 1"]),
    ("sweep.'rules.noise' = { from = 0, to = 1, count = 3, scale = 'log' }", &["above 0"]),
    ("sweep.seed = [1, 2]", &["same for all points"]),
    ("sweep.'strategies.angle.attack' = ['stab']", &["not in [population]", "did you mean `angel`?"]),
    ("space = { kind = 'lattice', width = 9, height = 9, neighbours = 6 }", &["4 or 8"]),
    ("space = { kind = 'lattice', width = 9e6, height = 9e6 }", &["more than the limit"]),
    ("rules.capacity = 50\nspace = { kind = 'lattice', width = 9, height = 9 }", &["81 cells"]),
];

#[test]
fn a_mistake_is_refused_with_file_line_key_and_cause_before_any_work() {
    let lab = Lab::new();
    for (line, words) in MISTAKES {
        lab.write("bad.toml", format!("population.angel = 10\n{line}\n"));
        let place =
            if words.is_empty() { "bad.toml:3: population.wash: is another name" } else { "bad.toml:2:" };
        lab.refused("run bad.toml", &[&[place], words].concat());
        assert!(!lab.path("output").exists(), "{line}");
    }
}

#[test]
fn limits_are_refused_at_once() {
    let lab = Lab::new();
    let numbered = |count: u32, line: &dyn Fn(u32) -> String| (0..count).map(line).collect::<String>();
    let axis = |key| format!("sweep.'rules.{key}' = {{ from = 0, to = 1, count = 10000 }}\n");
    for (scenario, words) in [
        ("population.angel = 1001".into(), "1,001 agents are more than rules.capacity, which is 1,000"),
        ("population.angel = 0".into(), "has no agents"),
        (String::new(), "there is no [population]"),
        ("#".repeat(5 << 20), "larger than the limit of 4 MiB"),
        (numbered(251, &|n| format!("population.s{n} = 1\n")), "the limit is 250"),
        (numbered(257, &|n| format!("strategies.x.states.s{n} = {{}}\n")), "1 to 256 states"),
        (axis("noise") + &axis("mutation"), "limit of 10,000,000 points"),
        ("rounds = 1e9\nrecord.every = 1\npopulation.angel = 1".into(), "record.every"),
        (format!("x = {}", "[".repeat(100_000)), "not valid TOML"),
    ] {
        lab.write("big.toml", scenario);
        lab.refused("run big.toml", &["big.toml", words]);
    }
}

#[test]
fn a_long_line_is_quoted_in_part_and_cannot_drive_the_terminal() {
    let lab = Lab::new();
    lab.write("s.toml", format!("\"\\u001b[2J{}\" = 1", "x".repeat(100_000)));
    let said = lab.call("run s.toml");
    assert!(
        said.status == Some(2) && said.stderr.len() < 600 && !said.stderr.contains('\x1b'),
        "{}",
        said.stderr
    );
}

#[test]
fn wrong_flags_and_paths_are_refused() {
    let lab = Lab::ran(CLEAN);
    lab.refused("run missing.toml", &["missing.toml"]);
    lab.refused("run s.toml --set rules.nois=1", &["--set rules.nois=1", "did you mean `noise`?"]);
    lab.refused("run s.toml --set rules.noise=nan", &["not a finite number"]);
    lab.refused("run s.toml --set rules.noise", &["KEY=VALUE"]);
    lab.refused("run s.toml --shard 3/2", &["I/N"]);
    lab.refused("run s.toml --threads 0", &["--threads"]);
    lab.refused("run s.toml --out s.toml", &["cannot make the folder"]);
    lab.refused("replay out --replicate 5", &["no replicate 5", "0 to 4"]);
    lab.refused("replay . ", &["not a result folder"]);
    lab.refused("strategies lucifr", &["did you mean `lucifer`?"]);
}
