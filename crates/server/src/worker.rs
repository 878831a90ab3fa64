//! A thread with a part of the memory, which does one job at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::{io, thread};

use tokio::sync::{OwnedMutexGuard, oneshot, watch};

use crate::locked;
use crate::questions::Question;
use crate::tools::{Answer, Shared, Tools};
use zermelo_core::Context;
use zermelo_engine::{Error, ErrorKind, Progress, Resources, Stop};

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// How a job stands.
pub enum Status {
    Waiting,
    Working(Option<Progress>),
    Done(Answer),
}

/// The right to use a worker. The thread holds it until the work has really ended.
pub type Turn = OwnedMutexGuard<()>;

type Order = (Arc<Question>, Arc<Turn>, oneshot::Sender<Answer>);

pub struct Worker {
    queue: Arc<tokio::sync::Mutex<()>>,
    orders: mpsc::Sender<Order>,
    stop: Stop,
    /// Who hears of progress.
    watcher: Arc<Mutex<Option<watch::Sender<Status>>>>,
}

/// Stops the work if its answer is no longer awaited.
struct Sitting<'a> {
    worker: &'a Worker,
    turn: Arc<Turn>,
}

impl Drop for Sitting<'_> {
    fn drop(&mut self) {
        self.worker.stop.request();
        *locked(&self.worker.watcher) = None;
    }
}

impl Worker {
    pub fn new(context: Context, shared: Arc<Shared>) -> io::Result<Worker> {
        let mut resources = Resources::of(Context { stop: Arc::default(), ..context.quiet() });
        let (orders, inbox) = mpsc::channel::<Order>();
        let worker = Worker {
            queue: Arc::default(),
            orders,
            stop: resources.stop.clone(),
            watcher: Arc::default(),
        };
        let watcher = Arc::clone(&worker.watcher);
        resources.on_progress(move |&progress| {
            if let Some(status) = &*locked(&watcher) {
                status.send_replace(Status::Working(Some(progress)));
            }
        });
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let mut tools = Tools::new(shared, resources);
            for (question, _turn, reply) in inbox {
                match catch_unwind(AssertUnwindSafe(|| question.answer(&mut tools))) {
                    Ok(answer) => drop(reply.send(answer)),
                    // The panic has been printed, and the solver may be unsound.
                    Err(_) => _ = tools.clear(),
                }
            }
        })?;
        Ok(worker)
    }

    /// Turns are given in the order of asking.
    pub async fn turn(&self) -> Turn {
        Arc::clone(&self.queue).lock_owned().await
    }

    pub async fn work(
        &self,
        turn: Turn,
        question: &Arc<Question>,
        status: &watch::Sender<Status>,
    ) -> Answer {
        let (sitting, (reply, answer)) =
            (Sitting { worker: self, turn: Arc::new(turn) }, oneshot::channel());
        self.stop.reset();
        status.send_replace(Status::Working(None));
        *locked(&self.watcher) = Some(status.clone());
        let _ = self.orders.send((Arc::clone(question), Arc::clone(&sitting.turn), reply));
        let fault = "the job ended in a fault of Zermelo's; the terminal says more";
        answer.await.unwrap_or_else(|_| Err(Error::new(ErrorKind::Game, fault)))
    }
}
