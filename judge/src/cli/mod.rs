//! Arguments, exit statuses and printing. No other layer prints.

mod add;
mod audit;
mod baseline;
mod clean;
mod describe;
mod doctor;
mod generate;
mod github;
mod global;
mod grade;
mod handout;
mod import;
mod init;
mod judging;
mod list;
mod merge;
mod new;
mod output;
mod progress;
mod publishing;
mod reports;
mod run;
mod slurm;
mod status;
mod stress;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use global::Global;
use status::Status;

/// Grades programs against testcases, in parallel and in a sandbox that needs no root.
#[derive(Parser)]
#[command(name = "judge", version, after_help = format!("Exit status: {}", status::MEANINGS))]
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
    Grade(grade::Arguments),
    Merge(merge::Arguments),
    Handout(handout::Arguments),
    Import(import::Arguments),
    Add(add::Arguments),
    Gen(generate::Arguments),
    Stress(stress::Arguments),
    Audit(audit::Arguments),
    Init(init::Arguments),
    New(new::Arguments),
    /// Show the project's problems
    List,
    /// Try the sandbox and every language on this machine
    Doctor,
    /// Remove every cached build
    Clean,
    /// Print a script that completes judge's commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Print the JSON Schema of a file format
    Schema {
        format: describe::Format,
    },
}

pub fn main() -> ExitCode {
    let Arguments { global, command } = Arguments::parse();
    global.apply_color();
    let result = match command {
        Command::Test(arguments) => test::run(&global, &arguments),
        Command::Run(arguments) => run::run(&global, &arguments),
        Command::Grade(arguments) => grade::run(&global, &arguments),
        Command::Merge(arguments) => merge::run(&global, &arguments),
        Command::Handout(arguments) => handout::run(&global, &arguments),
        Command::Import(arguments) => import::run(&global, &arguments),
        Command::Add(arguments) => add::run(&global, &arguments),
        Command::Gen(arguments) => generate::run(&global, &arguments),
        Command::Stress(arguments) => stress::run(&global, &arguments),
        Command::Audit(arguments) => audit::run(&global, &arguments),
        Command::Init(arguments) => init::run(&global, &arguments),
        Command::New(arguments) => new::run(&global, &arguments),
        Command::List => list::run(&global),
        Command::Doctor => doctor::run(&global),
        Command::Clean => clean::run(&global),
        Command::Completions { shell } => describe::completions(Arguments::command(), shell),
        Command::Man => describe::man(Arguments::command()),
        Command::Schema { format } => Ok(describe::schema(format)),
    };
    ExitCode::from(
        result
            .unwrap_or_else(|error| Status::after_showing(&error, &global))
            .code(),
    )
}
