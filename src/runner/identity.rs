//! Whether games that were played for one experiment belong to another.
//!
//! Sweep points are matched by what they resolve to, not by spelling or number. So a sweep may gain values,
//! axes and cases, and keep the games of the points that it had.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::plan::Plan;
use super::question::{find, stored_plan};
use super::store::manifest::stored_scenario;
use crate::error::{Cancel, Error, Result, option};
use crate::order::IntoTree;
use crate::results::metadata::Metadata;
use crate::scenario::inputs::{Input, MISSING, Paths, hash_file};
use crate::scenario::loader::Loader;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::record::FEW_POINTS;
use crate::scenario::settings::{SettingChange, Settings, are_alike};
use crate::text::excerpt;

/// How an earlier experiment's points are numbered in this one.
#[derive(Clone)]
pub(super) enum Numbering {
    Same,
    Other {
        points: Vec<Option<u32>>,
        /// Whether this experiment has all the earlier one's points.
        is_covered: bool,
    },
}

impl Numbering {
    pub fn of(&self, point: u32) -> Option<u32> {
        match self {
            Numbering::Same => Some(point),
            Numbering::Other { points, .. } => *points.get(point as usize)?,
        }
    }
}

fn line(what: &str, [there, here]: [Option<impl ToString>; 2]) -> String {
    let [there, here] =
        [there, here].map(|value| value.map_or("not set".into(), |value| excerpt(&value.to_string())));
    format!("{what}: {there} there, {here} here")
}

fn changed<'a>(
    there: &'a BTreeMap<String, String>,
    here: &BTreeMap<String, String>,
) -> impl Iterator<Item = &'a String> {
    there.keys().filter(|name| here.get(*name).is_some_and(|other| *other != there[*name]))
}

/// The files that both experiments name, and that differ.
fn changed_files(there: &Metadata, here: &Metadata) -> BTreeSet<String> {
    // Format 1 lists a class's imports among its inputs.
    let imports = |from: &Metadata, to: &Metadata| -> Vec<String> {
        changed(&from.inputs, &to.loaded).filter(|name| !to.inputs.contains_key(*name)).cloned().into_tree()
    };
    let plain = changed(&there.inputs, &here.inputs).chain(changed(&there.loaded, &here.loaded)).cloned();
    plain.chain(imports(there, here)).chain(imports(here, there)).collect()
}

/// A line for each file or version that the two experiments have recorded differently.
pub(crate) fn changed_code(there: &Metadata, here: &Metadata) -> Vec<String> {
    let files =
        changed_files(there, here).into_iter().map(|name| format!("the file {} has changed", excerpt(&name)));
    let version = |name: &String| line(&excerpt(name), [there, here].map(|side| side.versions.get(name)));
    files.chain(changed(&there.versions, &here.versions).map(version)).collect()
}

/// The differences that no matching of points can get round, apart from code.
fn conflicts(there: &Metadata, here: &Metadata) -> Vec<String> {
    let sides = [there, here];
    let keys: BTreeSet<&String> = there.details.keys().chain(here.details.keys()).collect();
    let options = keys.into_iter().filter_map(|key| key.strip_prefix(Metadata::OPTION));
    let options = options
        .map(|name| (option(&excerpt(name)), sides.map(|side| side.option(name).map(ToString::to_string))));
    let engines = ("the engine version".into(), sides.map(|side| Some(side.engine_version.to_string())));
    options
        .chain([engines])
        .filter(|(_, [there, here])| there != here)
        .map(|(what, values)| line(&what, values))
        .chain(find(&here.command).map(|question| question.conflicts(there, here)).unwrap_or_default())
        .collect()
}

/// A line for each thing that differs, apart from the shard and the number of replicates.
pub(super) fn differences(there: &Metadata, here: &Metadata) -> Vec<String> {
    if there.command != here.command {
        return vec![line("the command", [Some(&there.command), Some(&here.command)])];
    }
    let [first, second] = [there, here].map(|side| Settings::of("", &side.scenario));
    let settings = Settings::changes([&first, &second]).filter(|(key, _)| key != "replicates");
    let settings = settings.map(|(key, values)| line(&excerpt(&key), values));
    settings.chain(conflicts(there, here)).chain(changed_code(there, here)).collect()
}

fn is_in(table: &str, key: &str) -> bool {
    key.split('.').any(|part| part == table)
}

/// The differences in `[groups]` and `[precision]`, which change the tables and not the games.
fn measuring_changes(there: &Metadata, here: &Metadata) -> Vec<SettingChange> {
    let [first, second] = [there, here].map(|side| Settings::of("", &side.scenario));
    Settings::changes([&first, &second])
        .filter(|(key, _)| is_in("groups", key) || is_in("precision", key))
        .collect()
}

/// A line for each difference in `[groups]` or `[precision]`.
pub(super) fn other_measuring(there: &Metadata, here: &Metadata) -> Vec<String> {
    measuring_changes(there, here).into_iter().map(|(key, values)| line(&excerpt(&key), values)).collect()
}

/// A line for each way in which the same games may give smaller tables `here`.
pub(super) fn less_asked(there: &Metadata, here: &Metadata) -> Vec<String> {
    let has_precision = Settings::of("", &here.scenario).0.keys().any(|key| is_in("precision", key));
    let is_more = |(key, [there, here]): &SettingChange| {
        let number = |value: &Option<String>| value.as_ref()?.parse::<f64>().ok();
        match is_in("groups", key) {
            true => there.is_none(),
            // Without a precision, every replicate is played.
            false => {
                !has_precision || number(there).zip(number(here)).is_some_and(|(there, here)| here < there)
            }
        }
    };
    let less = measuring_changes(there, here).into_iter().filter(|change| !is_more(change));
    let points = [there, here].map(|side| side.shape.points);
    let is_thinned = points[0] <= FEW_POINTS && points[1] > FEW_POINTS;
    let thinning = is_thinned
        .then(|| format!("{}; past {FEW_POINTS} a sweep records less", line("points", points.map(Some))));
    less.map(|(key, values)| line(&excerpt(&key), values)).chain(thinning).collect()
}

/// The error for a folder or file at `path` that holds a different experiment.
pub(super) fn another_experiment(path: &Path, lines: &[String]) -> Error {
    let (out, force) = (option("out"), option("force"));
    let lines = lines.join("\n  ");
    let advice = format!("Choose another {out}, or pass {force} to replace it.");
    Error::input(format!("{} holds a different experiment:\n  {lines}\n{advice}", path.display()))
        .at_file(path)
}

/// Adds to `here` the current hashes of the agents' files that the experiment in `folder` used. An agent may
/// load a file only late in a tournament.
pub(crate) fn hash_files_of(there: &Metadata, folder: &Path, here: &mut Metadata, paths: &Paths) {
    let is_code = |(name, hash): &(&String, &String)| {
        !here.inputs.contains_key(*name) && !folder.join(Input::copy_name(hash)).exists()
    };
    let names: Vec<String> =
        there.inputs.iter().filter(is_code).chain(&there.loaded).map(|(name, _)| name.clone()).collect();
    for name in names {
        let path = paths.locate(&name);
        here.loaded.entry(name).or_insert_with(|| hash_file(&path).unwrap_or_else(|_| MISSING.into()));
    }
}

/// An experiment that stored ones are matched against.
pub(super) struct Identity<'a> {
    plan: &'a dyn Plan,
    pub metadata: Metadata,
    cancel: &'a Cancel,
    /// Earlier matches. Matching is slow for a large sweep, and most headers of a checkpoint repeat a scenario.
    matched: Vec<(Metadata, Numbering)>,
}

impl<'a> Identity<'a> {
    pub fn new(plan: &'a dyn Plan, metadata: Metadata, cancel: &'a Cancel) -> Identity<'a> {
        Identity { plan, metadata, cancel, matched: Vec::new() }
    }

    /// How the points of the experiment in `folder` are numbered here, or the lines that say why its games cannot be
    /// used. With `needs_all`, each of them must be here.
    pub fn numbering(
        &mut self,
        there: &Metadata,
        folder: &Path,
        needs_all: bool,
    ) -> Result<Result<Numbering, Vec<String>>> {
        let (here, inputs) = (&self.metadata, self.plan.scenario().inputs());
        let is_data = |name: &String| inputs.get(name).is_some_and(|input| input.source.is_some());
        let files = changed_files(there, here);
        let refused = |why: &str| {
            let lines = differences(there, here);
            Ok(Err(if lines.is_empty() { vec![why.into()] } else { lines }))
        };
        if there.command != here.command
            || there.shape.seed != here.shape.seed
            || !conflicts(there, here).is_empty()
            || !files.iter().all(is_data)
            || changed(&there.versions, &here.versions).next().is_some()
        {
            return refused("its seed differs");
        }
        let is_like = |other: &Metadata| {
            there.shape.points == other.shape.points
                && are_alike([&there.scenario, &other.scenario])
                && MethodVersion::of_stored(&there.scenario) == MethodVersion::of_stored(&other.scenario)
        };
        if files.is_empty() && is_like(here) {
            return Ok(Ok(Numbering::Same));
        }
        let known = self.matched.iter().find(|(other, _)| is_like(other) && other.inputs == there.inputs);
        let numbering = match known {
            Some((_, numbering)) => numbering.clone(),
            None => match self.match_points(there, folder) {
                Ok(numbering) => numbering,
                Err(error) => return self.cancel.check().and(refused(&error.to_string())),
            },
        };
        if needs_all && matches!(numbering, Numbering::Other { is_covered: false, .. }) {
            return refused("it has points that this one lacks");
        }
        if known.is_none() {
            self.matched.push((there.clone(), numbering.clone()));
        }
        Ok(Ok(numbering))
    }

    fn match_points(&self, there: &Metadata, folder: &Path) -> Result<Numbering> {
        let scenario = self.plan.scenario();
        let earlier =
            stored_plan(&stored_scenario(there, &Loader::of(scenario), folder, scenario.paths())?, there)?;
        let (version, own_version) = (earlier.scenario().method_version(), scenario.method_version());
        let updated = (version != own_version)
            .then(|| stored_plan(&earlier.scenario().with_method_version(own_version), there))
            .transpose()?;
        if earlier.metadata()?.shape.points != there.shape.points {
            return Err(Error::input(
                "an earlier release read its scenario as having a different number of sweep points",
            ));
        }
        let fingerprint = |plan: &dyn Plan, point| {
            self.cancel.check()?;
            Ok::<_, Error>(blake3::hash(plan.fingerprint(point)?.as_bytes()))
        };
        // Two cases may resolve alike, and each then keeps its own games.
        let mut places: HashMap<blake3::Hash, Vec<u32>> = HashMap::new();
        for point in (0..self.plan.points()).rev() {
            places.entry(fingerprint(self.plan, point)?).or_default().push(point);
        }
        let (mut points, mut is_covered) = (Vec::new(), true);
        for point in 0..earlier.points() {
            let played = fingerprint(&*earlier, point)?;
            let wanted = updated.as_ref().map_or(Ok(played), |plan| fingerprint(&**plan, point))?;
            if played != wanted && version > own_version {
                return Err(Error::input("its games follow a later `method_version`"));
            }
            let found = places.get_mut(&wanted);
            is_covered &= found.is_some();
            // Games of a method that has since been corrected are played again.
            points.push(found.and_then(Vec::pop).filter(|_| played == wanted));
        }
        let is_same = points.iter().copied().eq((0..self.plan.points()).map(Some));
        Ok(if is_same { Numbering::Same } else { Numbering::Other { points, is_covered } })
    }
}
