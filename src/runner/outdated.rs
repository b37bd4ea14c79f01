//! Result folders with games that an earlier method version played differently.
//!
//! Such a folder keeps its version while it is asked only for what it began. Asked for more, it plays the affected
//! points again, so that no table mixes the two.

use super::identity::differences;
use super::options::Options;
use super::plan::Plan;
use super::question::stored_plan;
use super::store::manifest::Manifest;
use crate::error::{Result, option};
use crate::results::metadata::Metadata;
use crate::scenario::method_version::MethodVersion;

/// What the folder that an experiment is played into has of an earlier version.
pub(super) enum EarlierGames {
    /// The folder has no game that would be played differently today.
    None,
    /// The folder has just this experiment, which `plan` carries on by the earlier version.
    Kept { plan: Box<dyn Plan>, warning: Option<String> },
    /// The folder has a part of this experiment, whose affected games are played again.
    Outdated,
}

/// The plan under another `version`, if that plays any of its points differently.
fn unlike_plan(
    plan: &dyn Plan,
    metadata: &Metadata,
    version: MethodVersion,
) -> Result<Option<Box<dyn Plan>>> {
    if plan.scenario().method_version() == version {
        return Ok(None);
    }
    let other = stored_plan(&plan.scenario().with_method_version(version), metadata)?;
    for point in 0..plan.points() {
        if plan.fingerprint(point)? != other.fingerprint(point)? {
            return Ok(Some(other));
        }
    }
    Ok(None)
}

pub(super) fn earlier_games(plan: &dyn Plan, metadata: &Metadata, options: &Options) -> Result<EarlierGames> {
    let manifest = options.out.as_ref().filter(|_| !options.force).and_then(|out| Manifest::open(out).ok());
    let Some((directory, Manifest { metadata: there, .. })) = manifest else { return Ok(EarlierGames::None) };
    if let Some(plan) = plan.as_begun(&there)? {
        let (out, force) = (directory.path().display(), option("force"));
        let warning = format!(
            "{out} keeps the default rules and the practice game of the release that began it; pass \
             {force} to use the current ones"
        );
        return Ok(EarlierGames::Kept { plan, warning: Some(warning) });
    }
    let version = MethodVersion::of_stored(&there.scenario);
    if version >= plan.scenario().method_version() || there.command != metadata.command {
        return Ok(EarlierGames::None);
    }
    let is_same =
        there.shape.replicates == metadata.shape.replicates && differences(&there, metadata).is_empty();
    Ok(match unlike_plan(plan, metadata, version)? {
        None => EarlierGames::None,
        Some(earlier) if is_same => EarlierGames::Kept { plan: earlier, warning: None },
        Some(_) => EarlierGames::Outdated,
    })
}

impl EarlierGames {
    /// What the user should know of the games of `plan`, once the folder has been taken.
    pub fn warning(&self, plan: &dyn Plan, metadata: &Metadata) -> Option<String> {
        if matches!(self, EarlierGames::Outdated) {
            let cause =
                "an earlier release played some of these games by a method that has since been corrected";
            return Some(format!("{cause}, so those games are played again"));
        }
        // The current method may refuse what was played, such as a network's file.
        let is_unlike = !matches!(unlike_plan(plan, metadata, MethodVersion::Current), Ok(None));
        is_unlike.then(|| {
            format!(
                "this experiment keeps the method of the release that stored it, which has since been \
                 corrected. To use the corrected method, pass {}, and in an experiment.toml set \
                 `method_version = 2`",
                option("force")
            )
        })
    }
}
