//! Makes the weights of Othello's evaluation. docs/project/performance.md has the commands.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [side, games, file] = &arguments[..] else {
        return Err("give the side (6 or 8), the number of games, and the file to write".into());
    };
    let side =
        side.parse().ok().filter(|side| [6, 8].contains(side)).ok_or("the side is 6 or 8")?;
    let tell = |error| eprintln!("a round ends with a mean error of {error:.2} discs");
    Ok(std::fs::write(file, zermelo_games::othello_training::train(side, games.parse()?, tell))?)
}
