//! The pieces start on different squares. The format in problem.toml has checked all else.

use std::process::ExitCode;

fn main() -> ExitCode {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let side: usize = input.split(' ').next().unwrap().parse().unwrap();
    let mut taken = std::collections::HashMap::new();
    for (piece, line) in input.lines().zip(1..).skip(1 + side) {
        let (square, _direction) = piece.rsplit_once(' ').unwrap();
        if let Some(other) = taken.insert(square, line) {
            eprintln!("line {line}, column 1: the piece of line {other} starts on this square too");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
