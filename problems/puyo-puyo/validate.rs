//! The well is settled. The format in problem.toml has checked all else.

use std::process::ExitCode;

fn main() -> ExitCode {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&[u8]> = input.lines().map(str::as_bytes).collect();
    for (pair, line) in rows.windows(2).zip(1..) {
        if let Some(at) = (0..6).find(|&at| pair[0][at] != b'.' && pair[1][at] == b'.') {
            eprintln!(
                "line {line}, column {}: this piece rests on nothing",
                at + 1
            );
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
