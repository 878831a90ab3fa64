//! The searches, compiled for k in a row and Connect Four.

zermelo_dyngame::families![zermelo_games::TicTacToe, zermelo_games::Mnk, zermelo_games::Connect4,];
