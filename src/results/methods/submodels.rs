//! The submodels of the ODD protocol: the fight, the life cycle and the standard processes.

use super::game::named_games;
use super::markdown::Page;
use super::model::{LIFE_CYCLE, Model, PROCESS, Players, Points, SOMEWHERE};
use super::trust;
use crate::model::engine::WhenFull;
use crate::model::game::{MOVES, Outcome, Payoffs};
use crate::model::process::{Aggregate, Fitness, Rule};
use crate::scenario::setup::Setup;
use crate::text::{grouped, number};

pub(super) fn submodels(model: &Model, page: &mut Page) {
    page.heading(3, "A fight");
    model.points().having(|setup| setup.game.is_none()).inspect(|points| fight(points, page));
    named_games(&model.points(), page);
    trust::detection(&model.points(), page.heading(3, "Detection"));
    trust::reputation(&model.points(), page.heading(3, "Reputation"));
    page.heading(3, "Births and deaths");
    model.life_cycles().inspect(|points| life_cycle(points, page));
    page.heading(3, "Update rule");
    let solved = model.points().having(|setup| model.solves_process && setup.process.is_some());
    model.processes().or(solved.clone()).inspect(|points| update(points, page));
    page.heading(3, "Mutation");
    model.populations().or(solved).inspect(|points| mutation(points, page));
    page.heading(3, "Payoffs");
    let has_payoffs =
        |setup: &Setup| !setup.has_fights() && (model.populations().is_some() || model.rests_on_payoffs);
    model.points().having(has_payoffs).inspect(|points| payoffs(model, points, page));
    model.processes().inspect(|points| trust::payoffs(points, page));
    trust::summed_payoffs(model, page);
}

fn fight(points: &Points, page: &mut Page) {
    page.say(
        "The attacker picks an item (rock, paper or scissors) and promises one. The defender hears the promise and picks \
         an item. Only an item's relation to the promise matters. The attacker plays the promised item (*truth*), the one \
         that beats it (*stab*) or the one that loses to it (*trap*). The defender's moves with the same three items are *trust*, \
         *counter* and *parry*.",
    );
    match points.value("rules.noise", |setup| setup.rules.noise) {
        none if none == "0" => page.say("There is no noise: every item is played as it was picked."),
        noise => page.say(format_args!(
            "With probability {noise}, noise changes a played item to one of the other two. Noise never \
             changes a promise, and a fight is scored as it was played."
        )),
    }
    page.say("The table gives the points for each pair of moves.");
    let row = |moves: u8| {
        let (attack, defence) = (moves / 3, moves % 3);
        let outcome = Outcome::of(attack, defence);
        let gain = |side: usize| {
            let of = |setup: &Setup| {
                setup.rules.points.to_points(setup.rules.points.score(attack, defence)[side].into())
            };
            let place = Payoffs::place(attack, defence);
            // A trap scores as a stab does, unless it has a key of its own.
            let is_own =
                |setup: &Setup| setup.rules.points.entries().any(|(key, _)| key == Payoffs::KEYS[place]);
            let key = Payoffs::KEYS[if points.any(is_own) { place } else { place - 3 }];
            points.value(&format!("points.{key}.{}", ["attacker", "defender"][side]), of)
        };
        let [attack, defence] = [MOVES[0][usize::from(attack)], MOVES[1][usize::from(defence)]];
        [attack.into(), defence.into(), outcome.name().into(), gain(0), gain(1)]
    };
    page.table(
        ["attack", "defence", "attacker's outcome", "attacker's points", "defender's points"],
        (0..9).map(row),
    );
}

fn life_cycle(points: &Points, page: &mut Page) {
    page.say("An agent with 0 points or fewer dies.");
    if let Some(mortal) = points.having(|setup| setup.rules.max_age.is_some()) {
        let age = mortal.counted("fight", |setup| setup.rules.max_age.unwrap_or(0));
        mortal.say(
            page,
            "where age is limited",
            format_args!("an agent also dies once it has had more than {age}."),
        );
    }
    points.say_each(page, |setup| {
        setup.rules.max_age.is_none().then_some(["elsewhere", "nobody dies of age."])
    });
    page.say(format_args!(
        "A survivor with at least {} has a child of its own strategy, and its own points are reset to \
         those of a newborn.",
        points.counted("point", |setup| setup.rules.spawn_points)
    ));
    points.say_each(page, |setup| {
        Some(match (setup.space.is_some(), setup.rules.when_full) {
            (false, WhenFull::Displace) => [
                "with displacement in a well-mixed population",
                "a child that is born at capacity displaces a random agent other than its parent.",
            ],
            (false, WhenFull::Block) => [
                "with blocking in a well-mixed population",
                "there is no birth at capacity, and the agent keeps its points to try again after its next fight.",
            ],
            (true, WhenFull::Displace) => [
                "with displacement in a space",
                "the child takes a random empty neighbouring cell, or if there is none, displaces a random neighbour.",
            ],
            (true, WhenFull::Block) => [
                "with blocking in a space",
                "the child takes a random empty neighbouring cell. If there is none the birth is blocked, and the \
                 agent keeps its points to try again after its next fight.",
            ],
        })
    });
}

fn describe_rule(rule: Rule) -> &'static str {
    match rule {
        Rule::Moran => {
            "In an update of the Moran process, a parent is picked from the whole population in proportion \
             to fitness, and its child replaces a random neighbour."
        }
        Rule::DeathBirth => {
            "In a death-birth update, a random agent dies, and its neighbours compete for its place in proportion \
             to the fitness that they had while it lived."
        }
        Rule::Fermi => {
            "In an update by the Fermi rule, a random agent looks at a random neighbour, and copies its \
             strategy with probability 1 / (1 + exp(−*w* *d*)), where *d* is the neighbour's payoff minus \
             its own."
        }
        Rule::WrightFisher => {
            "In the synchronous update of the Wright–Fisher process, each agent is replaced by the child of a \
             parent that is picked in proportion to fitness from itself and its neighbours."
        }
        Rule::ImitateBest => {
            "In a synchronous update by imitation, each agent takes the strategy of the highest earner \
             among itself and its neighbours. In a tie it keeps its own strategy if that is among the best, \
             and otherwise picks one of the tied agents at random."
        }
    }
}

fn update(points: &Points, page: &mut Page) {
    let settings = |setup: &Setup| setup.process.map(|process| process.update);
    for rule in points.distinct(|setup| Some(settings(setup)?.rule)) {
        page.say(describe_rule(rule));
    }
    if let Some(points) = points.having(|setup| settings(setup).is_some_and(|own| own.rule.uses_fitness())) {
        points.say_each(page, |setup| {
            Some(match settings(setup)?.fitness {
                Fitness::Exponential => [
                    "where fitness is exponential",
                    "an agent with the payoff *p* has the fitness exp(*w* *p*).",
                ],
                Fitness::Linear => [
                    "where fitness is linear",
                    "an agent with the payoff *p* has the fitness 1 − *w* + *w* *p*.",
                ],
            })
        });
    }
    let selection = |setup: &Setup| {
        settings(setup).filter(|own| own.rule != Rule::ImitateBest).map(|own| number(own.selection))
    };
    match points.some_value("process.selection", selection) {
        unused if unused.is_empty() => {}
        strength => page.say(format_args!("The strength of selection *w* is {strength}.")),
    }
    if points.any(|setup| setup.space.is_none()) {
        page.say("In a well-mixed population, all other agents are an agent's neighbours.");
    }
}

fn mutation(points: &Points, page: &mut Page) {
    if !points.any(|setup| setup.rules.mutation > 0.0) {
        return page.say("No agent mutates into another strategy.");
    }
    let kinds = [(false, LIFE_CYCLE, "a child"), (true, PROCESS, "the agent that an update could replace")];
    for (has_process, condition, mutant) in kinds {
        let Some(points) = points.having(|setup| setup.process.is_some() == has_process) else { continue };
        match points.value("rules.mutation", |setup| setup.rules.mutation) {
            none if none == "0" => points.say(page, condition, "there is no mutation."),
            chance => {
                points.say(page, condition, format_args!("{mutant} mutates with probability {chance}."))
            }
        }
    }
    page.say(
        "A mutant's strategy is drawn uniformly from all the strategies of its tournament, whether or not \
         any agent has it at the time.",
    );
}

fn payoffs(model: &Model, points: &Points, page: &mut Page) {
    let bouts = points.counted("fight", |setup| setup.rules.bouts);
    page.say(format_args!(
        "Under an update rule, the payoff of one strategy against another is its expected points per \
         fight. The expectation is taken over a meeting of {bouts} between two new agents, and averaged \
         over who attacks first."
    ));
    points.say_each(page, |setup| {
        let update = setup.process?.update;
        let sentence = match (update.payoff, update.self_play) {
            (Aggregate::Mean, false) => "an agent's payoff is the mean of what it earns from its neighbours.",
            (Aggregate::Sum, false) => "an agent's payoff is the sum of what it earns from its neighbours.",
            (Aggregate::Mean, true) => {
                "an agent's payoff is the mean of what it earns from its neighbours and itself."
            }
            (Aggregate::Sum, true) => {
                "an agent's payoff is the sum of what it earns from its neighbours and itself."
            }
        };
        Some([SOMEWHERE, sentence])
    });
    let has = |is_machine: bool| {
        points.any(|setup| setup.population.iter().any(|member| member.strategy.is_code() != is_machine))
    };
    if has(true) {
        page.say(
            "Between two finite-state machines that expectation was computed from the Markov chain of \
             their states, where that is feasible.",
        );
    }
    let has_new_learners = |setup: &Setup| {
        let is_learner = |place: usize| setup.population[place].strategy.is_code();
        (0..setup.population.len())
            .any(|own| is_learner(own) && setup.machine_in_duel(own, setup.rules.bouts).is_some())
    };
    if points.any(has_new_learners) {
        page.say(format_args!(
"In a meeting of one or two fights a built-in learner has no experience in either role, so it {} and \
counts as a machine.",
if model.has_game() { "plays the first action" } else { "is honest" }
));
    }
    let duels = points.some_value("process.duels", |setup| Some(grouped(setup.process?.duels?)));
    if has(false) || model.players == Players::Entries || !duels.is_empty() {
        let pilot = match duels.is_empty() {
            true => "4 to 5,000 duels that come to about 500,000 fights (4 to 200 duels and 20,000 fights with outside \
                     agents)"
                .into(),
            false => format!("{duels} duels"),
        };
        if model.has_first_methods() || model.rests_on_payoffs {
            page.say(format_args!(
                "Any payoff that could not be computed was measured once, with each side opening {pilot}."
            ));
            if !model.rests_on_payoffs {
                page.say("The intervals of the results leave out that error.");
            }
            return;
        }
        page.say(
            "Any payoff that could not be computed was measured separately for each tournament, with the \
             same random numbers for every pair. Its error is therefore part of the spread between \
             tournaments, and of every interval.",
        );
        page.say(match duels.is_empty() {
            true => format!(
                "In a pilot, each side opened {pilot}. For each tournament it opened a tenth as many, or \
                 one if all the pilot's duels ended alike. Each fight was scored with the expected points \
                 of the chosen moves, averaged over the noise."
            ),
            false => format!("Each side opened {pilot}."),
        });
    }
}
