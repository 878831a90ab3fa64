//! The player of self-play: plain UCT (Kocsis and Szepesvári, 2006), which takes a win at once.
//!
//! The search that `solve` uses is stronger, but runs by the clock, and where the game has an
//! evaluation plays the same game each time. This one has a fixed number of playouts and nothing
//! but its seed, so its games are independent, repeatable and alike on any machine.

use std::ops::Range;

use fastrand::Rng;
use zermelo_core::Player;
use zermelo_network::{Error, Job, Node};

/// No more of one position's moves are looked at.
const MAX_MOVES: usize = 1 << 14;

/// Where play can loop, a playout counts as a draw after this many plies.
const MAX_PLAYOUT: usize = 200;

/// The weight of exploration, for results from −1 to 1.
const EXPLORATION: f64 = std::f64::consts::SQRT_2;

struct Branch {
    node: Node,
    children: Range<usize>,
    visits: u32,
    /// The first player's wins less his losses.
    lead: i32,
}

pub struct Uct<'a> {
    job: &'a Job<'a>,
    playouts: u32,
    random: Rng,
    tree: Vec<Branch>,
    /// The key of each branch, end to end.
    keys: Vec<u64>,
}

impl<'a> Uct<'a> {
    pub fn new(job: &'a Job<'a>, playouts: u32, random: Rng) -> Uct<'a> {
        Uct { job, playouts, random, tree: Vec::new(), keys: Vec::new() }
    }

    /// Makes a move in a position that is not a leaf.
    pub fn play(&mut self, key: &mut [u64]) -> Result<(), Error> {
        self.job.check()?;
        if self.playouts == 0 {
            self.job.rules.step_at_random(key, MAX_MOVES as u64, &mut self.random);
            return Ok(());
        }
        self.tree.clear();
        self.keys.clear();
        self.add(key);
        self.expand(0);
        let moves = self.tree[0].children.clone();
        for _ in 0..if moves.len() > 1 { self.playouts } else { 0 } {
            self.try_once()?;
        }
        let side = sign(self.tree[0].node.turn);
        let best = moves.max_by_key(|&mv| (self.tree[mv].visits, side * self.tree[mv].lead));
        if let Some(best) = best {
            key.copy_from_slice(self.key(best));
        }
        Ok(())
    }

    fn key(&self, branch: usize) -> &[u64] {
        let width = self.job.start.len();
        &self.keys[branch * width..][..width]
    }

    fn add(&mut self, key: &[u64]) {
        self.tree.push(Branch {
            node: self.job.rules.node(key),
            children: 0..0,
            visits: 0,
            lead: 0,
        });
        self.keys.extend_from_slice(key);
    }

    /// Lists the moves in a random order, which breaks all ties. One that wins stands alone.
    fn expand(&mut self, branch: usize) {
        let (width, mut next) = (self.job.start.len(), Vec::new());
        self.job.rules.successors(self.key(branch), false, MAX_MOVES * width, &mut next);
        let mut moves: Vec<&[u64]> = next.chunks(width).collect();
        self.random.shuffle(&mut moves);
        let (first, turn) = (self.tree.len(), self.tree[branch].node.turn);
        moves.into_iter().for_each(|key| self.add(key));
        let wins = |&mv: &usize| self.tree[mv].node.score.is_some_and(|score| turn.view(score) > 0);
        let all = first..self.tree.len();
        self.tree[branch].children = all.clone().find(wins).map_or(all, |mv| mv..mv + 1);
    }

    fn has_room(&self) -> bool {
        let each = size_of::<Branch>() + size_of_val(self.job.start);
        4 * each * self.tree.len() < self.job.context.memory() / self.job.context.threads
    }

    fn try_once(&mut self) -> Result<(), Error> {
        let (mut path, mut at) = (vec![0], 0);
        while let Some(next) = self.select(at) {
            at = next;
            path.push(at);
            let Branch { node, children, visits, .. } = &self.tree[at];
            if *visits > 0 && children.is_empty() && node.score.is_none() && self.has_room() {
                self.expand(at);
            }
        }
        let result = self.play_out(at)?;
        for branch in path {
            self.tree[branch].visits += 1;
            self.tree[branch].lead += result;
        }
        Ok(())
    }

    fn select(&self, branch: usize) -> Option<usize> {
        let Branch { node, children, visits, .. } = &self.tree[branch];
        let (side, doubt) = (f64::from(sign(node.turn)), f64::from(visits + 1).ln());
        let promise = |&mv: &usize| match self.tree[mv] {
            Branch { visits: 0, .. } => f64::INFINITY,
            Branch { visits, lead, .. } => {
                let visits = f64::from(visits);
                side * f64::from(lead) / visits + EXPLORATION * (doubt / visits).sqrt()
            }
        };
        children.clone().max_by(|a, b| promise(a).total_cmp(&promise(b)))
    }

    /// The first player's result, as 1, 0 or −1.
    fn play_out(&mut self, branch: usize) -> Result<i32, Error> {
        let (rules, mut key) = (self.job.rules, self.key(branch).to_vec());
        for ply in 0..if rules.can_loop() { MAX_PLAYOUT } else { usize::MAX } {
            if ply % 32 == 0 {
                self.job.check()?;
            }
            if rules.step_at_random(&mut key, MAX_MOVES as u64, &mut self.random) == 0 {
                break;
            }
        }
        Ok(rules.node(&key).score.map_or(0, |score| score.signum() as i32))
    }
}

fn sign(player: Player) -> i32 {
    player.order(1, -1).0
}
