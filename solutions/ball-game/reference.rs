//! Ball Game: dynamic programming over the heap size and the parities of the two holdings.
//!
//! A position is scored for the player to move. After a draw the players change places, so the
//! parities swap and the score changes sign. Nothing depends on the starting heap, so one table,
//! filled from small heaps to large, answers all five games.

use std::io;

/// Indexed by the mover's parity, then the opponent's: 1 is a win, 0 a tie and -1 a loss.
type Scores = [[i8; 2]; 2];

const WHEN_NO_DRAW_IS_LEFT: Scores = [[0, -1], [1, 0]];

fn score_heaps(draws: &[usize], largest: usize) -> Vec<Scores> {
    let mut table = vec![WHEN_NO_DRAW_IS_LEFT; largest + 1];
    for heap in 1..=largest {
        for (mine, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let best = draws
                .iter()
                .filter(|&&draw| draw <= heap)
                .map(|&draw| -table[heap - draw][theirs][(mine + draw) % 2])
                .max();
            if let Some(score) = best {
                table[heap][mine][theirs] = score;
            }
        }
    }
    table
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    let (draws, heaps) = numbers.split_at(3);

    let table = score_heaps(draws, *heaps.iter().max().unwrap());
    let symbol = |&heap: &usize| match table[heap][0][0] {
        1 => "+",
        0 => "0",
        _ => "-",
    };
    println!("{}", heaps.iter().map(symbol).collect::<Vec<_>>().join(" "));
}
