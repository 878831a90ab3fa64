//! Builds a graph from an `.efg` file, whose nodes come each before its subtrees.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use dashu_ratio::RBig;
use zermelo_core::{BadInput, Player, quoted, refuse};

use super::labels::{make_distinct, name_node};
use super::payoffs::{Payoffs, Scores};
use super::tokens::{Token, Tokens};
use crate::graph::{Edge, Graph, Names, Vertex};

pub fn read(text: &str) -> Result<Graph, BadInput> {
    if u32::try_from(text.len()).is_err() {
        refuse!("an .efg file must be smaller than 4 GiB");
    }
    let mut reader = Reader {
        tokens: Tokens::new(text),
        vertices: Vec::new(),
        edges: Vec::new(),
        names: Names::default(),
        labels: Names::default(),
        unfinished: Vec::new(),
        information_sets: HashMap::new(),
        outcomes: HashMap::new(),
        first_leaf: None,
        scores: Scores::new(),
    };
    let players = reader.file().map_err(|cause| cause.located(reader.tokens.span()))?;

    let Reader { mut vertices, edges, names, labels, scores, .. } = reader;
    let denominator = scores.denominator;
    let leaves = vertices.iter_mut().filter(|vertex| matches!(vertex, Vertex::Leaf(_)));
    leaves.zip(scores.numerators()).for_each(|(leaf, score)| *leaf = Vertex::Leaf(score));
    Ok(Graph::new(0, vertices, edges, names, labels).over(denominator).between(players))
}

/// A node with moves whose subtrees are still to come.
struct Unfinished {
    node: u32,
    moves: Range<u32>,
    /// The sum of the outcomes from the root down to it.
    earned: Rc<Payoffs>,
}

struct Reader<'t> {
    tokens: Tokens<'t>,
    /// A leaf's score waits in `scores` until the denominator is known.
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    names: Names,
    labels: Names,
    unfinished: Vec<Unfinished>,
    /// The one node of each.
    information_sets: HashMap<(Player, u64), u32>,
    /// Where in the text each outcome's payoffs stand, which takes less room than they do.
    outcomes: HashMap<u64, u32>,
    /// With the sum of its payoffs, which every leaf must have.
    first_leaf: Option<(u32, RBig)>,
    scores: Scores,
}

impl Reader<'_> {
    /// Reads all of it, and gives the players' names.
    fn file(&mut self) -> Result<[String; 2], BadInput> {
        let players = self.prologue()?;
        self.node(Rc::default())?;
        while let Some(mut parent) = self.unfinished.pop() {
            let Some(mv) = parent.moves.next() else { continue };
            if self.tokens.peek().is_none() {
                self.tokens.next()?;
                let label = quoted(self.labels.name(self.edges[mv as usize].label));
                let parent = self.mention(parent.node);
                refuse!("the file ends before the node that follows move {label} of {parent}");
            }
            self.edges[mv as usize].target = self.vertices.len() as u32;
            let earned = Rc::clone(&parent.earned);
            self.unfinished.extend((!parent.moves.is_empty()).then_some(parent));
            self.node(earned)?;
        }
        match self.tokens.next()? {
            Token::End => Ok(players),
            other => Err(other.instead_of("the end of the file, as every move has its node")),
        }
    }

    fn prologue(&mut self) -> Result<[String; 2], BadInput> {
        let tokens = &mut self.tokens;
        for allowed in [&["EFG"][..], &["2"], &["R", "D"]] {
            match tokens.next()? {
                Token::Word(word) if allowed.contains(&word) => {}
                Token::Word("NFG") => refuse!(
                    "this game is in normal form; only a tree (.efg) says who knows what, and when"
                ),
                other => return Err(other.instead_of("the heading \"EFG 2 R\"")),
            }
        }
        tokens.label("the title")?;
        let players = tokens.labels("the players' names")?;
        let [first, second] = &players[..] else {
            refuse!("the game must have two players, and it has {}", players.len());
        };
        tokens.skip_label()?;
        Ok([first.to_string(), second.to_string()])
    }

    /// A node as messages name it: by its place among the nodes, and by its label if it has one.
    fn mention(&self, node: u32) -> String {
        match self.names.name(node) {
            name if name == format!("node{}", node + 1) => format!("node {}", node + 1),
            name => format!("node {} ({})", node + 1, quoted(name)),
        }
    }

    fn node(&mut self, earned: Rc<Payoffs>) -> Result<(), BadInput> {
        let node = self.vertices.len() as u32;
        let kind = match self.tokens.next()? {
            Token::Word(kind @ ("p" | "t" | "c")) => kind,
            other => return Err(other.instead_of("a node, which begins with p, t or c")),
        };
        name_node(&mut self.names, &self.tokens.label("the node's label")?);
        let vertex = match kind {
            "p" => self.decision(node, earned),
            "t" => self.leaf(node, &earned),
            _ => Err(BadInput::new(
                "it is a chance node, and only games without chance are read".into(),
            )),
        };
        self.vertices.push(vertex.map_err(|cause| cause.at(self.mention(node)))?);
        Ok(())
    }

    fn decision(&mut self, node: u32, earned: Rc<Payoffs>) -> Result<Vertex, BadInput> {
        let turn = match self.tokens.number("the player's number")? {
            1 => Player::First,
            2 => Player::Second,
            other => refuse!("it belongs to player {other}, but the players are 1 and 2"),
        };
        let set = self.tokens.number("the number of the information set")?;
        if let Some(other) = self.information_sets.insert((turn, set), node) {
            refuse!(
                "it shares information set {set} with {}, so the game has imperfect information",
                self.mention(other)
            );
        }
        self.tokens.skip_label()?;
        let mut labels: Vec<Cow<str>> = self.tokens.labels("the moves' labels")?;
        if labels.is_empty() {
            refuse!("it has no moves; a leaf begins with t");
        }
        make_distinct(&mut labels);
        let first = self.edges.len() as u32;
        for label in labels {
            self.edges.push(Edge { label: self.labels.number(&label), target: 0 });
        }
        let moves = first..self.edges.len() as u32;
        let earned = match self.outcome()? {
            Some(payoffs) => Rc::new(payoffs.plus(&earned)?),
            None => earned,
        };
        self.unfinished.push(Unfinished { node, moves: moves.clone(), earned });
        Ok(Vertex::Inner(turn, moves))
    }

    fn leaf(&mut self, node: u32, earned: &Payoffs) -> Result<Vertex, BadInput> {
        let payoffs = self.outcome()?.unwrap_or_default().plus(earned)?;
        let sum = payoffs.sum();
        match &self.first_leaf {
            None => self.first_leaf = Some((node, sum)),
            Some((_, constant)) if *constant == sum => {}
            Some((first, constant)) => refuse!(
                "the payoffs sum to {sum} here but to {constant} at {}, so the game is not constant sum",
                self.mention(*first)
            ),
        }
        self.scores.add(&payoffs.score())?;
        Ok(Vertex::Leaf(0))
    }

    /// The payoffs of a node's outcome, unless it has none. They may be left out after their
    /// first mention.
    fn outcome(&mut self) -> Result<Option<Payoffs>, BadInput> {
        let number = self.tokens.number("the outcome's number")?;
        self.tokens.skip_label()?;
        let earlier = match self.outcomes.get(&number) {
            Some(&start) => Some(Payoffs::read(&mut self.tokens.again_from(start as usize))?),
            None => (number == 0).then(Payoffs::default),
        };
        if self.tokens.peek() != Some('{') {
            if earlier.is_none() {
                refuse!("outcome {number} has no payoffs; give them at its first mention");
            }
            return Ok(earlier.filter(|_| number != 0));
        }
        let mut brace = self.tokens;
        brace.next()?;
        let payoffs = Payoffs::read(&mut self.tokens)?;
        match earlier {
            None => drop(self.outcomes.insert(number, brace.start as u32)),
            Some(earlier) if earlier == payoffs => {}
            Some(_) if number == 0 => {
                refuse!("outcome 0 means no outcome, so it can't have payoffs")
            }
            Some(_) => refuse!("outcome {number} had other payoffs at its first mention"),
        }
        Ok(Some(payoffs))
    }
}
