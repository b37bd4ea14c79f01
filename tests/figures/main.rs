//! Charts at a size on paper, as PDF, in other folders and as panels of a figure.

#[path = "../common/mod.rs"]
mod common;

mod files;
mod folders;
mod formats;
mod layout;
mod limits;
mod page;

use rockbluff::{Error, Experiment, Loader, Options, Plotted, Results};

const SMALL: &str = "replicates = 4\nrounds = 10\nrules.capacity = 40\n";
const THREE: &str = "[population]\nangel = 8\nlucifer = 8\nstreetfighter = 8\n";
const NOISE: &str = "[sweep]\n\"rules.noise\" = [0, 0.1, 0.2]\n";

fn run(parts: &[&str]) -> Results {
    let scenario = Loader::new().parse("s", &parts.concat()).unwrap();
    Experiment::run(&scenario).unwrap().play(&Options::new()).unwrap()
}

/// The layout is the same at any resolution, and a low one keeps the tests fast.
fn try_draw(results: &Results, flags: &str) -> Result<Plotted, Error> {
    let mut options = common::plot_options(flags);
    options.dpi = options.dpi.or(Some(72));
    options.draw(results)
}

#[track_caller]
fn draw(results: &Results, flags: &str) -> Plotted {
    try_draw(results, flags).unwrap()
}

#[track_caller]
fn refusal(results: &Results, flags: &str) -> String {
    try_draw(results, flags).map(|_| flags).unwrap_err().to_string()
}

#[track_caller]
fn file<'a>(plotted: &'a Plotted, name: &str) -> &'a [u8] {
    &plotted.pictures.iter().find(|picture| picture.name == name).expect(name).bytes
}

fn names(plotted: &Plotted) -> String {
    plotted.pictures.iter().map(|picture| picture.name.as_str()).collect::<Vec<_>>().join(" ")
}

fn warnings(plotted: &Plotted) -> String {
    plotted.warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}
