//! A scenario whose sweep points have all been validated.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::definition::{AMENDMENTS, Definition, check_for_code, only_amends};
use super::design::Design;
use super::disguise::{refuse_disguised_game, third_move_in};
use super::dotted_key::DottedKey;
use super::fitness::check_early;
use super::idle_keys::KeyUses;
use super::inputs::{Input, Inputs, Paths};
use super::keys::top::SharedKeys;
use super::keys::{Concern, section};
use super::method_version::{self, MethodVersion, is_stored};
use super::move_names::MoveNames;
use super::resolve::{POPULATION_KEYS, Resolver, check_memories, check_percentages, check_room};
use super::setup::Setup;
use super::shape::Shape;
use super::survey::Survey;
use super::tree::{Label, Node, Origin, Value};
use super::{catalogue, resolved, rules_only};
use crate::bots::declaration::DefaultPython;
use crate::error::{Error, Result};
use crate::model::random::Seed;
use crate::model::strategy::custom::Setting;
use crate::text::{advice, assignments, fold, grouped};

/// An experiment whose every sweep point has been checked. A [`Loader`](crate::Loader) makes one, and clones are cheap.
#[derive(Clone)]
pub struct Scenario {
    name: String,
    pub(super) base: Node,
    pub(super) design: Arc<Design>,
    pub(super) resolver: Arc<Resolver>,
    pub(crate) shape: Shape,
    pub(crate) survey: Arc<Survey>,
    /// Why the numbers in `[population]` cannot be played, if the loader ignores counts.
    pub(crate) wrong_counts: Option<Error>,
    pub(super) key_uses: Arc<KeyUses>,
}

/// Where a scenario's tree came from, and how strictly it is checked.
pub(super) struct TreeOrigin {
    pub inputs: Arc<Inputs>,
    pub provided: Vec<Arc<Definition>>,
    /// The tree before its overrides, and their keys.
    pub written: Node,
    pub assigned: Vec<DottedKey>,
    pub ignores_counts: bool,
    pub history: LoadHistory,
}

/// How far a scenario has been checked before, which decides which of its unused keys are mistakes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum LoadHistory {
    #[default]
    New,
    /// The tree before its overrides is that of a scenario which has been loaded.
    Revised,
    /// The whole scenario was accepted once, when an override may have excused some of its keys.
    Accepted,
}

impl Scenario {
    pub(super) fn new(name: &str, base: Node, reading: TreeOrigin) -> Result<Scenario> {
        let TreeOrigin { inputs, provided, written, assigned, ignores_counts, history } = reading;
        let was_accepted = history == LoadHistory::Accepted;
        base.refuse_unknown_sections()?;
        let SharedKeys { seed, replicates } = SharedKeys::read(Some(&base))?;
        let design = Design::read(&base, &inputs, Seed::new(seed))?;
        let holds_kind = assigned.iter().any(|key| key.folded() == "space.kind");
        let space_varies = design.varies(&["space", "kind"]) || holds_kind || was_accepted;
        let mut resolver =
            Resolver { inputs, provided, declared: Vec::new(), moves: MoveNames::default(), space_varies };
        // The base alone may lack what its sweep fills in.
        resolver.read_declarations(&design.tree(&base, 0), design.varies(&["game", "actions"]))?;
        let (points, cases, axes) = (design.points, design.case_names(), design.axes());
        let mut scenario = Scenario {
            name: name.into(),
            base,
            design: design.into(),
            resolver: resolver.into(),
            shape: Shape { seed, replicates, points, cases, axes, strategies: vec![] },
            survey: Arc::default(),
            wrong_counts: None,
            key_uses: Arc::default(),
        };
        let (mut survey, mut wrong_counts) = (Survey::default(), None);
        let mut key_uses = KeyUses::new(&scenario.base, &scenario.design);
        let is_stored = is_stored(&written);
        // A stored scenario stays playable, unless overrides change its rules.
        let keeps_rules = |key: &DottedKey| {
            section(key.part(0)).is_some_and(|own| matches!(own.concern, Concern::Measuring | Concern::Whole))
        };
        let is_as_stored = is_stored && assigned.iter().all(keeps_rules);
        let is_new = !was_accepted && !is_as_stored;
        let population_varies = POPULATION_KEYS.iter().any(|key| scenario.design.varies(key));
        let mut population: Option<Vec<_>> = None;
        scenario.design.for_each_tree(&scenario.base, |point, tree| {
            let setup = scenario.resolver.resolve_with(tree, points, population.as_deref());
            let setup = setup.map_err(|error| scenario.at(point, error))?;
            if !population_varies {
                population.get_or_insert_with(|| setup.population.clone());
            }
            if wrong_counts.is_none() {
                let founders = if is_new { check_percentages(tree, &setup) } else { Ok(()) };
                wrong_counts =
                    founders.and(check_room(tree, &setup)).err().map(|error| scenario.at(point, error));
            }
            if is_new {
                let disguise = refuse_disguised_game(tree, &setup, &|| third_move_in(&setup));
                disguise.and(check_memories(tree, &setup)).map_err(|error| scenario.at(point, error))?;
            }
            key_uses.add(&scenario.design, point, tree, &setup);
            check_early(tree, &setup).map_err(|error| scenario.at(point, error))?;
            survey.add(&setup);
            wrong_counts.as_ref().filter(|_| !ignores_counts).map_or(Ok(()), |error| Err(error.clone()))
        })?;
        (scenario.shape.strategies, scenario.wrong_counts) = (survey.names(), wrong_counts);
        (scenario.survey, scenario.key_uses) = (survey.into(), key_uses.into());
        if is_new {
            let was_loaded = is_stored || history == LoadHistory::Revised;
            let before = || scenario.key_uses_in(&written);
            scenario.key_uses.refuse_idle(&scenario.design, &written, &assigned, was_loaded, before)?;
            let conditions_before = || (was_loaded || !assigned.is_empty()).then(|| before().conditions);
            scenario.key_uses.conditions.refuse_idle(&assigned, was_loaded, conditions_before)?;
            scenario.key_uses.refuse_idle_parameters(&assigned, was_loaded)?;
            scenario.key_uses.refuse_idle_event_keys(before)?;
            scenario.design.keys().try_for_each(|key| scenario.key_uses.refuse_if_replaced(key))?;
        }
        scenario.refuse_idle_changes(&written, &assigned)?;
        // Holding a case or a population may leave a scenario's strategies out.
        let may_leave_out = assigned.iter().any(|key| ["case", "cases", "population"].contains(&key.part(0)));
        if !was_accepted
            && !may_leave_out
            && let Some((group, member)) = scenario.survey.absent_member()
        {
            let cause =
                format!("{member} is in the group {group}, but not in [population]; it may start at 0");
            return Err(scenario.base.nearest(&["groups", &fold(group)]).error(cause));
        }
        if let Some(cause) = scenario.survey.absent_measure().filter(|_| !ignores_counts) {
            return Err(scenario.base.nearest(&["precision", "measures"]).error(cause));
        }
        Ok(scenario)
    }

    /// How the sweep points of another tree use their keys, as far as they can be resolved.
    fn key_uses_in(&self, written: &Node) -> KeyUses {
        let mut base = written.clone();
        if base.get("population").is_none() {
            rules_only::add_no_population(&mut base);
        }
        let Ok(design) = Design::read(&base, &self.resolver.inputs, Seed::new(self.shape.seed)) else {
            return KeyUses::default();
        };
        let mut uses = KeyUses::new(&base, &design);
        let _ = design.for_each_tree(&base, |point, tree| {
            self.resolver.resolve(tree, design.points).map(|setup| uses.add(&design, point, tree, &setup))
        });
        uses
    }

    /// Refuses changes that would silently do nothing, or not what was meant.
    fn refuse_idle_changes(&self, written: &Node, assigned: &[DottedKey]) -> Result<()> {
        for key in assigned {
            if let Some(whole) = self.design.keys().find(|varied| varied.overlaps(key)) {
                return Err(key.error(match whole.path.len() == key.path.len() {
                    true => "is also varied by a later override; give only one of the two".into(),
                    false => format!("the sweep or a case sets all of {}, so set all of it", whole.text()),
                }));
            }
        }
        for key in
            self.design.keys().chain(assigned).filter(|key| key.part(0) == "strategies" && key.path.len() > 1)
        {
            let name = key.part(1);
            if !self.survey.has(name) {
                let advice = advice(name, &self.shape.strategies);
                return Err(key.error(format!("changes a strategy that is not in [population]; {advice}")));
            }
            let is_declared = written
                .get("strategies")
                .and_then(|declared| declared.get(name))
                .is_some_and(|own| !only_amends(own));
            let is_code = self.resolver.provided.iter().any(|strategy| strategy.folded == name)
                || (catalogue::built_in(name).is_some() && catalogue::declaration(name, 3).is_none());
            if key.path.len() > 2 && is_code && !is_declared && !AMENDMENTS.contains(&key.part(2)) {
                return Err(
                    key.error("this strategy is code, and has no keys to change but `cost` and `norm`")
                );
            }
        }
        Ok(())
    }

    pub(crate) fn method_version(&self) -> MethodVersion {
        MethodVersion::read(self.base.get(method_version::KEY)).unwrap_or(MethodVersion::Current)
    }

    pub(crate) fn with_method_version(&self, version: MethodVersion) -> Scenario {
        let mut scenario = self.clone();
        version.put_in(&mut scenario.base);
        scenario
    }

    /// Whether the user set `rules.bouts` at this sweep point, or a process whose payoffs come from meetings.
    pub(crate) fn sets_meetings(&self, point: u32, setup: &Setup) -> bool {
        let tree = self.design.tree(&self.base, point);
        // A folder's scenario has the default written out.
        let is_written =
            !is_stored(&tree) && tree.get("rules").is_some_and(|rules| rules.get("bouts").is_some());
        is_written || setup.rules.bouts > 1 || setup.process.is_some()
    }

    /// The strategy that `[population]` would find by this `name` at a sweep point, which has this `setup`.
    pub(crate) fn strategy_named(&self, name: &str, point: u32, setup: &Setup) -> Result<Arc<Definition>> {
        let tree = self.design.tree(&self.base, point);
        let declared = tree.entries_of("strategies").unwrap_or_default();
        let entry =
            Node::new(Label::new("", name), &Origin::Named(self.name.as_str().into()), Value::Whole(1));
        self.resolver.find(&entry, declared, &setup.rules.points, &setup.move_names())
    }

    /// The declared strategy with this name, played or not.
    pub(crate) fn declared(&self, name: &str) -> Option<&Arc<Definition>> {
        self.resolver.definitions().find(|strategy| strategy.folded == fold(name))
    }

    /// The declared strategy with this name, as it plays the game of `setup`.
    pub(crate) fn declared_in(&self, name: &str, setup: &Setup) -> Result<Option<Arc<Definition>>> {
        let table = self.resolver.declared.iter().find(|(_, own)| own.folded == fold(name));
        table.map(|(table, _)| self.resolver.define(table, &setup.move_names())).transpose()
    }

    /// Refuses a sweep point whose `[points]` stand for a game of two actions, where `command` would use all three moves.
    pub(crate) fn refuse_disguised_game(&self, point: u32, setup: &Setup, command: &str) -> Result<()> {
        refuse_disguised_game(&self.design.tree(&self.base, point), setup, &|| Some(format!("`{command}`")))
    }

    /// The declared strategies that no sweep point plays.
    pub(crate) fn unused(&self) -> impl Iterator<Item = &Definition> {
        self.resolver.definitions().map(Arc::as_ref).filter(|strategy| !self.survey.has(&strategy.folded))
    }

    /// The file's name without its ending, or the name that the text was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same scenario under another name, which is what its charts call it.
    #[must_use]
    pub fn renamed(&self, name: &str) -> Scenario {
        Scenario { name: name.into(), ..self.clone() }
    }

    /// The number of sweep points: 1 unless there are cases or a sweep.
    pub fn points(&self) -> u64 {
        self.shape.points.into()
    }

    /// The number of sweep points times the replicates. With `[precision]`, fewer may be played.
    pub fn tournaments(&self) -> u64 {
        self.points() * u64::from(self.shape.replicates)
    }

    /// The seed from which all the scenario's random numbers come.
    pub fn seed(&self) -> u64 {
        self.shape.seed
    }

    /// The scenario's keys as they were given, with the overrides and without the defaults. They can be read again
    /// by [`Loader::from_values`](crate::Loader::from_values).
    pub fn to_values(&self) -> impl serde::Serialize + use<> {
        self.base.to_json()
    }

    /// The same keys as the text of a scenario file.
    pub fn to_toml(&self) -> Result<String, Error> {
        toml::to_string(&self.base.to_json()).map_err(Error::failed)
    }

    /// The number of tournaments at each sweep point.
    pub fn replicates(&self) -> u32 {
        self.shape.replicates
    }

    /// The strategies of all sweep points, sorted by name.
    pub fn strategies(&self) -> &[String] {
        &self.shape.strategies
    }

    /// What differs between sweep points: `case`, if there are cases, and the swept keys.
    pub fn keys(&self) -> Vec<String> {
        self.shape.columns()
    }

    /// Notes on how the scenario was read: the sizes of its networks, and any sampled odds that were drawn again.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.resolver.inputs.notes();
        if self.design.redrawn > 0 {
            let count = grouped(self.design.redrawn);
            notes.push(format!(
                "{count} of the sample's points had probabilities that add up to more than 1, which were \
                 drawn again"
            ));
        }
        notes
    }

    /// A sweep point's case and swept values, as in `case = calm, rules.noise = 0.1`.
    pub fn describe(&self, point: u32) -> Result<String, Error> {
        Ok(self.values_at(self.checked_point(point)?))
    }

    /// What the agents of a sweep point are told about its game, for testing one outside a tournament.
    ///
    /// It fails if a Rust agent cannot play the game, because its points have decimals or its actions are not three.
    pub fn setting(&self, point: u32) -> Result<Setting, Error> {
        let setup = self.setup(self.checked_point(point)?)?;
        check_for_code(&setup.rules.points, &setup.move_names(), false).map_err(Error::input)?;
        Ok(Setting { points: setup.rules.points })
    }

    pub(crate) fn checked_point(&self, point: u32) -> Result<u32> {
        if point >= self.shape.points {
            let cause =
                format!("there is no point {point}; the last point is {}", grouped(self.shape.points - 1));
            return Err(Error::in_option("point", cause));
        }
        Ok(point)
    }

    pub(crate) fn setup(&self, point: u32) -> Result<Setup> {
        self.setup_among(point, self.shape.points)
    }

    /// The setup of `point` as it would be in a sweep of so many `points`, which decide how much is recorded.
    pub(crate) fn setup_among(&self, point: u32, points: u32) -> Result<Setup> {
        let tree = self.design.tree(&self.base, point);
        self.resolver.resolve(&tree, points).map_err(|error| self.at(point, error))
    }

    pub(crate) fn at(&self, point: u32, error: Error) -> Error {
        if self.shape.points == 1 {
            return error;
        }
        error
            .reworded(|text| format!("{text}\n  at point {point}: {}", self.values_at(point)))
            .at_point(point)
    }

    pub(crate) fn cells(&self, point: u32) -> Vec<String> {
        self.design.cells(point)
    }

    pub(crate) fn values_at(&self, point: u32) -> String {
        assignments(self.keys().into_iter().zip(self.cells(point)))
    }

    pub(crate) fn inputs(&self) -> BTreeMap<String, Input> {
        self.resolver.inputs.files()
    }

    /// The folder in which the scenario's relative paths start and its outside agents run.
    pub(crate) fn folder(&self) -> &Path {
        &self.paths().folder
    }

    pub(crate) fn paths(&self) -> &Paths {
        &self.resolver.inputs.paths
    }

    /// The agents' files that may change without making another experiment.
    pub(crate) fn unwatched_files(&self) -> Vec<String> {
        self.resolver.inputs.unwatched()
    }

    pub(crate) fn default_python(&self) -> Option<Arc<DefaultPython>> {
        self.resolver.inputs.supplied.python.clone()
    }

    pub(super) fn provided(&self) -> &[Arc<Definition>] {
        &self.resolver.provided
    }

    pub(crate) fn to_json(&self) -> Result<serde_json::Value> {
        resolved::to_json(&self.base, &self.design, &self.setup(0)?, &self.shape)
    }

    /// The overrides that give entries the default rules of the releases in which a meeting was one fight.
    pub(crate) fn early_entry_defaults(&self) -> Vec<(&'static str, u32)> {
        rules_only::early_defaults(&self.base)
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scenario")
            .field("name", &self.name)
            .field("points", &self.points())
            .finish_non_exhaustive()
    }
}
