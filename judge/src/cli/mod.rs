//! Arguments, exit statuses and printing. No other layer prints.

mod add;
mod doctor;
mod generate;
mod global;
mod import;
mod init;
mod judging;
mod list;
mod new;
mod output;
mod progress;
mod reports;
mod run;
mod status;
mod stress;
mod test;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use global::Global;
use status::Status;

/// Grades programs against testcases, in parallel and in a sandbox that needs no root.
#[derive(Parser)]
#[command(name = "judge", version, after_help = status::HELP)]
struct Arguments {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Test(test::Arguments),
    Run(run::Arguments),
    Import(import::Arguments),
    Add(add::Arguments),
    Gen(generate::Arguments),
    Stress(stress::Arguments),
    Init(init::Arguments),
    New(new::Arguments),
    /// Show the project's problems
    List,
    /// Try the sandbox and every language on this machine
    Doctor,
}

pub fn main() -> ExitCode {
    let Arguments { global, command } = Arguments::parse();
    global.apply_color();
    let result = match command {
        Command::Test(arguments) => test::run(&global, &arguments),
        Command::Run(arguments) => run::run(&global, &arguments),
        Command::Import(arguments) => import::run(&global, &arguments),
        Command::Add(arguments) => add::run(&global, &arguments),
        Command::Gen(arguments) => generate::run(&global, &arguments),
        Command::Stress(arguments) => stress::run(&global, &arguments),
        Command::Init(arguments) => init::run(&global, &arguments),
        Command::New(arguments) => new::run(&global, &arguments),
        Command::List => list::run(&global),
        Command::Doctor => doctor::run(&global),
    };
    ExitCode::from(
        result
            .unwrap_or_else(|error| Status::after_showing(&error))
            .code(),
    )
}
