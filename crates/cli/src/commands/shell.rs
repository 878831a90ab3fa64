//! Completions for a shell, and the manual page, both made from the command's own help.

use std::io::{self, Write};

use clap::{Arg, Subcommand};
use clap_complete::Shell;
use clap_mangen::Man;
use serde_json::json;

use crate::help::built;
use crate::{Failure, Run};

const DESCRIPTION: &str = "Zermelo says who wins a two-player game and how, finds the truth of \
every position, values moves and sums of games, tells what to bid for a move, and plays.

A GAME is NAME[:SIZE][,KEY=VALUE...], such as connect4 or mnk:4x3,k=3, or the path of a file. \
\"zermelo games\" lists the names, with their options and notation.";

/// The last sections of the page, in roff.
const APPENDIX: &str = r".SH EXIT STATUS
.TP
0
The question was answered.
.TP
1
Something other than the input was at fault, such as a job that can't fit or a damaged file.
.TP
2
The input was bad.
.SH ENVIRONMENT
.TP
.B ZERMELO_SIMD
Set to \fBoff\fR, it rules out vector instructions.
";

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print a script that makes a shell complete commands and options
    #[command(after_help = "Try: source <(zermelo completions bash)")]
    Completions {
        /// The shell
        #[arg(value_enum, ignore_case = true)]
        shell: Shell,
    },
    /// Print the manual page, in roff
    #[command(after_help = "Try: zermelo man | man -l -")]
    Man,
}

impl Command {
    /// `cli` describes the whole command line.
    pub fn run(&self, run: &Run, cli: clap::Command) -> Result<(), Failure> {
        let mut bytes = Vec::new();
        match self {
            Command::Completions { shell } => {
                clap_complete::generate(*shell, &mut built(cli), "zermelo", &mut bytes);
            }
            Command::Man => write_manual(cli, &mut bytes)?,
        }
        let text = String::from_utf8_lossy(&bytes);
        run.report(&json!({ "text": text }), || text.trim_end().to_owned())
    }
}

/// One page for all the commands, where `clap_mangen` would make one for each.
fn write_manual(cli: clap::Command, out: &mut Vec<u8>) -> io::Result<()> {
    let cli = built(cli.disable_help_subcommand(true).long_about(DESCRIPTION));
    let page = Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    writeln!(out, ".SH COMMANDS")?;
    for command in cli.get_subcommands().filter(|command| !command.is_hide_set()) {
        let name = format!("zermelo {}", command.get_name());
        // The options for every command are told once, above.
        let is_shared = |arg: &Arg| arg.is_global_set() || arg.get_id() == "help";
        let own =
            command.clone().mut_args(|arg| if is_shared(&arg) { arg.hide(true) } else { arg });
        let (page, mut part) = (Man::new(own), Vec::new());
        page.render_synopsis_section(&mut part)?;
        page.render_description_section(&mut part)?;
        page.render_options_section(&mut part)?;
        writeln!(out, ".SS {}", name.replace('-', r"\-"))?;
        for line in String::from_utf8_lossy(&part).lines() {
            writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    out.write_all(APPENDIX.as_bytes())
}
