//! A named strategy of any sort, and reading one from `[strategies]`.

use std::sync::Arc;
use std::time::Duration;

use super::field::{MOST_GAIN, or_default};
use super::inputs::Inputs;
use super::machine::{ONLY_STATE, read_play};
use super::move_names::MoveNames;
use super::play::Play;
use super::tree::{Node, Value};
use crate::bots::declaration::{Code, Dialect, OutsideStrategy};
use crate::error::Result;
use crate::model::engine::rules::Rules;
use crate::model::game::Payoffs;
use crate::model::matrix_game::MixedStrategy;
use crate::model::strategy::learners::Learning;
use crate::model::strategy::machine::{Condition, Machine, Odds};
use crate::model::trust::norm::Norm;
use crate::text::{excerpt, fold};

/// The duels of machines up to this size are always quick to work out.
pub(crate) const FEW_STATES: usize = 8;

#[derive(Clone)]
pub(crate) struct Definition {
    pub name: String,
    pub folded: String,
    pub description: String,
    pub play: Play,
    /// Whether the scenario declares the strategy. Only then is a machine's definition part of the seed.
    pub is_declared: bool,
    /// The points that an agent loses after each fight.
    pub cost: f64,
    /// The norm by which an agent judges in private, if it is not the scenario's.
    pub norm: Option<Norm>,
}

impl Definition {
    /// A declared strategy without a description, a cost or a norm.
    pub fn new(name: &str, folded: String, play: Play) -> Definition {
        Definition {
            name: name.into(),
            folded,
            description: String::new(),
            play,
            is_declared: true,
            cost: 0.0,
            norm: None,
        }
    }

    /// A strategy that no scenario declares.
    pub fn provided(name: &str, description: &str, play: Play) -> Arc<Definition> {
        Arc::new(Definition {
            description: description.into(),
            is_declared: false,
            ..Definition::new(name, fold(name), play)
        })
    }

    /// The strategy that always plays the action at this `place` of a `[game]`.
    pub(super) fn of_action(place: usize, moves: &MoveNames) -> Arc<Definition> {
        let play = match moves.allows_machines() {
            true => {
                Play::Machine(Machine::memoryless(ONLY_STATE, [Odds::only(place); 2], moves.count() as u8))
            }
            false => {
                Play::Mixed(MixedStrategy { odds: [vec![(place, 1.0)], vec![(place, 1.0)]], if_warned: None })
            }
        };
        Definition::provided(moves.words(0)[place], "", play)
    }

    pub(super) fn read(table: &Node, inputs: &Inputs, moves: &MoveNames) -> Result<Arc<Definition>> {
        let is_outside = table.get("command").or(table.get("python")).is_some();
        let name = table.name()?;
        let play =
            if is_outside { Play::Outside(read_outsider(table, inputs)?) } else { read_play(table, moves)? };
        Definition::new(name, table.label.folded.clone(), play).amended(table)
    }

    /// The strategy with the description, the cost and the norm that its `table` gives it.
    pub(super) fn amended(mut self, table: &Node) -> Result<Arc<Definition>> {
        self.description =
            or_default(table.get("description"), self.description, |node| node.text().map(Into::into))?;
        self.cost = or_default(table.get("cost"), 0.0, |node| node.real(0.0..=MOST_GAIN))?;
        self.norm = table.get("norm").map(Node::norm).transpose()?;
        Ok(self.into())
    }

    /// Whether the strategy makes other moves on this condition. False for code, which is opaque.
    pub fn has_condition(&self, condition: Condition) -> bool {
        match &self.play {
            Play::Machine(machine) => machine.has_condition(condition),
            Play::Mixed(strategy) => condition == Condition::Warned && strategy.if_warned.is_some(),
            _ => false,
        }
    }

    /// Whether each of the strategy's conditions can apply under these `rules`.
    pub fn suits(&self, rules: &Rules) -> bool {
        Condition::ALL.into_iter().all(|own| own.can_apply(rules) || !self.has_condition(own))
    }

    /// Says why the strategy cannot play a game, if it is code that cannot.
    pub(super) fn check_game(&self, points: &Payoffs, moves: &MoveNames) -> Result<(), String> {
        let takes_decimals = match &self.play {
            Play::Machine(_) | Play::Mixed(_) | Play::Learner(_) => return Ok(()),
            Play::Rust(_) => false,
            Play::Outside(strategy) => strategy.is_python(),
            Play::Instance => true,
        };
        check_for_code(points, moves, takes_decimals).map_err(|cause| format!("is code, and {cause}"))
    }

    pub fn machine(&self) -> Option<&Machine> {
        match &self.play {
            Play::Machine(machine) => Some(machine),
            _ => None,
        }
    }

    pub fn mixed(&self) -> Option<&MixedStrategy> {
        if let Play::Mixed(strategy) = &self.play { Some(strategy) } else { None }
    }

    /// Whether the strategy is a learner, a Rust agent or a bot, whose payoffs must be measured.
    pub fn is_code(&self) -> bool {
        self.machine().is_none() && self.mixed().is_none()
    }

    /// Whether the strategy has so few states that its payoffs against its like are exact and quick to compute.
    pub fn is_small_machine(&self) -> bool {
        self.machine().map_or(!self.is_code(), |machine| machine.states.len() <= FEW_STATES)
    }

    /// Whether a fight with one foe can change the strategy's play against another. False for code, which is opaque.
    pub fn remembers_across_foes(&self) -> bool {
        match &self.play {
            Play::Machine(machine) => machine.shared && machine.minimized(true).states.len() > 1,
            Play::Learner(learning) => learning.acquaintance().is_none(),
            Play::Mixed(_) | Play::Rust(_) | Play::Outside(_) | Play::Instance => false,
        }
    }

    pub fn learning(&self) -> Option<Learning> {
        if let Play::Learner(learning) = self.play { Some(learning) } else { None }
    }

    pub fn outside(&self) -> Option<&OutsideStrategy> {
        match &self.play {
            Play::Outside(outsider) => Some(outsider),
            _ => None,
        }
    }
}

/// The keys that any strategy can be given, whatever defines its play.
pub(super) const AMENDMENTS: [&str; 2] = ["cost", "norm"];

/// Whether a strategy's `table` says nothing of its play, and only amends the strategy that has its name.
pub(super) fn only_amends(table: &Node) -> bool {
    let keys = || table.entries().unwrap_or_default().iter().map(|entry| entry.label.folded.as_str());
    keys().any(|key| AMENDMENTS.contains(&key))
        && keys().all(|key| AMENDMENTS.contains(&key) || key == "description")
}

fn read_outsider(table: &Node, inputs: &Inputs) -> Result<OutsideStrategy> {
    let [command, python, interpreter, parameters, dialect, timeout, startup_timeout, files, ..] = table
        .fields([
            "command",
            "python",
            "interpreter",
            "parameters",
            "dialect",
            "timeout",
            "startup_timeout",
            "files",
            "description",
            "cost",
            "norm",
        ])?;
    let code = match (command, python.or(interpreter).or(parameters)) {
        (Some(_), Some(stray)) => return Err(stray.error("does not go with `command`")),
        (Some(command), None) => read_command(command, inputs, files.is_none())?,
        (None, _) => read_class(table.needs(python, "python")?, [interpreter, parameters], inputs)?,
    };
    for file in files.map_or(&[][..], Node::items) {
        if !inputs.watch(file.path()?)? {
            let path = inputs.paths.locate(file.path()?);
            return Err(file.error(format!("there is no file {}", path.display())));
        }
    }
    let seconds = |entry, default| or_default(entry, default, |node| node.real(0.001..=86_400.0));
    let timeout = seconds(timeout, 1.0)?;
    let dialects =
        [("classic", Dialect::Classic), ("informed", Dialect::Informed), ("ucc2010", Dialect::Ucc2010)];
    if let Some(dialect) = dialect.filter(|node| python.is_some() && node.is_word("informed")) {
        return Err(dialect.error(
            "is for programs; a class asks for what it wants by keyword-only parameters, such as `*, warned`",
        ));
    }
    Ok(OutsideStrategy {
        name: table.name()?.into(),
        code,
        dialect: or_default(dialect, Dialect::Classic, |node| node.choice(&dialects))?,
        timeout: Duration::from_secs_f64(timeout),
        startup_timeout: Duration::from_secs_f64(seconds(startup_timeout, timeout + 10.0)?),
        folder: inputs.paths.folder.clone(),
        home: None,
        default_python: inputs.supplied.python.clone(),
    })
}

/// Reads `command`. Without a list of `files`, any argument that names a file counts as part of the agent.
fn read_command(node: &Node, inputs: &Inputs, watches_arguments: bool) -> Result<Code> {
    let (program, arguments) = match &*node.value {
        Value::List(words) if !words.is_empty() => (&words[0], &words[1..]),
        Value::Text(program) if !program.contains(' ') => (node, &[][..]),
        _ => {
            return Err(node.expected(r#"a list of the program and its arguments, like ["./bot", "--fast"]"#));
        }
    };
    let mut words = vec![program.path()?.to_owned()];
    for argument in arguments {
        words.push(if argument.number().is_some() { argument.show() } else { argument.text()?.into() });
    }
    let (watched, others) = words.split_at(if watches_arguments { words.len() } else { 1 });
    for word in watched {
        inputs.watch(word)?;
    }
    others.iter().for_each(|word| inputs.note_unwatched(word));
    Ok(Code::Program(words.iter().map(|word| inputs.spelt(word)).collect()))
}

fn read_class(node: &Node, [interpreter, parameters]: [Option<&Node>; 2], inputs: &Inputs) -> Result<Code> {
    let is_class = |class: &str| !class.is_empty() && class.chars().all(|c| c.is_alphanumeric() || c == '_');
    let Some((file, class)) = node.path()?.rsplit_once(':').filter(|(_, class)| is_class(class.trim()))
    else {
        return Err(node.expected("a file and a class, like \"bot.py:Bot\""));
    };
    let (file, class) = (file.trim(), class.trim().into());
    let supplied = inputs.supplied_code(file).map_err(|error| node.error(error))?.map(Box::new);
    // The file's existence is checked only when the agent starts, since merging shards needs no code.
    if supplied.is_none() {
        inputs.watch(file).map_err(|error| node.error(excerpt(&error.to_string())))?;
    }
    let interpreter = interpreter.map(Node::path).transpose()?.map(|name| inputs.spelt(name));
    let parameters = read_parameters(parameters)?;
    Ok(Code::Python { file: inputs.spelt(file).into(), class, interpreter, parameters, supplied })
}

/// A Python class's keyword arguments as a JSON object, where `1` and `1.0` differ. None if there are no arguments.
fn read_parameters(table: Option<&Node>) -> Result<Option<String>> {
    let Some(table) = table else { return Ok(None) };
    for entry in table.entries()? {
        let name = &entry.label.name;
        let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || name.chars().next().is_none_or(char::is_numeric) {
            return Err(entry.error("is not a valid name for a Python parameter"));
        }
        refuse_huge(entry)?;
    }
    Ok((!table.entries()?.is_empty()).then(|| table.to_json().to_string()))
}

/// JSON would turn it into a float.
fn refuse_huge(node: &Node) -> Result<()> {
    match &*node.value {
        Value::Whole(_) => node.whole(i64::MIN..=i64::MAX).map(drop),
        Value::List(parts) | Value::Table(parts) => parts.iter().try_for_each(refuse_huge),
        _ => Ok(()),
    }
}

/// Says why code cannot play a game. Only Python classes can be told of points with decimals.
pub(crate) fn check_for_code(
    points: &Payoffs,
    moves: &MoveNames,
    takes_decimals: bool,
) -> Result<(), String> {
    match moves.count() {
        3 if takes_decimals || points.are_whole() => Ok(()),
        3 => Err(format!(
            "programs and Rust agents receive points as whole numbers, but {} has decimals; multiply all \
             points by 10, 100 or 1000",
            if moves.has_game() { "[game]" } else { "[points]" }
        )),
        actions => Err(format!(
            "a strategy that is code chooses among three items, so it needs a game of three actions, \
                 not {actions}"
        )),
    }
}
