//! Which files and versions are reported, and when.

use super::folder::{Folder, PYTHON};
use crate::bots::declaration::{Code, OutsideStrategy};
use crate::bots::hosts::Hosts;
use crate::bots::provenance::Provenance;
use crate::bots::script::{AGENT, EVERY_REQUEST};
use crate::error::Cancel;
use crate::model::engine::Rules;
use crate::model::random::Seed;

/// Plays one attack, and calls `meanwhile` after it. Returns the item or the kind of fault.
fn play(hosts: &mut Hosts, bot: &OutsideStrategy, meanwhile: impl Fn()) -> (String, Provenance) {
    let played = hosts.play(&[Some(bot), None], &Rules::CLASSIC, Seed::new(0), None, &mut |agents| {
        agents.arrive(AGENT, 10)?;
        let reply = EVERY_REQUEST[0].ask(agents, AGENT, &Rules::CLASSIC)?;
        meanwhile();
        agents.leave(AGENT)?;
        Ok(reply.map_or_else(|fault| fault.kind, |attack| attack.item.to_string()))
    });
    (played.unwrap(), hosts.take_provenance())
}

fn play_once(bot: &OutsideStrategy) -> (String, Provenance) {
    play(&mut Hosts::new(Cancel::default()), bot, || {})
}

fn names(provenance: &Provenance) -> Vec<&str> {
    provenance.files.keys().map(String::as_str).collect()
}

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_string()
}

#[test]
fn modules_and_data_are_reported_but_not_logs_or_the_system() {
    let folder = Folder::new();
    for name in ["pack/__init__.py", "pack/part.py", "late.py", "unused.py", "../up.txt", "both.txt", "log"] {
        folder.write(name, "# nothing\n");
    }
    let setup = "from pack import (\n    part,\n)\nimport decimal, tempfile\n\
                 open('../up.txt'), open('both.txt', 'r+'), open('/dev/urandom'), open('/etc/passwd')\n\
                 open('log').read(), open('log', 'a').write('more'), tempfile.NamedTemporaryFile()\n\
                 os.system('echo > solved'), open('solved')";
    let (item, provenance) = play_once(&folder.class(setup, "__import__('late') and 'Rock'"));
    assert_eq!(item, "Rock");
    assert_eq!(
        names(&provenance),
        ["../up.txt", "bot.py", "both.txt", "late.py", "pack/__init__.py", "pack/part.py"]
    );
    assert_eq!(provenance.files["late.py"], hash("# nothing\n"));
}

#[test]
fn a_helper_that_raises_crashes_or_hangs_is_reported() {
    for (helper, kind) in [
        ("1 / 0", "exception"),
        ("import os\nos._exit(1)", "exit"),
        ("import time\ntime.sleep(99)", "timeout"),
    ] {
        let folder = Folder::new();
        folder.write("late.py", helper);
        let mut bot = folder.class("", "__import__('late')");
        if kind == "timeout" {
            bot.startup_timeout = std::time::Duration::from_secs(3);
        }
        let (fault, provenance) = play_once(&bot);
        assert_eq!((fault.as_str(), names(&provenance)), (kind, vec!["bot.py", "late.py"]));
    }
}

#[test]
fn only_what_changed_is_reported_again_and_it_is_what_played() {
    let (folder, mut hosts) = (Folder::new(), Hosts::new(Cancel::default()));
    folder.write("helper.py", "ITEM = 'Rock' ");
    let bot = folder.class("import helper", "helper.ITEM");
    assert_eq!(names(&play(&mut hosts, &bot, || {}).1), ["bot.py", "helper.py"]);
    assert_eq!(play(&mut hosts, &bot, || {}), ("Rock".into(), Provenance::default()));

    folder.write("helper.py", "ITEM = 'Paper'");
    let (item, provenance) = play(&mut hosts, &bot, || {});
    assert_eq!((item.as_str(), names(&provenance)), ("Paper", vec!["helper.py"]));
    assert_eq!(provenance.files["helper.py"], hash("ITEM = 'Paper'"));

    folder.class("", "'Scissors'");
    let (item, provenance) = play(&mut hosts, &bot, || {});
    assert_eq!((item.as_str(), names(&provenance)), ("Scissors", vec!["bot.py"]));
}

#[test]
fn an_edit_during_the_first_tournament_is_not_taken_for_what_played() {
    let folder = Folder::new();
    folder.write("helper.py", "ITEM = 'Rock'");
    let bot = folder.class("import helper", "helper.ITEM");
    let edit = || folder.write("helper.py", "ITEM = 'Paper'");
    let (item, provenance) = play(&mut Hosts::new(Cancel::default()), &bot, edit);
    assert_eq!((item.as_str(), &provenance.files["helper.py"]), ("Paper", &hash("ITEM = 'Paper'")));
}

#[test]
fn python_and_installed_packages_are_reported_by_version() {
    let folder = Folder::new();
    for (name, text) in [
        ("numbers_kit/__init__.py", "from . import core"),
        ("numbers_kit/core.py", ""),
        ("numbers_kit-2.1.0.dist-info/RECORD", ""),
        ("tiny.py", ""),
        ("PyTiny-0.3.dist-info/RECORD", "tiny.py,sha256=0,0\n"),
        ("unused-1.0.dist-info/RECORD", "unused.py,,\n"),
        ("unversioned.py", ""),
    ] {
        folder.write(&format!("env/site-packages/{name}"), text);
    }
    let mut bot =
        folder.class("sys.path.append('env/site-packages')\nimport numbers_kit, tiny, unversioned", "'Rock'");
    assert!(play_once(&bot).1.versions.contains_key(&format!("the version of Python `{}`", *PYTHON)));

    bot.code = Code::Python {
        file: "bot.py".into(),
        class: "Bot".into(),
        interpreter: None,
        parameters: None,
        supplied: None,
    };
    let mut provenance = play_once(&bot).1;
    let python = provenance.versions.remove("the version of Python").unwrap();
    assert!(python.strip_prefix("CPython 3.").unwrap().parse::<u32>().is_ok(), "{python}");
    let versions = [("the package numbers-kit", "2.1.0"), ("the package pytiny", "0.3")];
    assert_eq!(provenance.versions, versions.map(|(key, version)| (key.into(), version.into())).into());
    assert_eq!(names(&provenance), ["bot.py", "env/site-packages/unversioned.py"]);
}
