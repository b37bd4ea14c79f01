//! The list of commands in `--help`, under the questions that they answer.

use clap::Command;
use clap::builder::StyledStr;

/// The commands that are no questions, by topic. The topics of the questions follow the first.
const TOOLS: [(&str, &[&str]); 4] = [
    ("Where do I start?", &["init", "strategies", "check"]),
    ("Why does it happen?", &["replay"]),
    ("How do I make a figure?", &["plot"]),
    ("How do I use a cluster, or my shell?", &["slurm", "merge", "completions"]),
];

/// Each topic with its commands.
fn topics() -> Vec<(&'static str, Vec<&'static str>)> {
    let questions = crate::Command::ALL.iter().map(|command| command.profile());
    let questions = questions.map(|profile| (profile.topic, std::slice::from_ref(&profile.name)));
    let mut topics: Vec<(&str, Vec<&str>)> = Vec::new();
    for (topic, names) in [TOOLS[0]].into_iter().chain(questions).chain(TOOLS[1..].iter().copied()) {
        match topics.iter_mut().find(|(own, _)| *own == topic) {
            Some((_, all)) => all.extend(names),
            None => topics.push((topic, names.into())),
        }
    }
    topics
}

/// clap has one heading for all commands, so each topic is laid out as a command of its own.
pub(super) fn by_topic(command: Command) -> Command {
    let mut list = StyledStr::new();
    let heading = *command.get_styles().get_header();
    for (topic, names) in topics() {
        let members = names.iter().filter_map(|name| command.find_subcommand(name)).map(|member| {
            // Padding lines the descriptions up across topics.
            let name: &str = format!("{:11}", member.get_name()).leak();
            Command::new(name).about(member.get_about().cloned().unwrap_or_default())
        });
        let group = Command::new("").subcommands(members).disable_help_subcommand(true).max_term_width(110);
        let lines = group.help_template("{subcommands}").render_help();
        list.push_str(&format!("{heading}{topic}{heading:#}\n{}\n", lines.ansi()));
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{heading}Options:{heading:#}\n{{options}}{{after-help}}",
        list.ansi()
    );
    command.help_template(template)
}
