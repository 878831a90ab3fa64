use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use zermelo_dyngame::Searchable;
use zermelo_network::Identity;
use zermelo_planner::{Analysis, Error, Planner, Request};
use zermelo_proof::{Coordinator, Journal, Limits, Report, Task, Worker, Workers, simulate};

use crate::maze::Maze;
use crate::{context, named};

type Game = Arc<dyn Searchable>;

/// Workers that end their tasks in a random order, and now and then lose their tables.
struct Crowd {
    game: Game,
    random: Rng,
    workers: Vec<Worker>,
    running: Vec<(u64, Option<Task>)>,
    cancelled: usize,
}

impl Crowd {
    fn new(game: &Game, count: usize, seed: u64) -> Crowd {
        let workers = (0..count).map(|_| worker(game)).collect();
        let (game, random) = (Arc::clone(game), Rng::with_seed(seed));
        Crowd { game, random, workers, running: Vec::new(), cancelled: 0 }
    }
}

impl Workers for Crowd {
    fn slots(&mut self) -> Result<usize, Error> {
        Ok(self.workers.len())
    }

    fn submit(&mut self, id: u64, task: &Task, _after: Option<u64>) -> Result<(), Error> {
        self.running.push((id, Some(task.clone())));
        assert!(self.running.len() <= self.workers.len());
        Ok(())
    }

    fn cancel(&mut self, id: u64) -> Result<(), Error> {
        self.running.iter_mut().find(|task| task.0 == id).unwrap().1.take().unwrap();
        self.cancelled += 1;
        Ok(())
    }

    fn wait(&mut self) -> Result<Option<(u64, Report)>, Error> {
        let (id, task) = self.running.swap_remove(self.random.usize(..self.running.len()));
        let chosen = self.random.choice(&mut self.workers).unwrap();
        if self.random.u8(..50) == 0 {
            *chosen = worker(&self.game);
        }
        let report = task.map(|task| chosen.run(&self.game.rules().start_key(), &task));
        Ok(Some((id, report.transpose()?.unwrap_or_default())))
    }
}

fn worker(game: &Game) -> Worker {
    Worker::new(Arc::clone(game), &context()).unwrap()
}

fn open(folder: &Path, game: &Game) -> Result<Journal, zermelo_network::Error> {
    Journal::open(folder, &Identity { game: "game".into(), source: None }, &**game, &context())
}

fn solve(
    game: &Game,
    request: &Request,
    work: u64,
    mut journal: Option<Journal>,
    crowd: Option<&mut Crowd>,
) -> Analysis<String> {
    let (limits, start) = (Limits { time: Duration::MAX, work }, game.rules().start_key());
    let (mut local, workers) = (worker(game), crowd.map(|crowd| crowd as _));
    let coordinator =
        Coordinator::new(&start, context(), limits, journal.as_mut(), &mut local, workers);
    coordinator.solve(request).unwrap()
}

fn plainly(game: &Game, request: &Request) -> Analysis<String> {
    let mut planner = Planner::new(Arc::clone(game), context(), Arc::default());
    planner.solve(&game.rules().start_key(), request).unwrap()
}

#[test]
fn tasks_in_any_order_give_the_value_of_minimax_and_a_move_that_keeps_it() {
    let (mut random, mut cancelled) = (Rng::with_seed(5), 0);
    for round in 0..200 {
        let maze = Maze::random(&mut random, 60, false);
        let (game, side): (Game, _) = (Arc::new(maze.clone()), maze.turns[0]);
        let request =
            Request { weak: round % 3 == 0, all_moves: round % 2 == 0, ..Request::default() };
        let request = Request { first_best: round % 3 == 1, ..request };
        let mut crowd = Crowd::new(&game, 4, round);
        let found = solve(&game, &request, 1, None, Some(&mut crowd).filter(|_| round % 5 > 0));
        let told = |score: i64| if request.weak { score.signum() } else { score };
        let after =
            |name: &str| told(maze.value(side, game.key_after(&[0], name).unwrap()[0] as usize));
        let value = told(maze.value(side, 0));
        assert_eq!([told(found.finding.lower), told(found.finding.upper)], [value; 2]);
        assert_eq!(after(&found.line[0]), value);
        if request.first_best {
            let names = game.rules().move_names(&[0]);
            assert_eq!(names.iter().find(|name| after(name) == value), found.line.first());
        }
        assert_eq!(found.moves.len(), if request.all_moves { 3 } else { 0 });
        for (name, finding) in &found.moves {
            assert_eq!([told(finding.lower), told(finding.upper)], [after(name); 2]);
        }
        cancelled += crowd.cancelled;
    }
    assert!(cancelled > 100, "{cancelled}");
}

#[test]
fn splitting_keeps_the_answers_of_games_with_knowledge() {
    let request = Request { all_moves: true, ..Request::default() };
    let names = [
        "connect4:5x4",
        "hex:4",
        "othello:4x4",
        "kalah:3,seeds=3",
        "mnk:4x3,k=3",
        "domineering:4x4",
        "nim",
    ];
    for name in names {
        let game = named(name);
        let expected = plainly(&game, &request);
        for mut crowd in [None, Some(Crowd::new(&game, 3, 6))] {
            let found = solve(&game, &request, 40, None, crowd.as_mut());
            let scores = |it: &Analysis<String>| -> Vec<_> {
                it.moves.iter().map(|(name, it)| (name.clone(), it.lower, it.upper)).collect()
            };
            assert_eq!(
                (found.finding, scores(&found)),
                (expected.finding, scores(&expected)),
                "{name}"
            );
            let best = expected.moves.iter().find(|(name, _)| *name == found.line[0]).unwrap().1;
            assert_eq!(best.lower, found.finding.lower, "{name}");
        }
    }
}

#[test]
fn a_journal_cut_at_any_byte_resumes_to_the_same_answer_with_less_work() {
    let (game, folder) = (named("connect4:6x5"), tempfile::tempdir().unwrap());
    let (request, path) =
        (Request { weak: true, ..Request::default() }, folder.path().join("proof.journal"));
    let resume =
        || solve(&game, &request, 1 << 11, Some(open(folder.path(), &game).unwrap()), None);
    let (whole, expected, bytes) = (resume(), plainly(&game, &request), fs::read(&path).unwrap());
    assert_eq!((whole.finding.lower, whole.finding.upper), (0, 0));
    assert!(whole.nodes < expected.nodes * 6 / 5, "{} against {}", whole.nodes, expected.nodes);

    let mut random = Rng::with_seed(7);
    for tenth in 0..10 {
        let mut kept = bytes[..bytes.len() * tenth / 10 + random.usize(..20)].to_vec();
        if tenth % 2 == 1 {
            let at = random.usize(100..kept.len());
            kept[at] ^= 1;
        }
        fs::write(&path, kept).unwrap();
        let resumed = resume();
        assert_eq!(resumed.finding, whole.finding);
        assert!(tenth < 6 || resumed.nodes < whole.nodes * 3 / 4, "{tenth}: {}", resumed.nodes);
        let tasks = || String::from_utf8_lossy(&fs::read(&path).unwrap()).matches("task").count();
        let before = tasks();
        assert_eq!(resume().finding, whole.finding);
        assert_eq!(tasks(), before, "{tenth}");
    }

    fs::write(&path, bytes).unwrap();
    let (mut journal, start) = (open(folder.path(), &game).unwrap(), game.rules().start_key());
    journal.keep(&game.rules().position_text(&start), &request, &whole).unwrap();
    let [one, many] = [1, 16]
        .map(|count| simulate(&journal, &start, &mut worker(&game), &context(), count).unwrap());
    assert!(one.span.abs_diff(one.recorded) < one.recorded / 50, "{one:?}");
    assert!((2..=16).contains(&(many.recorded / many.span)), "{many:?}");
}

#[test]
fn a_folder_in_use_or_of_other_files_or_rules_is_refused_and_left_alone() {
    let (game, folder) = (named("connect4:4x4"), tempfile::tempdir().unwrap());
    let refusal = |folder: &Path, game: &Game| open(folder, game).err().unwrap().to_string();
    let (work, journal) = (folder.path().join("work"), folder.path().join("work/proof.journal"));
    let held = open(&work, &game).unwrap();
    assert!(refusal(&work, &game).contains("another process"));
    drop(held);
    let bytes = fs::read(&journal).unwrap();
    assert!(refusal(&work, &named("connect4:5x4")).contains("other rules"));
    assert!(refusal(folder.path(), &game).contains("other files"));
    assert!(refusal(&journal, &game).contains("not a folder"));
    assert_eq!(fs::read(&journal).unwrap(), bytes);
}
