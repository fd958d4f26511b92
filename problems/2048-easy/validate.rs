//! The board is not empty. The format in problem.toml has checked all else.

use std::process::ExitCode;

fn main() -> ExitCode {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    if input.split_whitespace().skip(1).all(|tile| tile == "0") {
        eprintln!("line 2, column 1: the board holds no tile");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
