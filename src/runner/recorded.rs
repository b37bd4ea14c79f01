//! Reading what `experiment.toml` says was done with its scenario.

use super::question::find;
use crate::error::Result;
use crate::option_set::{OptionValues, read_option};
use crate::results::metadata::Metadata;
use crate::scenario::Scenario;
use crate::scenario::file::{Recorded, ScenarioFile};
use crate::scenario::inputs::hash_file;
use crate::scenario::shape::Shape;
use crate::text::excerpt;

/// As much of the experiment's metadata as its plan is made from.
pub(super) fn stored_metadata(file: &ScenarioFile, recorded: &Recorded) -> Result<Metadata> {
    let profile = find(&recorded.command).map_err(|cause| file.error(&["command"], cause))?.profile();
    if let Some(engine) = recorded.engine_version.filter(|&engine| engine != crate::ENGINE_VERSION) {
        let release = excerpt(recorded.rockbluff_version.as_deref().unwrap_or("of that time"));
        let cause = format!(
            "it was played with version {engine}, and the current engine gives different numbers; use \
             rockbluff {release}, or remove this line"
        );
        return Err(file.error(&["engine_version"], cause));
    }
    let mut metadata = Metadata::new(profile.name, &file.name, Shape::default());
    let shard = recorded.shard.as_deref().map(str::parse).transpose();
    metadata.shard = shard.map_err(|cause| file.error(&["shard"], cause))?;
    let mut values: OptionValues = recorded.options.clone().into_iter().collect();
    // `strict` is no option of the experiment, since a folder can be carried on either way.
    let strict = values.remove("strict").map_or(Some(false), |value| value.as_bool());
    metadata.set_strict(strict.ok_or_else(|| file.error(&["options", "strict"], "expected true or false"))?);
    if let Some(field) =
        profile.options.iter().find(|field| field.is_needed && !values.contains_key(field.name))
    {
        return Err(file.error(&["options"], format!("`{}` needs the option `{}`", profile.name, field.name)));
    }
    for (name, value) in &mut values {
        *value = read_option(profile.options, name, value)
            .map_err(|cause| file.error(&["options", name], cause))?;
    }
    metadata.set_option_values(profile.options, values);
    metadata.details.extend(recorded.entries.clone());
    let unwatched = recorded.files.iter().filter(|own| own.hash.is_none() && own.path.is_none());
    metadata.set_texts(Metadata::UNWATCHED, unwatched.map(|own| own.name.clone()));
    Ok(metadata)
}

/// A warning for each copy that is not as it was played. It may have been changed on purpose.
pub(super) fn changed_copies(recorded: &Recorded, scenario: &Scenario) -> Vec<String> {
    let (inputs, paths) = (scenario.inputs(), scenario.paths());
    let changed = recorded.files.iter().filter(|file| {
        let read = inputs.get(&file.name).map(|input| input.hash.clone());
        let now = read.or_else(|| file.copy.is_none().then(|| hash_file(&paths.locate(&file.name)).ok())?);
        file.hash.is_some() && now.is_some() && now != file.hash
    });
    let warning = |name| {
        format!("the copy of {} has changed since it was made, so the results may differ", excerpt(name))
    };
    changed.map(|file| warning(&file.name)).collect()
}
