//! Standard processes whose payoffs come from fights.

use crate::common::{Lab, Sample, having, lab_with, numbers, rows};

/// With these payoffs an agent earns the same from every fight, so fights give exactly what the matrix gives.
const GAME: &str = "replicates = 3000\nrounds = 3\nstop.fixation = false\nrules.mutation = 0.05\n\
    game = { actions = ['a', 'b', 'c'], payoffs = [[1, 1, 1], [2, 2, 2], [3, 3, 3]] }\nstrategies.c.cost = 1.5\n\
    population = { a = 6, b = 3, c = 3 }\n";

#[test]
fn each_rule_is_the_one_that_plays_on_a_matrix() {
    let spaces = [
        "",
        "space = { kind = 'lattice', width = 4, height = 3, migration = 0.5 }",
        "space = { kind = 'scale-free', nodes = 12, links = 1 }",
    ];
    for (rule, space) in ["moran", "death-birth", "fermi", "wright-fisher", "imitate-best"]
        .into_iter()
        .flat_map(|rule| spaces.map(|own| (rule, own)))
    {
        let selection = if rule == "imitate-best" { "" } else { "process.selection = 0.8" };
        let scenario = format!("{GAME}process.rule = '{rule}'\n{selection}\n{space}\n");
        let labs = ["", "process.fight_rounds = 1\nreputation = {}"]
            .map(|more| Lab::ran(&format!("{scenario}{more}")));
        for (strategy, column) in [("a", "final"), ("b", "final"), ("c", "births")] {
            let [matrix, fights] = labs.each_ref().map(|lab| {
                Sample::of(&numbers(&having(&lab.rows("out/runs.csv"), "strategy", strategy), column))
            });
            fights.assert_agrees(matrix, &format!("{rule}, {space}: {column} of {strategy}"));
        }
    }
}

#[test]
fn a_child_is_a_newborn_and_an_imitator_only_if_it_changes() {
    for (rule, rounds_of_fights, names) in
        [("wright-fisher", 5, 50), ("imitate-best", 5, 10), ("fermi", 50, 10), ("moran", 50, 59)]
    {
        let lab = lab_with(&format!(
            "rounds = 5\npopulation.angel = 10\nreputation = {{}}\nprocess = {{ rule = '{rule}', fight_rounds = 3 }}"
        ));
        lab.ok("run s.toml --out out --replicates 1 --no-charts");
        let fights = rows(&lab.ok("replay out").stdout);
        let attackers: std::collections::HashSet<&str> =
            fights.iter().map(|fight| &fight["attacker"]).collect();
        assert_eq!((fights.len(), attackers.len()), (30 * rounds_of_fights, names), "{rule}");
        assert!(fights.iter().all(|fight| &fight["count_angel"] == "10"));
    }
}

#[test]
fn standings_are_taken_before_a_generation_is_replaced() {
    let lab = Lab::ran(
        "rounds = 3\nreplicates = 2\npopulation.lucifer = 10\nreputation.norm = 'scoring'\nprocess.rule = 'wright-fisher'",
    );
    assert_eq!(numbers(&lab.rows("out/standing.csv"), "mean"), [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn measured_theory_gives_the_exact_one_where_nobody_heeds_reputations() {
    for process in
        ["rule = 'fermi', selection = 1", "rule = 'death-birth', selection = 0.2, fitness = 'linear'"]
    {
        let lab = lab_with(&format!(
            "rounds = 400\nreplicates = 30\npopulation = {{ dove = 6, hawk = 6 }}\nprocess = {{ {process} }}\nstrategies.hawk.cost = 0.1\n\
             game = {{ actions = ['dove', 'hawk'], payoffs = [[1, 0], [2, -0.5]] }}"
        ));
        lab.ok("theory s.toml --out exact --no-charts");
        lab.ok("theory s.toml --set reputation.norm=judging --out measured --no-charts");
        for (table, column) in
            [("gradient", "gradient"), ("fixation", "probability"), ("stationary", "share")]
        {
            let [exact, measured] =
                ["exact", "measured"].map(|folder| lab.rows(&format!("{folder}/{table}.csv")));
            assert_eq!(exact.len(), measured.len());
            for (exact, measured) in exact.iter().zip(measured) {
                let error = (measured.number(&format!("{column}_high"))
                    - measured.number(&format!("{column}_low")))
                    / 2.0
                    / 1.96;
                assert!(
                    error < 0.01
                        && (measured.number(column) - exact.number(column)).abs() <= 4.0 * error + 1e-12,
                    "{exact:?} {measured:?}"
                );
            }
        }
    }
}
