//! `strategies`: the catalogue.

use super::context::Context;
use super::failure::Result;

pub(super) fn show(name: Option<&str>, Context { loader, console, .. }: &Context) -> Result<()> {
    let Some(name) = name else {
        let known = loader.strategies();
        let rows = known.iter().map(|strategy| (strategy.name.as_str(), strategy.description.as_str()));
        let width = rows.clone().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let mut lines = [("strategy", "how it plays")].into_iter().chain(rows);
        return lines.try_for_each(|(name, how)| console.say(format!("{name:width$}  {how}")));
    };
    let strategy = loader.find_strategy(name)?;
    let code =
        || format!("# {}: {}.\n# It is code, not a machine to copy.", strategy.name, strategy.description);
    console.say(strategy.declaration.clone().unwrap_or_else(code))
}
