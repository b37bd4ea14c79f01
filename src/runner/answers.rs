//! What [`Results`] say in words, and their tables by name. Each comes from the question that they answer.

use super::question::{self, Question};
use crate::error::{Error, Result};
use crate::results::Results;
use crate::results::methods::METHODS;
use crate::results::summary::Summary;
use crate::results::table::Table;
use crate::text::{counted, printable};

impl Results {
    /// How each warning among the [`findings`](Results::findings) begins.
    pub const WARNING: &str = "Warning: ";

    pub(crate) fn question(&self) -> &'static dyn Question {
        question::find(&self.metadata.command)
            .expect("results are made by a question, or checked when opened")
    }

    /// A table by its name, as columns.
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        let mut schemas = self.question().profile().schemas();
        schemas.retain(|schema| schema.name == name);
        Table::read(self.cursor(name)?, &schemas)
    }

    /// The findings in a few plain sentences, followed by the [`notes`](Results::notes) and then by the warnings.
    ///
    /// They claim no more than the intervals support. Their wording may change from one release to the next.
    pub fn findings(&self) -> Result<Vec<String>, Error> {
        let mut sentences = match self.shard() {
            Some(shard) => {
                vec![format!("These are only the games of shard {shard}; merge the shards for the findings.")]
            }
            None => match self.question().profile().charts.across_sweep(self) {
                Some(main) => main.findings(self)?,
                None => (self.question().profile().findings)(self)?,
            },
        };
        sentences.extend(self.notes().into_iter().map(String::from));
        let faults = self.count("faults");
        let faults = (faults > 0).then(|| {
            format!("{} killed outside agents, which changes the results", counted(faults, "fault"))
        });
        let outdated = self.question().outdated_warning(self);
        let warnings = self.metadata.warnings().chain(outdated).map(String::from).chain(faults);
        sentences.extend(warnings.map(|text| format!("{}{}.", Results::WARNING, text.trim_end_matches('.'))));
        Ok(sentences.iter().map(|sentence| printable(sentence)).collect())
    }

    /// The model, the design, the seeds, the statistics and the software, in the order of the ODD protocol.
    ///
    /// It is the Markdown of a folder's `methods.md`, and is written anew where there is no such file.
    pub fn methods(&self) -> Result<String, Error> {
        self.text(METHODS)?.map_or_else(|| (self.question().profile().methods)(self), Ok)
    }

    /// The tables and sentences that the command prints. Their layout may change from one release to the next.
    pub fn summary_text(&self) -> Result<String, Error> {
        let (question, mut summary) = (self.question(), Summary::default());
        match self.shard().filter(|_| !question.summarises_shards()) {
            Some(shard) => summary.say(format!(
                "Shard {shard} is played; use `merge` to join all the shards and write the tables."
            )),
            None => match question.profile().charts.across_sweep(self) {
                Some(main) => {
                    main.summarise(self, &mut summary).and_then(|()| self.add_findings(&mut summary))?
                }
                None => (question.profile().summarise)(self, &mut summary)?,
            },
        }
        Ok(summary.0)
    }

    /// Adds the findings without the warnings, which the command prints as they come up.
    pub(crate) fn add_findings(&self, summary: &mut Summary) -> Result<()> {
        let mut findings = self.findings()?;
        findings.retain(|sentence| !sentence.starts_with(Results::WARNING));
        summary.say(format!("\n{}\n", findings.join("\n")));
        Ok(())
    }
}
