//! A referee, with its own rules of tic-tac-toe, plays out the advice from every position.

use std::collections::HashMap;

use fastrand::Rng;
use zermelo_bidding::{Advice, Auctions, Mode};
use zermelo_core::{Family, GameVisitor, Parameters, Playable, Player};
use zermelo_games::TicTacToe;
use zermelo_network::DynRules;

use crate::{PLAYERS, Setting};

/// How far a purse is from the threshold.
const SLIGHTLY: f64 = 1e-6;

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

type Board = [u8; 9];

struct AsRules;

impl GameVisitor for AsRules {
    type Output = Box<dyn DynRules>;

    fn accept<G: Playable>(self, game: G) -> Box<dyn DynRules> {
        Box::new(game)
    }
}

fn advice_everywhere(auctions: &Auctions) -> HashMap<Board, Advice> {
    let (mut all, mut waiting) = (HashMap::new(), vec![auctions.start()]);
    let mut seen = std::collections::HashSet::new();
    while let Some(key) = waiting.pop() {
        let text = auctions.rules().position_text(&key).replace('/', "");
        all.insert(text.as_bytes()[..9].try_into().unwrap(), auctions.advise(&key));
        let next = auctions.rules().next_keys(&key);
        waiting.extend(
            next.chunks(key.len()).map(<[u64]>::to_vec).filter(|key| seen.insert(key.clone())),
        );
    }
    all
}

struct Referee {
    setting: Setting,
    advice: HashMap<Board, Advice>,
}

impl Referee {
    fn result(&self, board: Board) -> Option<Player> {
        let has_row = |player: &Player| {
            LINES.iter().any(|line| line.iter().all(|&cell| board[cell] == player.letter() as u8))
        };
        PLAYERS
            .into_iter()
            .find(has_row)
            .or((!board.contains(&b'.')).then_some(!self.setting.seeker))
    }

    /// The board after `chooser`, who won the auction, has filled a cell.
    fn play(&self, mut board: Board, chooser: Player, cell: usize) -> Board {
        assert_eq!(board[cell], b'.');
        let by_turn = PLAYERS[board.iter().filter(|&&cell| cell != b'.').count() % 2];
        board[cell] = if self.setting.mode == Mode::Own { chooser } else { by_turn }.letter() as u8;
        board
    }

    fn advised_cell(&self, board: Board, player: Player) -> usize {
        let choice = &self.advice[&board].choices.as_ref().unwrap()[player as usize];
        let square = choice.name.as_ref().unwrap().as_bytes();
        usize::from(3 * (b'3' - square[1]) + square[0] - b'a')
    }

    /// Whether `me` prevails by following the advice, with these accounts for himself and his
    /// opponent. The opponent wins ties. With `random` he bids and moves by chance. Without, he sees
    /// each bid, and tries both keeping his money and just matching it for his best move.
    fn prevails(
        &self,
        board: Board,
        me: Player,
        [mine, his]: [f64; 2],
        random: Option<&mut Rng>,
    ) -> bool {
        if let Some(winner) = self.result(board) {
            return winner == me;
        }
        let bid = mine * self.advice[&board].bids.map_or(0.0, |bids| bids[me as usize]);
        let passed_on = 1.0 - self.setting.tax();
        let win = |random| {
            let after = self.play(board, me, self.advised_cell(board, me));
            self.prevails(after, me, [mine - bid, his + passed_on * bid], random)
        };
        let lose = |reply: f64, cell, random| {
            self.prevails(
                self.play(board, !me, cell),
                me,
                [mine + passed_on * reply, his - reply],
                random,
            )
        };
        let Some(random) = random else {
            return win(None) && (bid > his || lose(bid, self.advised_cell(board, !me), None));
        };
        let empty: Vec<usize> = (0..9).filter(|&cell| board[cell] == b'.').collect();
        let (reply, cell) = (his * random.f64(), random.choice(empty).unwrap());
        if reply >= bid { lose(reply, cell, Some(random)) } else { win(Some(random)) }
    }
}

#[test]
fn the_advice_wins_tic_tac_toe_from_every_position_with_slightly_more_than_the_threshold() {
    let parameters = Parameters::read("", &TicTacToe::ABOUT).unwrap();
    let (rules, mut random) = (TicTacToe::build(&parameters, AsRules).unwrap(), Rng::with_seed(5));
    for setting in Setting::all() {
        let advice = setting.solve(&*rules, &rules.start_key(), true, advice_everywhere);
        assert_eq!(advice.len(), if setting.mode == Mode::Own { 18_753 } else { 5478 });
        let referee = Referee { setting, advice };
        let mut boards: Vec<_> = referee.advice.keys().copied().collect();
        boards.sort_unstable();
        for board in boards {
            let share = &referee.advice[&board].share;
            let purses =
                [(Player::First, share.high + SLIGHTLY), (Player::Second, share.low - SLIGHTLY)];
            for (me, first) in purses.into_iter().filter(|(_, first)| (0.0..=1.0).contains(first)) {
                let accounts = me.order(first, 1.0 - first).into();
                let context = || format!("{me} at {} {setting:?}", String::from_utf8_lossy(&board));
                assert!(referee.prevails(board, me, accounts, None), "{}", context());
                for _ in 0..4 {
                    assert!(
                        referee.prevails(board, me, accounts, Some(&mut random)),
                        "{}",
                        context()
                    );
                }
            }
        }
    }
}
