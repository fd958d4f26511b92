//! Each maze has one start and one door. The format in problem.toml has checked all else.

use std::process::ExitCode;

fn main() -> ExitCode {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut lines = input.lines().zip(1..);
    while let Some((header, line)) = lines.next().filter(|(header, _)| *header != "0 0 0") {
        let rows = header.split(' ').next().unwrap().parse().unwrap();
        let maze: String = lines.by_ref().take(rows).map(|(row, _)| row).collect();
        for mark in ['S', 'D'] {
            let count = maze.matches(mark).count();
            if count != 1 {
                eprintln!("line {line}, column 1: this maze has {count} `{mark}`, and needs one");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
