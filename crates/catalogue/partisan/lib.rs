//! The searches, compiled for the games that the last move wins.

zermelo_dyngame::families![
    zermelo_games::Domineering,
    zermelo_games::Amazons,
    zermelo_games::Clobber,
    zermelo_games::Toads,
    zermelo_games::Nim,
];
