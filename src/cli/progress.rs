//! Progress on standard error: a bar on a terminal, and an occasional plain line otherwise.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::console::{Console, remark, warn};
use crate::text::grouped;
use crate::{Command, Message, Options, Progress};

const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// Does `work` with options that show its progress and its warnings.
pub(super) fn watched<T>(
    options: Options,
    command: Command,
    console: &Console,
    work: impl FnOnce(&Options) -> T,
) -> T {
    let meter = Meter {
        quiet: console.quiet,
        games: command.profile().games,
        bar: None,
        started: None,
        next_line: Duration::from_secs(2),
        held: None,
    };
    let shared = Arc::new(Mutex::new(meter));
    let (for_progress, for_warnings) = (shared.clone(), shared);
    let options = options
        .on_progress(move |progress| {
            for_progress.lock().unwrap_or_else(PoisonError::into_inner).show(*progress)
        })
        .on_warning(move |warning| {
            match &mut for_warnings.lock().unwrap_or_else(PoisonError::into_inner).held {
                Some(held) => held.push(warning.clone()),
                None => warn(warning),
            }
        });
    work(&options)
}

struct Meter {
    quiet: bool,
    games: &'static str,
    bar: Option<ProgressBar>,
    started: Option<Instant>,
    next_line: Duration,
    /// Warnings that come after play has begun wait for the end, where the results cannot scroll them away.
    held: Option<Vec<Message>>,
}

impl Meter {
    fn show(&mut self, progress: Progress) {
        self.held.get_or_insert_default();
        if self.quiet {
            return;
        }
        let elapsed = match self.started {
            Some(started) => started.elapsed(),
            None => self.start(progress),
        };
        let done = progress.resumed + progress.played;
        if let Some(bar) = self.bar.as_ref().filter(|_| done == progress.total) {
            bar.finish_and_clear();
        } else if let Some(bar) = &self.bar {
            bar.set_length(progress.total);
            bar.set_position(done);
            bar.set_message(status(progress, self.games, elapsed));
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + (2 * elapsed).min(LONGEST_SILENCE);
            remark(status(progress, self.games, elapsed));
        }
    }

    fn start(&mut self, Progress { resumed, total, may_end_sooner, .. }: Progress) -> Duration {
        self.started = Some(Instant::now());
        if resumed > 0 {
            let bound = if may_end_sooner { "at most " } else { "" };
            let [resumed, total] = [resumed, total].map(grouped);
            remark(format!("{resumed} of {bound}{total} {} are already done", self.games));
        }
        if std::io::stderr().is_terminal()
            && let Ok(style) = ProgressStyle::with_template("{bar:20} {wide_msg}")
        {
            self.bar = Some(ProgressBar::new(total).with_style(style));
        }
        Duration::ZERO
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        self.held.iter().flatten().for_each(warn);
    }
}

fn status(progress: Progress, games: &str, elapsed: Duration) -> String {
    let Progress { resumed, played, total, may_end_sooner, .. } = progress;
    let (of, bound) = if may_end_sooner { (" of at most ", "at most ") } else { ("/", "") };
    let (done, rate) = (resumed + played, played as f64 / elapsed.as_secs_f64());
    let so_far = format!("{}{of}{} {games}", grouped(done), grouped(total));
    match Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate) {
        _ if done == total => so_far + ", writing the results",
        Ok(left) if rate >= 10.0 => {
            format!("{so_far}, {}/s, {bound}{} left", grouped(rate as u64), HumanDuration(left))
        }
        Ok(left) => format!("{so_far}, {rate:.2}/s, {bound}{} left", HumanDuration(left)),
        Err(_) => so_far,
    }
}
