//! The searches, compiled for the games of moving, sowing and capture.

zermelo_dyngame::families![
    zermelo_games::Teeko,
    zermelo_games::Morris,
    zermelo_games::Checkers,
    zermelo_games::Chess,
    zermelo_games::MiniMancala,
    zermelo_games::Kalah,
    zermelo_games::GlassBead,
    zermelo_games::Go,
];
