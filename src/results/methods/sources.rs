//! Where an experiment's numbers come from: its files, its seed and its software.

use std::collections::BTreeSet;
use std::path::Path;

use super::markdown::{Page, name, plain};
use super::model::{Model, Players};
use crate::order::IntoTree;
use crate::results::metadata::Metadata;
use crate::scenario::settings::Settings;
use crate::scenario::setup::Setup;
use crate::scenario::space::Layout;
use crate::text::{counted, listed};

/// With more files than this, the rest share one row.
const MOST_FILES: usize = 40;

fn short(hash: &str) -> String {
    name(&hash.chars().take(16).collect::<String>())
}

/// A short hash that stands for a text that is too long to give.
pub(crate) fn digest(text: &str) -> String {
    short(&blake3::hash(text.as_bytes()).to_hex())
}

/// Shortens an absolute path to its file's name, since a paper has no use for its author's folders.
pub(super) fn file_name(path: &str) -> &str {
    let own = Path::new(path).file_name().and_then(|name| name.to_str());
    own.filter(|_| Path::new(path).is_absolute()).unwrap_or(path)
}

pub(super) fn input_data(model: &Model, page: &mut Page) {
    let Metadata { inputs, loaded, .. } = &model.results.metadata;
    let files: BTreeSet<_> =
        inputs.iter().chain(loaded).map(|(path, hash)| (file_name(path), hash)).into_tree();
    if files.is_empty() {
        return page.say("The model uses no input data.");
    }
    page.say("No input changes over time.");
    let network = |setup: &Setup| match &setup.space.as_ref()?.layout {
        Layout::Listed { graph, fingerprint, .. } => Some(format!(
            "{} and {} (digest {})",
            counted(graph.cells(), "node"),
            counted(graph.edges(), "edge"),
            short(fingerprint)
        )),
        _ => None,
    };
    match model.populations().map(|points| points.some_value("space.edges", network)).unwrap_or_default() {
        none if none.is_empty() => {}
        sizes => page.say(format_args!(
            "Ignoring directions, self-loops and repeated edges, the network has {sizes}."
        )),
    }
    page.say("These files were used, each given with the start of its BLAKE3 hash.");
    let rest: Vec<_> = files.iter().skip(MOST_FILES).collect();
    let rest =
        (!rest.is_empty()).then(|| [counted(rest.len() as u64, "more file"), digest(&format!("{rest:?}"))]);
    let rows = files.iter().take(MOST_FILES).map(|(path, hash)| [name(path), short(hash)]);
    page.table(["file", "hash"], rows.chain(rest));
}

pub(super) fn seeds(model: &Model, shared: Option<&str>, page: &mut Page) {
    let metadata = &model.results.metadata;
    page.say(format_args!(
        "The seed was {}. Each game has a PCG generator of its own, seeded through BLAKE3 from that seed, the game's \
         settings and its number. So the results do not depend on the number of threads, or on the order of play.",
        metadata.shape.seed
    ));
    shared.into_iter().for_each(|sentence| page.say(sentence));
    if !model.scenario.survey.outside.is_empty() || model.players == Players::Entries {
        page.say(
            "Outside agents were given seeds from the same source, and are reproducible only if they use \
             those seeds.",
        );
    }
    for warning in metadata.texts(Metadata::UNREPEATABLE) {
        let finding = warning.split(": with").next().unwrap_or(warning);
        page.say(format_args!("A trial showed that {}.", plain(finding)));
    }
}

pub(crate) fn software(metadata: &Metadata, page: &mut Page) {
    let Metadata { rockbluff_version, engine_version, command, .. } = metadata;
    page.say(format_args!(
        "The results were made with the command `{command}` of rockbluff {}, engine version {engine_version}.",
        plain(rockbluff_version)
    ));
    let versions = metadata
        .versions
        .iter()
        .map(|(what, version)| format!("{} was {}", plain(&what.replace('`', "")), plain(version)));
    if !metadata.versions.is_empty() {
        page.say(format_args!("For the outside agents, {}.", listed(versions, "and")));
    }
    if !metadata.scenario.is_null() {
        let digest = digest(&format!("{:?}", Settings::of("", &metadata.scenario).0));
        page.say(format_args!("The scenario, with its defaults filled in, has the digest {digest}."));
    }
}
