//! The whole command line, for its help. To start quickly, a run builds only its own subcommand.

use std::ffi::OsString;

use clap::Command;

/// Builds every subcommand. Each keeps its own description, which a late build replaces with the
/// documentation of some type of its options.
pub fn built(brief: Command) -> Command {
    let mut whole = brief.clone();
    whole.build();
    whole.mut_subcommands(|command| match brief.find_subcommand(command.get_name()) {
        Some(own) => command
            .about(own.get_about().cloned().unwrap_or_default())
            .long_about(clap::builder::Resettable::from(own.get_long_about().cloned())),
        None => command,
    })
}

/// The help that `args` ask for, if they name a subcommand.
pub fn for_subcommand(brief: Command, args: &[OsString]) -> Option<clap::Error> {
    let is_named = |command: &Command| args.iter().skip(1).any(|arg| arg == command.get_name());
    brief.get_subcommands().find(|command| is_named(command))?;
    let trim = |command| if is_named(&command) { command } else { command.defer(|bare| bare) };
    built(brief.mut_subcommands(trim)).try_get_matches_from(args).err()
}
