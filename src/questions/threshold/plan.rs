//! The searches of `threshold` as stages of games, and their tables.

use std::collections::BTreeMap;
use std::ops::Range;

use super::betting::Side;
use super::crossing::{Bracket, CrossingSearch, Scan};
use super::options::ThresholdOptions;
use super::places::Places;
use super::rows::{ProbeRow, ThresholdRow};
use super::verdict::{self, Shortfall};
use super::{NAME, PROFILE};
use crate::error::{Error, Result};
use crate::results::Results;
use crate::results::cell::Keys;
use crate::results::metadata::Metadata;
use crate::results::sink::{Schema, Sink};
use crate::runner::choice::Choice;
use crate::runner::executor::{Games, Player};
use crate::runner::measured::{GameTotals, SavedGames, player};
use crate::runner::plan::{Needs, Plan, Stages};
use crate::runner::tabulator::{Chunks, Tabulator};
use crate::runner::tournament::measured::{Measured, MeasuredPoint};
use crate::runner::tournament::payoffs::PayoffCache;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::scenario::Scenario;
use crate::scenario::measure::{FRACTION, covering, is_in_points};
use crate::scenario::method_version::MethodVersion;
use crate::scenario::variation::{FreeKey, Largest};
use crate::text::{excerpt, number, swept_number};

/// The bytes of a game in a checkpoint: its value, and that it had no incidents.
const GAME_BYTES: f64 = 11.0;

pub(super) struct Threshold {
    key: FreeKey,
    places: Places,
    /// The options, with the ends in order, the precision filled in, and the measure's own spelling.
    options: ThresholdOptions,
    /// By sweep point, the least and the greatest value of a measure that is in points. Otherwise it is empty.
    bounds: Vec<[f64; 2]>,
    largest: Largest,
    payoffs: PayoffCache,
    scan: Scan,
}

impl Threshold {
    pub fn new(scenario: &Scenario, options: &ThresholdOptions) -> Result<Threshold> {
        let (ends, within) = options.checked()?;
        let key = FreeKey::new(scenario, &options.key, ends, options.in_percent)?;
        let (mut largest, mut measure, mut has_effect) = (Largest::default(), String::new(), false);
        for point in 0..key.scenario.shape.points {
            let setups = [key.setup(point, ends[0])?, key.setup(point, ends[1])?];
            let has_cases = scenario.shape.cases.len() > 1;
            let hint = if has_cases {
                "; every case must have this key, unless you select a single case"
            } else {
                ""
            };
            let unknown = |cause: String| key.scenario.at(point, Error::in_option("measure", cause + hint));
            measure = setups[0].measure(&options.measure).map_err(unknown)?.name;
            has_effect = has_effect || setups[0].fingerprint() != setups[1].fingerprint();
            setups.iter().for_each(|setup| largest.add(setup));
        }
        if !has_effect {
            let cause = format!("{} changes nothing in this scenario", excerpt(&key.name()));
            return Err(Error::in_option("key", cause));
        }
        let ([from, to], places) = (ends, Places::new(ends, within, key.grain()));
        let options =
            ThresholdOptions { key: key.name(), from, to, measure, within: Some(within), ..options.clone() };
        // A key may take only some numbers, as a lattice's neighbours do.
        key.setup(0, places.value(1))?;
        let scan = match scenario.method_version() {
            MethodVersion::First => Scan::Brief,
            MethodVersion::Current if places.are_whole => Scan::WithNeighbours,
            MethodVersion::Current => Scan::Full,
        };
        let mut plan = Threshold {
            key,
            places,
            options,
            bounds: Vec::new(),
            largest,
            payoffs: PayoffCache::default(),
            scan,
        };
        if is_in_points(&plan.options.measure) {
            plan.bounds = (0..plan.points()).map(|point| plan.find_bounds(point)).collect::<Result<_>>()?;
        }
        Ok(plan)
    }

    /// The bounds of the measure over all the scanned values, between which the level must lie.
    fn find_bounds(&self, point: u32) -> Result<[f64; 2]> {
        let mut bounds = [f64::MAX, f64::MIN];
        for place in self.start(point).search.probes.into_keys() {
            let measure = self.key.setup(point, self.places.value(place))?.measure(&self.options.measure);
            bounds = covering(bounds, measure.map_err(Error::input)?.bounds);
        }
        if bounds[0] < self.options.level && self.options.level < bounds[1] {
            return Ok(bounds);
        }
        let [least, most] = bounds.map(number);
        let cause =
            format!("expected a number between {least} and {most}, the least and the greatest payoff");
        Err(self.key.scenario.at(point, Error::in_option("level", cause)))
    }

    fn bounds(&self, point: u32) -> [f64; 2] {
        self.bounds.get(point as usize).copied().unwrap_or(FRACTION)
    }

    /// A `value` of the measure as the search takes it: as a part of the way between its bounds.
    fn as_part(&self, point: u32, value: f64) -> f64 {
        let [least, most] = self.bounds(point);
        ((value - least) / (most - least)).clamp(0.0, 1.0)
    }

    fn start(&self, point: u32) -> Searching<'_> {
        let search = CrossingSearch::new(
            self.places.last,
            self.places.width,
            self.as_part(point, self.options.level),
            self.scan,
        );
        Searching { plan: self, point, search }
    }

    fn prepare(&self, point: u32, value: f64) -> Result<MeasuredPoint> {
        let seed = self.key.scenario.shape.seed;
        let setup = self.key.setup(point, value)?;
        // Places must be independent, also where the key is none that seeds depend on.
        let own = setup.seed(seed).label("threshold").number(value.to_bits());
        MeasuredPoint::new(setup, &self.options.measure, seed, own, &self.payoffs)
    }

    /// Repeats a sweep point's search from its saved games, and writes its rows.
    fn fold(
        &self,
        point: u32,
        chunks: Chunks,
        sink: &mut dyn Sink,
    ) -> Result<(GameTotals, Option<Shortfall>)> {
        let (mut searching, mut totals, mut games) =
            (self.start(point), GameTotals::default(), SavedGames::<Measured>::new(chunks));
        while !searching.stage().is_empty() && games.has_more() {
            let values = searching.games().zip(&mut games).map(|((place, replicate), game)| {
                let title = || format!("point {point}, {} = {}", self.options.key, self.places.value(place));
                totals.add(1, game.incidents, title, replicate, sink);
                game.value.map(|value| self.as_part(point, value))
            });
            searching.search.advance(values);
        }
        games.finish()?;
        let scenario = &self.key.scenario;
        let (keys, search) =
            (Keys::new(scenario.keys().into_iter().zip(scenario.cells(point))), searching.search);
        for (&place, probe) in search.probes.iter().filter(|(_, probe)| probe.tournaments > 0) {
            let (found, [least, most]) = (probe.values.cautious_mean(), self.bounds(point));
            let [mean, low, high] =
                [found.value, found.low, found.high].map(|part| Some(least + (most - least) * part));
            sink.push(ProbeRow {
                point,
                keys: keys.clone(),
                value: self.places.value(place),
                scanned: probe.is_scanned(),
                tournaments: probe.tournaments,
                mean,
                low,
                high,
            });
        }
        let (verdict, crossings) = verdict::of(&search, self.places.last);
        let row = ThresholdRow {
            point,
            keys,
            key: self.options.key.clone(),
            measure: self.options.measure.clone(),
            level: self.options.level,
            estimate: None,
            low: None,
            high: None,
            tournaments: search.tournaments(),
            verdict: verdict.into(),
            direction: None,
        };
        for (estimate, Bracket { ends, from }) in &crossings {
            sink.push(ThresholdRow {
                estimate: estimate.map(|place| self.places.between(place)),
                low: Some(self.places.value(ends[0])),
                high: Some(self.places.value(ends[1])),
                direction: Some(if *from == Side::Above { "falls" } else { "rises" }.into()),
                ..row.clone()
            });
        }
        if crossings.is_empty() {
            sink.push(row);
        }
        Ok((totals, Shortfall::of(&search)))
    }
}

/// The search at one sweep point. The point's replicates are the search's games, in the order of its requests.
struct Searching<'a> {
    plan: &'a Threshold,
    point: u32,
    search: CrossingSearch,
}

impl Searching<'_> {
    /// For each request under way: its place, and the replicates there.
    fn requests(&self) -> impl Iterator<Item = (u32, Range<u32>)> + use<> {
        let mut requests: Vec<(u32, Range<u32>)> = Vec::new();
        for request in &self.search.requests {
            let earlier = requests.iter().rfind(|(place, _)| *place == request.place).map(|(_, own)| own.end);
            let played = self.search.probes.get(&request.place).map_or(0, |probe| probe.tournaments);
            let first = earlier.unwrap_or(played);
            requests.push((request.place, first..first + request.count));
        }
        requests.into_iter()
    }

    /// For each game of the stage: its place, and its replicate there.
    fn games(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        self.requests().flat_map(|(place, replicates)| replicates.map(move |replicate| (place, replicate)))
    }

    /// A player for a sweep point. `choose` maps each of its replicates to a place and a replicate there.
    fn player_of<'a>(
        plan: &'a Threshold,
        point: u32,
        choose: impl Fn(u32) -> (u32, u32) + 'a,
    ) -> Box<dyn Player + 'a> {
        let mut ready: Option<(u32, MeasuredPoint)> = None;
        player(move |replicate, worker| {
            let (place, replicate) = choose(replicate);
            let prepared = match ready.take().filter(|(ready_for, _)| *ready_for == place) {
                Some((_, prepared)) => prepared,
                None => plan.prepare(point, plan.places.value(place))?,
            };
            Ok(vec![ready.insert((place, prepared)).1.play(replicate, worker)?])
        })
    }
}

impl Stages for Searching<'_> {
    fn stage(&self) -> Range<u32> {
        let (played, wanted) =
            (self.search.tournaments(), self.search.requests.iter().map(|request| request.count));
        played..wanted.fold(played, u32::saturating_add).min(self.plan.options.budget)
    }

    fn player(&self) -> Result<Box<dyn Player + '_>> {
        let (requests, first): (Vec<_>, _) = (self.requests().collect(), self.stage().start);
        let choose = move |replicate: u32| {
            let mut skipped = replicate - first;
            for (place, replicates) in &requests {
                match skipped.checked_sub(replicates.len() as u32) {
                    Some(left) => skipped = left,
                    None => return (*place, replicates.start + skipped),
                }
            }
            unreachable!("a stage has no more games than were requested")
        };
        Ok(Searching::player_of(self.plan, self.point, choose))
    }

    fn advance(&mut self, chunks: Chunks) -> Result<()> {
        let mut games = SavedGames::<Measured>::new(chunks);
        self.search.advance(games.by_ref().map(|game| Some(self.plan.as_part(self.point, game.value?))));
        games.finish()
    }
}

impl Games for Threshold {
    fn points(&self) -> u32 {
        self.key.scenario.shape.points
    }

    fn replicates(&self, _: u32) -> u32 {
        self.options.budget
    }

    /// Serves only a forecast: plays the scanned places in an order that soon covers the range. The runs at one
    /// place grow longer, as in a search, so that quick games are not timed together with setting their place up.
    fn player(&self, point: u32) -> Result<Box<dyn Player + '_>> {
        let places: Vec<u32> = self.start(point).search.probes.into_keys().collect();
        let choose = move |replicate: u32| {
            let run = (replicate as usize).min(places.len()) + replicate.isqrt() as usize / 8;
            let scattered = (0.5 + 0.618_033_988_749_895 * run as f64).fract();
            (places[(scattered * places.len() as f64) as usize], replicate)
        };
        Ok(Searching::player_of(self, point, choose))
    }

    fn locate(&self, point: u32, error: Error) -> Error {
        error.within(format_args!("at point {point}")).at_point(point)
    }
}

impl Plan for Threshold {
    fn scenario(&self) -> &Scenario {
        &self.key.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut metadata = Metadata::of(NAME, &self.key.scenario)?;
        metadata.set_options(&self.options);
        if self.scan == Scan::WithNeighbours {
            metadata.set_finding("whole_numbers", true);
        }
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        let (memory, programs) = self.largest.needs();
        Needs { memory, programs }
    }

    fn has_stages(&self) -> bool {
        true
    }

    /// Most sweep points end early, but one whose mean lies on the level plays its whole budget.
    fn bytes_in_memory(&self) -> f64 {
        GAME_BYTES * f64::from(self.options.budget)
    }

    fn stages(&self, point: u32) -> Result<Box<dyn Stages + '_>> {
        Ok(Box::new(self.start(point)))
    }

    fn schemas(&self, _: bool) -> Vec<&'static Schema> {
        PROFILE.schemas()
    }

    /// A full scan only adds games after those of a brief one, but neighbours change their order.
    fn fingerprint(&self, point: u32) -> Result<String> {
        let at = |end: f64| self.key.setup(point, end)?.fingerprint_with(&self.options.measure);
        let scan = if self.scan == Scan::WithNeighbours { " with neighbours" } else { "" };
        Ok(at(self.places.ends[0])? + &at(self.places.ends[1])? + scan)
    }

    fn tournament(&self, choice: &mut Choice, results: &Results) -> Result<PreparedPoint> {
        let point = choice.point_among(self.points())?;
        let probes = results.rows_where(|probe: &ProbeRow| probe.point == point)?;
        let unit = if self.options.in_percent { "%" } else { "" };
        // A value may be typed in any way that gives the same number.
        choice.game = choice
            .game
            .take()
            .map(|typed| swept_number(&typed).map_or(typed, |value| format!("{value}{unit}")));
        let probe =
            &probes[choice.game_among(probes.iter().map(|probe| format!("{}{unit}", probe.value)))?];
        choice.check_replicate(probe.tournaments)?;
        // The table rounds an end of the range to nine decimals.
        let value =
            self.places.ends.into_iter().find(|end| (end - probe.value).abs() < 6e-10).unwrap_or(probe.value);
        Ok(self.prepare(point, value)?.point)
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let (mut totals, mut shortfalls) = (GameTotals::default(), BTreeMap::<Shortfall, u32>::new());
        tabulator.by_point(
            |point, chunks, sink| self.fold(point, chunks, sink),
            |(more, shortfall)| {
                totals.merge(more);
                shortfall.into_iter().for_each(|shortfall| *shortfalls.entry(shortfall).or_default() += 1);
            },
        )?;
        totals.report(&mut tabulator.findings);
        for (shortfall, points) in shortfalls {
            tabulator.findings.warnings.push(shortfall.warning(points, self.points(), self.options.budget));
        }
        Ok(())
    }
}
