//! Applying a style. Different results share one, so each ignores the names that it lacks.

use std::collections::BTreeMap;

use super::settings::{PlotSetting, PlotSettings};
use crate::chart::options::PlotOptions;
use crate::error::{Error, Result};
use crate::scenario::tree::Node;

const STYLE: [&str; 5] = ["colours", "renames", "labels", "hidden", "groups"];

/// For each setting of the style: why it was ignored, or `None` if some results used it.
#[derive(Default)]
pub(super) struct Uses(BTreeMap<(&'static str, String), Option<Error>>);

impl Uses {
    /// Calls `draw` until it succeeds, dropping each style setting that it refuses and that is not `required`.
    /// Returns the settings that were used.
    pub fn apply<T>(
        &mut self,
        mut settings: PlotSettings,
        required: &PlotSettings,
        whole: Option<&Node>,
        mut draw: impl FnMut(&PlotOptions) -> Result<T>,
    ) -> Result<(PlotSettings, T)> {
        let key = |setting: &PlotSetting| (setting.id(), setting.value().to_owned());
        let is_style = |own: &PlotSetting| {
            STYLE.contains(&own.id()) && required.0.iter().all(|other| key(other) != key(own))
        };
        loop {
            let error = match draw(&settings.options()) {
                Ok(drawn) => {
                    self.0.extend(settings.0.iter().map(|setting| (key(setting), None)));
                    return Ok((settings, drawn));
                }
                Err(error) => error,
            };
            let is_refused =
                |own: &PlotSetting| is_style(own) && (own.is_named_by(&error) || own.is_flag_of(&error));
            let Some(place) = settings.0.iter().position(is_refused) else {
                return Err(settings.locate(error, whole));
            };
            let refused = settings.0.remove(place);
            let first_refusal = self.0.entry(key(&refused));
            first_refusal.or_insert_with(|| Some(PlotSettings(vec![refused]).locate(error, None)));
        }
    }

    /// Warns of the settings that no results used, which may be misspelt.
    pub fn warnings(self) -> impl Iterator<Item = String> {
        let first_line = |error: Error| {
            error.message().spelling_options(crate::error::option).lines().next().map(String::from)
        };
        let causes = self.0.into_values().flatten().filter_map(first_line);
        causes.map(|cause| format!("a setting is not used: {cause}"))
    }
}
