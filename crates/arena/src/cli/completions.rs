//! `oteai completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output};
use crate::Result;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai completions bash > ~/.local/share/bash-completion/completions/oteai
  oteai completions zsh > ~/.zfunc/_oteai
  oteai completions fish > ~/.config/fish/completions/oteai.fish")]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<()> {
    // Written straight to a closed pipe, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "oteai", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}
