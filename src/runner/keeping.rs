//! Writing `experiment.toml`, and the copies of the files that it names.

use super::question::find;
use super::store::copies::{Copier, Originals};
use super::store::folder::Folder;
use crate::error::Result;
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::scenario::Scenario;
use crate::scenario::file::{EXPERIMENT, Recorded, is_experiment};
use crate::scenario::inputs::{Input, Paths};

/// What some results were made from.
#[derive(Clone, Copy)]
pub(crate) enum ResultsOf<'a> {
    /// A scenario, with other places that may have its agents' files.
    Scenario(&'a Scenario, &'a [Paths]),
    /// The one or two results that were combined.
    Runs(&'a [&'a Results]),
}

pub(super) fn recorded(metadata: &Metadata) -> Result<Recorded> {
    let question = find(&metadata.command)?;
    let mut recorded = Recorded {
        command: metadata.command.clone(),
        name: Some(metadata.name.clone()),
        engine_version: Some(metadata.engine_version),
        rockbluff_version: Some(metadata.rockbluff_version.clone()),
        shard: metadata.shard.map(|shard| shard.to_string()),
        rust_strategies: metadata.texts(Metadata::IN_RUST).map(Into::into).collect(),
        options: metadata.option_values(question.profile().options).into_iter().collect(),
        ..Recorded::default()
    };
    // Without this, `experiment.toml` allows faults, which it must if the tables have any.
    if metadata.is_strict() && metadata.details.get("faults").is_none_or(|faults| *faults == 0) {
        recorded.options.insert("strict".into(), true.into());
    }
    question.record(metadata, &mut recorded);
    Ok(recorded)
}

impl ResultsOf<'_> {
    pub(super) fn attach_to(self, results: Results) -> Results {
        match self {
            ResultsOf::Scenario(scenario, _) => Results { scenario: Some(scenario.clone()), ..results },
            ResultsOf::Runs(runs) => Results { parts: runs.iter().copied().cloned().collect(), ..results },
        }
    }

    /// Writes what is needed to run `folder` again, as far as its manifest knows the experiment. Returns warnings.
    pub(super) fn keep_in(self, folder: &mut Folder) -> Result<Vec<String>> {
        let (own, mut warnings) = (folder.manifest.metadata.clone(), Vec::new());
        let (mut parts, mut files, mut spares) = (Vec::new(), Vec::new(), Vec::new());
        match self {
            ResultsOf::Scenario(scenario, others) => {
                parts.push((EXPERIMENT.to_owned(), scenario.clone(), &own));
                spares.extend_from_slice(others);
            }
            ResultsOf::Runs(runs) => {
                let names: Vec<String> =
                    (1..=runs.len()).map(|number| format!("experiment-{number}.toml")).collect();
                for (name, run) in names.iter().zip(runs) {
                    match run.described_scenario() {
                        Ok(scenario) => parts.push((name.clone(), scenario, &run.metadata)),
                        Err(error) => warnings.push(format!("the comparison cannot be run again: {error}")),
                    }
                    spares.extend(run.source.copies());
                }
                let recorded = Recorded { runs: names, ..recorded(&own)? };
                files.push((EXPERIMENT.to_owned(), recorded.to_toml(&own.scenario)?));
            }
        }
        // Copies are of no use without the file that names them.
        if folder.is_taken(EXPERIMENT) {
            return Ok(vec![folder.passed_over(EXPERIMENT)]);
        }
        let originals: Vec<_> =
            parts.iter().map(|(_, scenario, own)| Originals::new(scenario, own, &spares)).collect();
        let (mut copier, mut copies) = (Copier::new(folder, &originals), None);
        for ((name, _, metadata), originals) in parts.iter().zip(originals) {
            let mut recorded = recorded(metadata)?;
            copier.copy(originals, &mut recorded)?;
            files.push((name.clone(), recorded.to_toml(&metadata.scenario)?));
            copies = (name == EXPERIMENT && recorded.folder.is_some()).then(|| recorded.paths("".as_ref()));
        }
        warnings.extend(copier.finish()?);
        folder.manifest.copies = copies;
        for (name, text) in &files {
            if !folder.offer(name, text.as_bytes())? {
                warnings.push(folder.passed_over(name));
            }
        }
        // A checkpoint's earlier headers may need the copies of earlier tables and networks.
        let data = parts.iter().flat_map(|(_, scenario, _)| scenario.inputs().into_values());
        let data: Vec<String> = data.map(|input| Input::copy_name(&input.hash)).collect();
        let is_fresh = folder.is_fresh || matches!(self, ResultsOf::Runs(_));
        folder.remove_where(|name| match is_experiment(name) {
            true => files.iter().all(|(own, _)| own != name),
            false => is_fresh && Input::is_copy(name) && data.iter().all(|own| own != name),
        })?;
        Ok(warnings)
    }
}
