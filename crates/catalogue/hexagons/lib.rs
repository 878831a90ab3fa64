//! The searches, compiled for the connection games.

zermelo_dyngame::families![zermelo_games::Hex, zermelo_games::Havannah,];
