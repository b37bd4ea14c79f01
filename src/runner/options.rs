//! How an experiment is played. None of it changes the numbers of agents that have no fault.

use std::path::PathBuf;
use std::sync::Arc;

use super::executor::Executor;
use crate::chart::PlotOptions;
use crate::error::{Cancel, Error, Message, option};
use crate::results::metadata::{Metadata, Shard};

/// How far the playing has come, in games: tournaments, duels or invasions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The games that were found in the checkpoint.
    pub resumed: u64,
    /// The games that were played since the start.
    pub played: u64,
    /// All the games of the experiment.
    pub total: u64,
    /// Whether `total` is only the most that there can be. It then falls as points turn out to need fewer.
    pub may_end_sooner: bool,
}

type Listener<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// How to play an experiment. Start from [`Options::new`] or [`Options::folder`], and change fields.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The result folder. Without one, the results stay in memory and nothing is written.
    pub out: Option<PathBuf>,
    /// The number of threads. By default it is every core, or a Slurm job's allocation.
    pub threads: Option<usize>,
    /// Play only this part, for [`merge`](crate::merge) to join with the others.
    pub shard: Option<Shard>,
    /// Whether a folder gets charts and `report.html`. On by default.
    pub charts: bool,
    /// How the charts are drawn.
    pub plot: PlotOptions,
    /// Replace what rockbluff wrote in the folder instead of carrying on from it.
    pub force: bool,
    /// Fail at an outside agent's first fault. On by default. If it is off, each fault kills its agent.
    ///
    /// A ranking of entries, a merge and a stored experiment that allowed faults go on past them, unless `always_strict` is set.
    pub strict: bool,
    /// Makes `strict` apply to those experiments that would go on past faults.
    pub always_strict: bool,
    /// Confine the bots of a folder of entries, and refuse to play them on a system that cannot. On by default.
    pub sandbox: bool,
    /// Stops the work from another thread, or from a listener.
    pub cancel: Cancel,
    pub(crate) on_progress: Listener<Progress>,
    pub(crate) on_warning: Listener<Message>,
}

impl Options {
    /// The defaults, with results in memory.
    pub fn new() -> Options {
        Options {
            out: None,
            threads: None,
            shard: None,
            charts: true,
            plot: PlotOptions::default(),
            force: false,
            strict: true,
            always_strict: false,
            sandbox: true,
            cancel: Cancel::default(),
            on_progress: None,
            on_warning: None,
        }
    }

    /// The defaults, with results going to the folder `out`.
    pub fn folder(out: impl Into<PathBuf>) -> Options {
        Options { out: Some(out.into()), ..Options::new() }
    }

    pub(super) fn executor(&self, threads: usize, strict: bool) -> Executor {
        let Options { sandbox, out, cancel, .. } = self.clone();
        Executor { threads, strict, sandbox, out, cancel }
    }

    /// Whether a fault fails the experiment that has this `metadata`.
    pub(super) fn is_strict_for(&self, metadata: &Metadata) -> bool {
        self.strict && (self.always_strict || metadata.is_strict())
    }

    /// Adds to the error of a fault what becomes of the result folder.
    pub(super) fn advise(&self, error: Error) -> Error {
        match self.out.as_ref().filter(|_| error.place().key.as_deref() == Some("strict")) {
            None => error,
            Some(out) => error.reworded(|text| {
                format!(
                    "{text}\nThe finished games are kept in {}, and repeating the command continues from \
                     them. After a change to the agent, pass {} to start over.",
                    out.display(),
                    option("force")
                )
            }),
        }
    }

    /// Has `listen` called on the caller's thread when play begins, when it ends, and about 40 times a second between.
    #[must_use]
    pub fn on_progress(self, listen: impl Fn(&Progress) + Send + Sync + 'static) -> Options {
        Options { on_progress: Some(Arc::new(listen)), ..self }
    }

    /// Has `listen` called with each warning as it comes up. The results have them all as well.
    #[must_use]
    pub fn on_warning(self, listen: impl Fn(&Message) + Send + Sync + 'static) -> Options {
        Options { on_warning: Some(Arc::new(listen)), ..self }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Options { out, threads, shard, charts, force, strict, always_strict, sandbox, .. } = self;
        (f.debug_struct("Options").field("out", out).field("threads", threads).field("shard", shard))
            .field("charts", charts)
            .field("force", force)
            .field("strict", strict)
            .field("always_strict", always_strict)
            .field("sandbox", sandbox)
            .finish_non_exhaustive()
    }
}

/// The warnings so far.
pub(crate) struct Warnings<'a> {
    options: &'a Options,
    pub all: Vec<Message>,
}

impl Warnings<'_> {
    pub fn new(options: &Options) -> Warnings<'_> {
        Warnings { options, all: Vec::new() }
    }

    pub fn add(&mut self, text: String) {
        self.pass_on(Message::new(text));
    }

    pub fn extend(&mut self, texts: impl IntoIterator<Item = String>) {
        texts.into_iter().for_each(|text| self.add(text));
    }

    pub fn pass_on(&mut self, warning: Message) {
        self.options.on_warning.iter().for_each(|listen| listen(&warning));
        self.all.push(warning);
    }
}
