//! How charts over rounds name the events that they mark.

use crate::common::Lab;

#[test]
fn an_event_is_named_by_its_label_or_else_as_in_the_scenario() {
    let lab = Lab::ran(
        "rounds = 20\nreplicates = 2\npopulation = { angel = 9, lucifer = 0 }\n\
         events.liars = { round = 5, add.lucifer = 3 }\nevents.crisis = { round = 9, set.rules.noise = 0.1 }",
    );
    let plot = "plot out --chart dominance --svg --out paper";
    for (flags, note) in [
        ("", "events: liars, crisis"),
        ("--label 'event:Liars=Liars arrive'", "events: Liars arrive, crisis"),
    ] {
        lab.ok(&format!("{plot} {flags}"));
        assert!(lab.read("paper/dominance.svg").contains(note), "{note}");
    }
    lab.refused(&format!("{plot} --label event:liers=Liars"), &["did you mean `liars`"]);
    lab.refused(&format!("{plot} --colour 'event:liars=#000000'"), &["--colour"]);
}
