//! What `matrix`, `invade` and `theory` share: one point of a scenario, a crew, and a result folder.

use std::time::Instant;

use serde_json::Value;

use super::fixtures::{Fixtures, Game, Outlook};
use crate::chart;
use crate::error::{Error, Result};
use crate::runner::arena::Driver;
use crate::runner::pool::Crew;
use crate::runner::run::{Progress, RunOptions};
use crate::scenario::Scenario;
use crate::scenario::setup::{Member, Setup};
use crate::store::folder::Folder;
use crate::store::manifest::{Job, Manifest, Shape};
use crate::store::sheet::{Row, Sheet};
use crate::text::{counted, grouped};

const FAULTS: &str = "faults.csv";

pub(crate) struct Study {
    pub setup: Setup,
    pub options: RunOptions,
    pub(super) manifest: Manifest,
    crew: Crew,
}

/// The point that `--point` names, or the only one.
fn choose(scenario: &Scenario, point: Option<u32>) -> Result<u32> {
    const LISTED: u32 = 12;
    let points = scenario.shape.points;
    let cause = match point {
        Some(point) if point < points => return Ok(point),
        None if points == 1 => return Ok(0),
        Some(point) => format!("--point {point}: the scenario's last point is {}", grouped(points - 1)),
        None => format!(
            "the scenario has {}, and this command studies one; choose it with --point, or hold the swept keys \
             with --set",
            counted(points, "point")
        ),
    };
    let listed = (0..points.min(LISTED)).filter(|_| points > 1);
    let lines: String = listed.map(|point| format!("\n  {point}: {}", scenario.describe(point))).collect();
    Err(Error::input(format!("{cause}{lines}{}", if points > LISTED { "\n  …" } else { "" })))
}

impl Study {
    pub fn new(mut scenario: Scenario, point: Option<u32>, job: Job, options: RunOptions) -> Result<Study> {
        let point = choose(&scenario, point)?;
        let (setup, mut manifest) = (scenario.setup(point)?, scenario.manifest(job)?);
        let Shape { seed, replicates, .. } = scenario.shape;
        let strategies = setup.names().map(String::from).collect();
        manifest.shape = Shape { seed, replicates, points: 1, strategies, ..Shape::default() };
        if scenario.points() > 1 {
            manifest.details.insert("--point".into(), point.into());
            manifest.details.insert("point".into(), scenario.describe(point).into());
        }
        if job == Job::Matrix {
            scenario.survey.program_agents = scenario.survey.program_agents.min(2);
        }
        let crew = Crew::hire(&scenario, options.threads, options.strict, &options.cancel)?;
        Ok(Study { setup, options, manifest, crew })
    }

    pub fn names(&self) -> &[String] {
        &self.manifest.shape.strategies
    }

    pub fn replicates(&self) -> u32 {
        self.manifest.shape.replicates
    }

    /// The point with only these strategies, in this order and number, and without mutation.
    ///
    /// Its seed comes from what is left, so the scenario's other strategies cannot change its games.
    pub(super) fn narrowed(&self, counts: &[(usize, u32)]) -> Setup {
        let member =
            |&(place, count): &(usize, u32)| Member { count, ..self.setup.population[place].clone() };
        let mut setup = Setup { population: counts.iter().map(member).collect(), ..self.setup.clone() };
        setup.rules.mutation = 0.0;
        setup
    }

    pub fn outlook<D: Driver<Output: Send> + Clone + Sync>(&self, fixtures: Fixtures<D>) -> Result<Outlook> {
        fixtures.outlook(&self.crew)
    }

    /// Takes the folder for `tables`. `flags` are the command's own, and part of the experiment.
    pub(super) fn begin(&self, flags: &[(&str, Value)], tables: &[&str]) -> Result<Session<'_>> {
        let mut manifest = self.manifest.clone();
        manifest.details.extend(flags.iter().map(|(flag, value)| (format!("--{flag}"), value.clone())));
        let mut folder = begin_folder(manifest, tables.iter().chain([&FAULTS]), &self.options)?;
        let faults = sheet(&mut folder, FAULTS, "game,replicate,round,strategy,kind,detail")?;
        Ok(Session { study: self, folder, faults, fault_count: 0, started: Instant::now() })
    }
}

/// A result folder being filled.
pub(super) struct Session<'a> {
    study: &'a Study,
    pub folder: Folder,
    faults: Sheet,
    fault_count: u64,
    started: Instant,
}

/// What a command left in its folder.
pub(crate) struct Written {
    pub files: Vec<String>,
    pub faults: u64,
}

impl Session<'_> {
    /// Plays the games, records their faults, and gives each to `take` in order.
    pub fn play<D: Driver<Output: Send> + Clone + Sync>(
        &mut self,
        fixtures: &Fixtures<D>,
        show: &mut dyn FnMut(Progress),
        mut take: impl FnMut(Game<D::Output>) -> Result<()> + Send,
    ) -> Result<()> {
        let (Session { study, faults, fault_count, .. }, total) = (self, fixtures.games());
        let record = |game: Game<D::Output>| {
            for faulted in &game.faults {
                let mut row = Row::default();
                row.text(&game.fixture.title).int(game.replicate).int(faulted.round);
                row.texts(game.fixture.setups[game.leg].names().nth(faulted.kind));
                faults.add(row.text(&faulted.fault.kind).text(&faulted.fault.detail))?;
                *fault_count += 1;
            }
            take(game)
        };
        fixtures.play(&study.crew, record, |played| {
            show(Progress { resumed: 0, played, total });
            Ok(())
        })
    }

    /// Keeps the faults, and returns the `cause` for which the work cannot go on.
    pub fn abandon(self, cause: Error) -> Error {
        self.faults.commit().err().unwrap_or(cause)
    }

    pub fn finish(mut self) -> Result<Written> {
        self.faults.commit()?;
        self.folder.manifest.timings.insert("play_seconds".into(), self.started.elapsed().as_secs_f64());
        Ok(Written { faults: self.fault_count, ..finish_folder(self.folder, &self.study.options)? })
    }
}

/// Takes a folder, and refuses at once if one of the `tables` would be in the way.
pub(super) fn begin_folder(
    manifest: Manifest,
    tables: impl IntoIterator<Item = impl AsRef<str>>,
    options: &RunOptions,
) -> Result<Folder> {
    let mut folder = Folder::begin(&options.out, manifest, options.force)?;
    folder.claim(tables)?;
    folder.remove_charts()?;
    Ok(folder)
}

pub(super) fn sheet(folder: &mut Folder, name: &str, columns: &str) -> Result<Sheet> {
    folder.claim([name])?;
    Sheet::create(&folder.path().join(name), columns.split(','))
}

/// Writes a table with a row for each of `items`.
pub(super) fn write_table<T>(
    folder: &mut Folder,
    (name, columns): (&str, &str),
    items: impl IntoIterator<Item = T>,
    fill: impl Fn(&mut Row, T) -> &mut Row,
) -> Result<()> {
    let (mut sheet, mut row) = (sheet(folder, name, columns)?, Row::default());
    items.into_iter().try_for_each(|item| sheet.add(fill(row.keep(0), item)))?;
    sheet.commit()
}

pub(super) fn finish_folder(mut folder: Folder, options: &RunOptions) -> Result<Written> {
    folder.finish()?;
    if options.charts {
        chart::draw(&mut folder, &options.plot, &options.cancel)?;
    }
    Ok(Written { files: folder.manifest.files, faults: 0 })
}

/// Every ordered pair of places below `count`.
pub(super) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..count).flat_map(move |first| (0..count).map(move |second| (first, second)))
}
