//! Which bots are said not to repeat.

use super::folder::{Folder, PYTHON};
use crate::bots::check::check;
use crate::bots::declaration::{Code, OutsideStrategy};
use crate::bots::probe::probe;
use crate::error::Cancel;
use crate::model::engine::Rules;

fn warnings(bot: OutsideStrategy) -> Vec<String> {
    probe(&[(bot, Rules::CLASSIC)], &Cancel::default()).unwrap().warnings
}

const COIN: &str = "own.choice(['Rock', 'Paper'])";

#[test]
fn a_class_with_unseeded_randomness_is_named() {
    for (setup, item) in [
        ("own = random.Random()", COIN),
        ("own = random.SystemRandom()", COIN),
        ("own = random.Random(int(time.time()))", COIN),
        ("own = random\nrandom.seed()", COIN),
        ("own = random.Random()", "'Paper' if own.random() < 1e-6 else 'Rock'"),
        ("", "'Rock' if random.Random().randrange(10**6) else 'Paper'"),
    ] {
        let folder = Folder::new();
        let warnings = warnings(folder.class(setup, item));
        assert!(
            warnings.len() == 1 && warnings[0].contains("`bot` does not repeat"),
            "{setup}: {warnings:?}"
        );
    }
}

#[test]
fn a_class_that_repeats_raises_no_alarm() {
    for (setup, item) in [
        ("own = random", COIN),
        ("own = random.Random(random.random())", COIN),
        ("own = random.Random()\nown.seed(7)", COIN),
        ("own = random.Random()", "print(own.random(), time.time(), os.getpid()) or 'Rock'"),
        ("", "'Rock' if random.random() < 0.99 else 1 / 0"),
    ] {
        let folder = Folder::new();
        assert_eq!(warnings(folder.class(setup, item)), [""; 0], "{setup}");
    }
}

#[test]
fn a_program_is_named_unless_it_takes_its_seed() {
    let source = "import os, random, sys, time\nrandom.seed(eval(sys.argv[1]))\nfor line in sys.stdin:\n    \
                  item = random.choice(['Rock', 'Paper'])\n    \
                  print({'A': f'ATTACKING {item} Rock', 'D': f'DEFENDING {item}'}.get(line[0], 'OK'))\n";
    for (seed, count) in [("os.getpid()", 1), ("int(time.time())", 1), ("os.environ['ROCKBLUFF_SEED']", 0)] {
        let folder = Folder::new();
        folder.write("bot.py", source);
        let warnings =
            warnings(folder.strategy(Code::Program(vec![PYTHON.clone(), "bot.py".into(), seed.into()])));
        assert_eq!(warnings.len(), count, "{seed}");
        assert!(warnings.iter().all(|warning| warning.contains("ROCKBLUFF_SEED")));
    }
}

#[test]
fn check_also_finds_the_clock_behind_seeded_draws() {
    let folder = Folder::new();
    let bot = folder.class("own = random.Random(random.random() + int(time.time()))", COIN);
    let checked = check(&bot, &Rules::CLASSIC, &Cancel::default()).unwrap();
    assert_eq!((checked.problem, checked.warnings.len()), (None, 1));
}
