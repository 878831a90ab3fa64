//! The pass against its definition: Dresher's procedure, by linear programming on the normal form.

mod simplex;

use dashu_ratio::RBig;
use fastrand::Rng;
use simplex::Polytope;
use zermelo_core::{Context, Player};
use zermelo_equilibrium::{Options, Share, Strategy, advise};
use zermelo_network::{DynRules, Job};
use zermelo_rules::Graph;

/// Scores lie within this of 0.
const RANGE: i64 = 6;

enum Node {
    Leaf(i64),
    Inner(Player, Vec<usize>),
}

/// Nodes in the order of an `.efg` file.
struct Tree(Vec<Node>);

/// A pure strategy, as the nodes that its moves lead to. It has no move where it never arrives.
type Plan = Vec<usize>;

impl Tree {
    fn grow(&mut self, random: &mut Rng, depth: u32, scores: &[i64]) -> usize {
        let node = self.0.len();
        self.0.push(Node::Leaf(*random.choice(scores).unwrap()));
        if depth < 2 || depth < 5 && random.u32(0..5) >= depth {
            let turn = if random.bool() { Player::First } else { Player::Second };
            let width = *random.choice(&[1, 2, 2, 2, 3, 3]).unwrap();
            let daughters = (0..width).map(|_| self.grow(random, depth + 1, scores)).collect();
            self.0[node] = Node::Inner(turn, daughters);
        }
        node
    }

    fn graph(&self) -> Graph {
        let line = |(number, node): (usize, &Node)| match node {
            Node::Leaf(score) => format!("t \"\" {} \"\" {{ {score} {} }}\n", number + 1, -score),
            Node::Inner(turn, daughters) => {
                let (player, labels) = (turn.order(1, 2).0, "\"\" ".repeat(daughters.len()));
                format!("p \"\" {player} {} \"\" {{ {labels}}} 0\n", number + 1)
            }
        };
        let nodes: String = self.0.iter().enumerate().map(line).collect();
        Graph::read_efg(&format!("EFG 2 R \"\" {{ \"\" \"\" }}\n{nodes}")).unwrap()
    }

    fn count_plans(&self, node: usize, player: Player) -> f64 {
        let Node::Inner(turn, daughters) = &self.0[node] else { return 1.0 };
        let counts = daughters.iter().map(|&to| self.count_plans(to, player));
        if *turn == player { counts.sum() } else { counts.product() }
    }

    fn plans(&self, node: usize, player: Player) -> Vec<Plan> {
        let joined = |heads: Vec<Plan>, &to: &usize| -> Vec<Plan> {
            let tails = self.plans(to, player);
            heads
                .iter()
                .flat_map(|head| tails.iter().map(move |tail| [&head[..], tail].concat()))
                .collect()
        };
        match &self.0[node] {
            Node::Leaf(_) => vec![Vec::new()],
            Node::Inner(turn, daughters) if *turn == player => {
                daughters.iter().flat_map(|to| joined(vec![vec![*to]], to)).collect()
            }
            Node::Inner(_, daughters) => daughters.iter().fold(vec![Vec::new()], joined),
        }
    }

    /// The first player's score.
    fn play(&self, mut node: usize, plans: [&Plan; 2]) -> i64 {
        loop {
            match &self.0[node] {
                Node::Leaf(score) => return *score,
                Node::Inner(_, daughters) => {
                    node = *daughters
                        .iter()
                        .find(|to| plans.iter().any(|plan| plan.contains(to)))
                        .unwrap();
                }
            }
        }
    }
}

/// What Dresher's procedure leaves of a matrix game whose payoffs are positive.
struct Survivors {
    /// What all the surviving mixes of the rows earn against each column.
    earnings: Vec<RBig>,
    /// Those mixes, as its first coordinates.
    mixes: Polytope,
}

/// Raises the worst earnings, sets aside the columns that hold them down, and repeats.
fn dresher(matrix: &[Vec<RBig>]) -> Survivors {
    let (rows, columns) = (matrix.len(), matrix[0].len());
    let mut earnings: Vec<Option<RBig>> = vec![None; columns];
    loop {
        // The variables are the rows' probabilities, the floor, and each column's surplus over it.
        let (floor, width) = (rows, rows + 1 + columns);
        let mut total = vec![RBig::ONE; rows];
        total.resize(width, RBig::ZERO);
        total.push(RBig::ONE);
        let equation = |column: usize| {
            let mut equation: Vec<RBig> = matrix.iter().map(|row| row[column].clone()).collect();
            equation.resize(width, RBig::ZERO);
            if earnings[column].is_none() {
                (equation[floor], equation[floor + 1 + column]) = (RBig::NEG_ONE, RBig::NEG_ONE);
            }
            equation.push(earnings[column].clone().unwrap_or_default());
            equation
        };
        let mut mixes = Polytope::new((0..columns).map(equation).chain([total]).collect());
        if let Some(earnings) = earnings.iter().cloned().collect() {
            return Survivors { earnings, mixes };
        }
        let best = mixes.maximise(&[vec![RBig::ZERO; rows], vec![RBig::ONE]].concat());
        for (earned, &tight) in earnings.iter_mut().zip(&best.always_zero[floor + 1..]) {
            if tight {
                earned.get_or_insert(best.value.clone());
            }
        }
    }
}

/// For each node, the probability of the move into it. Where any mix will do, one is drawn.
fn behaviour(tree: &Tree, strategy: &Strategy, random: &mut Rng) -> Vec<RBig> {
    let mut probabilities = vec![RBig::ZERO; tree.0.len()];
    for position in 0..strategy.positions() {
        let Node::Inner(_, daughters) = &tree.0[strategy.key(position)[0] as usize] else {
            continue;
        };
        let shares = strategy.shares(position);
        let drawn: Vec<u32> = shares
            .iter()
            .map(|share| if *share == Share::Any { random.u32(1..9) } else { 0 })
            .collect();
        for ((&to, share), &part) in daughters.iter().zip(shares).zip(&drawn) {
            probabilities[to] = match share {
                Share::Exactly(probability) => probability,
                Share::Any => RBig::from(part) / RBig::from(drawn.iter().sum::<u32>()),
                _ => RBig::ZERO,
            };
        }
    }
    probabilities
}

/// Checks a player's strategy in the game that starts at `root`.
fn check(tree: &Tree, root: usize, player: Player, behaviour: &[RBig], shares: &[Share]) {
    let (own, others) = (tree.plans(root, player), tree.plans(root, !player));
    let payoff = |plan, other| RBig::from(player.view(tree.play(root, [plan, other])) + RANGE + 1);
    let matrix: Vec<Vec<RBig>> =
        own.iter().map(|plan| others.iter().map(|other| payoff(plan, other)).collect()).collect();
    let Survivors { earnings, mut mixes } = dresher(&matrix);

    let chance = |plan: &Plan| plan.iter().fold(RBig::ONE, |chance, &to| chance * &behaviour[to]);
    for (column, expected) in earnings.iter().enumerate() {
        let parts = own.iter().zip(&matrix).map(|(plan, row)| chance(plan) * &row[column]);
        assert_eq!(parts.fold(RBig::ZERO, |sum, part| sum + part), *expected);
    }

    // No other probability survives, except that a `*` may be anything.
    let Node::Inner(turn, daughters) = &tree.0[root] else { return };
    for (to, share) in daughters.iter().zip(shares).filter(|_| *turn == player) {
        let mut extreme = |sign: i32| {
            let objective: Vec<RBig> =
                own.iter().map(|plan| (sign * i32::from(plan.contains(to))).into()).collect();
            mixes.maximise(&objective).value * RBig::from(sign)
        };
        let expected = match share {
            Share::Exactly(probability) => (probability.clone(), probability.clone()),
            Share::Any => (RBig::ZERO, RBig::ONE),
            _ => (RBig::ZERO, RBig::ZERO),
        };
        assert_eq!((extreme(-1), extreme(1)), expected);
    }
}

fn is_mixed(shares: &[Share]) -> bool {
    shares.iter().any(|share| matches!(share, Share::Exactly(p) if !p.is_int()))
}

#[test]
fn the_pass_gives_dreshers_strategies_at_every_node_of_random_trees() {
    let (mut random, context) = (Rng::with_seed(7), Context::new(1, 1 << 26));
    let mut trees = 0;
    while trees < 200 {
        // Few scores make many ties, and only ties are mixed.
        let mut scores: Vec<i64> =
            (0..random.u32(3..6)).map(|_| random.i64(-RANGE..=RANGE)).collect();
        scores.extend([scores[0]; 3]);
        let mut tree = Tree(Vec::new());
        tree.grow(&mut random, 0, &scores);
        let sizes = [Player::First, Player::Second].map(|player| tree.count_plans(0, player));
        if sizes.iter().any(|&plans| !(3.0..=24.0).contains(&plans)) {
            continue;
        }
        let rules = tree.graph();
        let start = &rules.start_key();
        let job = Job { rules: &rules, start, symmetric: true, context: &context };
        let strategy = Strategy::new(&job, Options::default()).unwrap();
        // Most trees mix nowhere, so three in four are chosen among those that do.
        let mixes = |position| is_mixed(&strategy.shares(position));
        if trees % 4 != 0 && !(0..strategy.positions()).any(mixes) {
            continue;
        }
        trees += 1;
        let behaviour = behaviour(&tree, &strategy, &mut random);
        for position in 0..strategy.positions() {
            let (start, shares) = (strategy.key(position), strategy.shares(position));
            for player in [Player::First, Player::Second] {
                check(&tree, start[0] as usize, player, &behaviour, &shares);
            }
            let advice = advise(&Job { start, ..job }, Options::default()).unwrap();
            assert!(advice.moves.iter().map(|mv| &mv.share).eq(&shares));
        }
    }
}
