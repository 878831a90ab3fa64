//! Forward-backward proof: a search from a position to the edge of the libraries.

use std::sync::Arc;

use zermelo_network::{Library, Reader, Scratch, best_line};

use crate::{Error, Game, Resources, Setup, Solution, SolveOptions, Solver};

/// Slices that are missing below a position are coloured on the spot up to this many positions.
const MAX_MISSING: u64 = 1 << 24;

/// The libraries of a solver, and the search that ends in them.
#[derive(Default)]
pub struct Forward {
    pub libraries: Vec<Library>,
    search: Option<Search>,
    /// Whether this solver is itself such a search.
    pub(super) is_inner: bool,
    /// The slices that it has built for itself.
    pub(super) scratch: Option<Scratch>,
    /// The place of those among the solver's libraries, once there are any.
    pub(super) scratch_place: Option<usize>,
}

struct Search {
    solver: Box<Solver>,
    reader: Arc<Reader>,
    may_loop: bool,
}

impl Forward {
    pub fn add(&mut self, library: Library) {
        self.libraries.push(library);
        self.search = None;
    }

    pub(super) fn forget(&mut self) {
        self.libraries.clear();
        self.search = None;
    }
}

impl Solver {
    /// Solves a position that no library holds. If `insists`, and play can loop through too many
    /// missing slices, it names the first instead.
    pub(crate) fn search_forward(
        &mut self,
        key: &[u64],
        options: &SolveOptions,
        insists: bool,
    ) -> Result<Solution, Error> {
        let game = self.game.clone();
        let (rules, kept) = (game.rules(), self.forward.search.take());
        let first = kept.map_or_else(|| self.search_to_libraries(false), Ok)?;
        // Where every loop lies in a slice, play from outside them can't loop before it gets there.
        let may_loop = rules.can_loop() && first.reader.may_loop_from(key);
        if insists && may_loop && options.time.is_none() && options.depth.is_none() {
            first.reader.check_missing(key, MAX_MISSING).map_err(Error::network)?;
        }
        let mut search = if may_loop == first.may_loop {
            first
        } else {
            drop(first);
            self.search_to_libraries(may_loop)?
        };

        let position = Setup::position(rules.position_text(key));
        let found = search.solver.solve(&position, options);
        search.reader.failure().map_or(Ok(()), |failure| Err(Error::network(failure.clone())))?;
        self.forward.search = Some(search);

        let mut solution = found?;
        solution.verdict.distance = None;
        solution.moves.iter_mut().flatten().for_each(|mv| mv.verdict.distance = None);
        let end = game.key_at(&position.play(&solution.line.join(" ")))?;
        for library in &mut self.libraries {
            let rest = library
                .ask(|stored| stored.truth(&end)?.map(|_| best_line(stored, &end)).transpose());
            if let Some(rest) = rest.map_err(Error::network)? {
                solution.line.extend(rest);
                break;
            }
        }
        Ok(solution)
    }

    fn search_to_libraries(&self, may_loop: bool) -> Result<Search, Error> {
        let (game, libraries) = (&self.game, self.forward.libraries.clone());
        let room = self.context.memory() / 3;
        let resources = Resources::of(self.context.up_to(2 * room));
        let strict = game.rules().can_loop() && !may_loop;
        let reader = Arc::new(Reader::new(libraries, room, strict));
        let rules = game.sliced()?.up_to(Arc::clone(&reader) as _, may_loop);
        let mut solver = Box::new(Game { rules, ..game.clone() }.solver(&resources)?);
        solver.forward.is_inner = true;
        Ok(Search { solver, reader, may_loop })
    }
}
