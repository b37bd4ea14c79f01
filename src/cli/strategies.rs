//! `strategies`: the catalogue.

use super::Context;
use crate::error::{Error, Result};
use crate::scenario::catalogue::{built_in, built_ins, source};
use crate::text::{advice, excerpt, fold};

pub(super) fn show(name: Option<&str>, Context { loader, console, .. }: &Context) -> Result<()> {
    let all = || loader.provided().iter().chain(built_ins());
    let Some(name) = name else {
        let rows = all().map(|strategy| [strategy.name.clone(), strategy.description.clone()]);
        return console.table(["strategy", "how it plays"], [false; 2], rows.collect());
    };
    let provided = loader.provided().iter().find(|strategy| strategy.folded == fold(name));
    let Some(strategy) = provided.or_else(|| built_in(name)) else {
        let advice = advice(name, all().map(|strategy| &strategy.name));
        return Err(Error::input(format!("unknown strategy `{}`; {advice}", excerpt(name))));
    };
    match strategy.machine().and_then(|_| source(&strategy.name)) {
        Some(toml) => console.say(toml),
        None => console.say(format!(
            "# {}: {}.\n# It is code, not a machine to copy.",
            strategy.name, strategy.description
        )),
    }
}
