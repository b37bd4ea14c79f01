//! Progress on standard error: a bar on a terminal, and an occasional plain line otherwise.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::console::{Console, remark};
use crate::runner::run::Progress;
use crate::text::grouped;

const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub(super) struct Meter {
    quiet: bool,
    /// What is being counted, in the plural.
    games: &'static str,
    bar: Option<ProgressBar>,
    started: Option<Instant>,
    next_line: Duration,
}

impl Meter {
    pub fn new(console: &Console, games: &'static str) -> Meter {
        Meter { quiet: console.quiet, games, bar: None, started: None, next_line: Duration::from_secs(2) }
    }

    pub fn show(&mut self, progress: Progress) {
        if self.quiet {
            return;
        }
        let elapsed = match self.started {
            Some(started) => started.elapsed(),
            None => self.start(progress),
        };
        let done = progress.resumed + progress.played;
        if let Some(bar) = &self.bar {
            bar.set_position(done);
            bar.set_message(status(progress, self.games, elapsed));
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + (2 * elapsed).min(LONGEST_SILENCE);
            remark(status(progress, self.games, elapsed));
        }
    }

    fn start(&mut self, Progress { resumed, total, .. }: Progress) -> Duration {
        self.started = Some(Instant::now());
        if resumed > 0 {
            remark(format!("{} of {} tournaments are already done", grouped(resumed), grouped(total)));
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
    }
}

fn status(Progress { resumed, played, total }: Progress, games: &str, elapsed: Duration) -> String {
    let (done, rate) = (resumed + played, played as f64 / elapsed.as_secs_f64());
    let so_far = format!("{}/{} {games}", grouped(done), grouped(total));
    match Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate) {
        _ if done == total => so_far + ", writing the results",
        Ok(left) if rate >= 10.0 => {
            format!("{so_far}, {}/s, {} left", grouped(rate as u64), HumanDuration(left))
        }
        Ok(left) => format!("{so_far}, {rate:.2}/s, {} left", HumanDuration(left)),
        Err(_) => so_far,
    }
}
