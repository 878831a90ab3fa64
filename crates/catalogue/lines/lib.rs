//! The searches, compiled for k in a row, Connect Four and Othello.

zermelo_dyngame::families![
    zermelo_games::TicTacToe,
    zermelo_games::Mnk,
    zermelo_games::Connect4,
    zermelo_games::Othello,
];
