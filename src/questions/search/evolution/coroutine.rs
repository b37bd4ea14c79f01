//! Lets a search be written from top to bottom, and still stop whenever it needs games played.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use super::judge::{GameScore, Trial};

#[derive(Default)]
struct Exchange {
    trials: Vec<Trial>,
    scores: Option<Vec<Vec<GameScore>>>,
}

/// How a search asks for games.
#[derive(Clone, Default)]
pub(crate) struct Requests(Arc<Mutex<Exchange>>);

impl Requests {
    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The scores of each trial's games.
    pub(super) async fn play(&self, trials: Vec<Trial>) -> Vec<Vec<GameScore>> {
        if trials.is_empty() {
            return Vec::new();
        }
        self.exchange().trials = trials;
        std::future::poll_fn(|_| self.exchange().scores.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

pub(crate) struct Coroutine<T> {
    /// The lock is never waited for. It lets threads share the trials.
    work: Mutex<Pin<Box<dyn Future<Output = T> + Send>>>,
    requests: Requests,
    /// The trials that the search waits for. There are none once it has its result.
    pub trials: Vec<Trial>,
    pub result: Option<T>,
}

impl<T> Coroutine<T> {
    pub fn start<F: Future<Output = T> + Send + 'static>(work: impl FnOnce(Requests) -> F) -> Coroutine<T> {
        let requests = Requests::default();
        let work: Pin<Box<dyn Future<Output = T> + Send>> = Box::pin(work(requests.clone()));
        let mut coroutine = Coroutine { work: Mutex::new(work), requests, trials: Vec::new(), result: None };
        coroutine.run();
        coroutine
    }

    /// Takes the scores of the trials, and goes on to the next ones.
    pub fn resume(&mut self, scores: Vec<Vec<GameScore>>) {
        self.requests.exchange().scores = Some(scores);
        self.run();
    }

    fn run(&mut self) {
        let work = self.work.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            self.result = Some(result);
        }
        self.trials = std::mem::take(&mut self.requests.exchange().trials);
    }
}
