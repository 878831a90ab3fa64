//! Questions in progress. Each has a ticket, by which the page follows it or cancels it.
//!
//! A browser opens few connections to one server, so no request is kept waiting for long.
//!
//! | Worker | Does | Part of the memory, after the questions that wait and the games |
//! |---|---|---|
//! | front | Draws boards, and never searches | 1/16 |
//! | small | Tries short work while the large one is busy | 3/16 |
//! | large | Long work, in a queue | 3/4 |
//!
//! A network counts against the worker that coloured it, for as long as it is kept.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::task::AbortHandle;
use tokio::time::timeout;

use crate::games::GameCache;
use crate::locked;
use crate::questions::{Length, Question};
use crate::tools::{Answer, Shared};
use crate::worker::{Status, Worker};
use zermelo_core::{Context, Lease};
use zermelo_engine::internal::NetworkCache;
use zermelo_engine::{ErrorKind, Progress};

/// How long a request waits for its answer, before it gets word of the progress instead.
const WAIT: Duration = Duration::from_millis(150);

/// How long short work waits for the large worker, and how long it may then keep the small one.
const PATIENCE: Duration = Duration::from_millis(100);
const SHORT: Duration = Duration::from_secs(5);

/// A job ends if nobody asks after it for this long. A hidden tab may ask only once a minute.
const FORGOTTEN: Duration = Duration::from_secs(150);

/// The bytes of all unanswered questions together, and the least that one counts for.
const ROOM: usize = 12 << 20;
const MIN_ROOM: usize = 48 << 10;

/// Games from files may take one part in so many of the memory.
const GAMES_PART: usize = 6;

/// An `answer`, an `error`, or a `ticket` with the progress.
pub struct Reply(pub Value);

struct Job {
    status: watch::Receiver<Status>,
    task: AbortHandle,
    asked: Instant,
    _room: OwnedSemaphorePermit,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.task.abort();
    }
}

pub struct Jobs {
    front: Worker,
    small: Worker,
    large: Worker,
    room: Arc<Semaphore>,
    _questions: Lease,
    tickets: Mutex<HashMap<u64, Job>>,
}

impl Jobs {
    pub fn new(context: &Context, libraries: Vec<PathBuf>) -> io::Result<Jobs> {
        let questions = context.account.lease_up_to(ROOM);
        let shared = Arc::new(Shared {
            games: GameCache::new(context.part(GAMES_PART).account),
            networks: NetworkCache::default(),
            libraries,
        });
        let sixteenth = context.memory() / 16;
        let worker = |parts| Worker::new(context.up_to(parts * sixteenth), Arc::clone(&shared));
        Ok(Jobs {
            front: worker(1)?,
            small: worker(3)?,
            large: worker(12)?,
            _questions: questions,
            room: Arc::new(Semaphore::new(ROOM)),
            tickets: Mutex::default(),
        })
    }

    pub fn make_room(&self, bytes: usize) -> Result<OwnedSemaphorePermit, Reply> {
        let room = Arc::clone(&self.room).try_acquire_many_owned(bytes.max(MIN_ROOM) as u32);
        room.map_err(|_| Reply(json!({"error": "too many jobs are waiting; cancel some"})))
    }

    /// Gives the job's ticket.
    pub fn start(self: &Arc<Jobs>, question: Question, room: OwnedSemaphorePermit) -> u64 {
        let (jobs, (sender, status)) = (Arc::clone(self), watch::channel(Status::Waiting));
        let task = tokio::spawn(async move {
            let answer = jobs.run(&Arc::new(question), &sender).await;
            sender.send_replace(Status::Done(answer));
        });
        // JavaScript's numbers hold 53 bits.
        let (ticket, task) = (fastrand::u64(..1 << 53), task.abort_handle());
        let job = Job { status, task, asked: Instant::now(), _room: room };
        locked(&self.tickets).insert(ticket, job);
        ticket
    }

    async fn run(&self, question: &Arc<Question>, status: &watch::Sender<Status>) -> Answer {
        match question.length() {
            Length::Instant => {
                return self.front.work(self.front.turn().await, question, status).await;
            }
            Length::Unknown => {
                if let Ok(turn) = timeout(PATIENCE, self.large.turn()).await {
                    return self.large.work(turn, question, status).await;
                }
                let turn = self.small.turn().await;
                match timeout(SHORT, self.small.work(turn, question, status)).await {
                    Ok(Err(error)) if error.kind() == ErrorKind::TooLarge => {}
                    Ok(answer) => return answer,
                    Err(_) => {}
                }
                status.send_replace(Status::Waiting);
            }
            Length::Long => {}
        }
        self.large.work(self.large.turn().await, question, status).await
    }

    pub async fn poll(&self, ticket: u64) -> Reply {
        let status = locked(&self.tickets).get_mut(&ticket).map(|job| {
            job.asked = Instant::now();
            job.status.clone()
        });
        let Some(mut status) = status else {
            return Reply(json!({"error": "the job is no longer running"}));
        };
        // Lets a new job take its worker, if that is free. One in a queue is answered at once.
        tokio::task::yield_now().await;
        if !matches!(*status.borrow(), Status::Waiting) {
            let done = status.wait_for(|status| matches!(status, Status::Done(_)));
            let _ = timeout(WAIT, done).await;
        }
        let reply = match &*status.borrow() {
            Status::Waiting => return Reply(json!({"ticket": ticket, "waiting": true})),
            Status::Working(progress) => {
                return Reply(json!({"ticket": ticket, "progress": progress.map(describe)}));
            }
            Status::Done(Ok(answer)) => json!({"answer": answer}),
            Status::Done(Err(error)) => json!({"error": error.to_string()}),
        };
        self.cancel(ticket);
        Reply(reply)
    }

    pub fn cancel(&self, ticket: u64) {
        locked(&self.tickets).remove(&ticket);
    }

    pub fn drop_forgotten(&self) {
        locked(&self.tickets).retain(|_, job| job.asked.elapsed() < FORGOTTEN);
    }
}

fn describe(progress: Progress) -> Value {
    json!({"phase": format!("{:?}", progress.phase), "nodes": progress.nodes, "bounds": progress.bounds})
}
