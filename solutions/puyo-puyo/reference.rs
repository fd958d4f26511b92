//! Puyo Puyo: play the rounds, finding the groups by flood fill.
//!
//! Each column is a list of its pieces from the floor up. Taking the vanished pieces out of the
//! lists is then all the gravity that is needed, however far the others fall.

use std::io;

const WIDTH: usize = 6;
const HEIGHT: usize = 12;
const VANISHING_SIZE: usize = 4;

type Well = [Vec<char>; WIDTH];

/// The cells, as (column, level), of the group that holds `start`.
fn group(well: &Well, start: (usize, usize)) -> Vec<(usize, usize)> {
    let colour = |(x, y): (usize, usize)| well.get(x)?.get(y);
    let mut members = vec![start];
    let mut explored = 0;
    while let Some(&(x, y)) = members.get(explored) {
        explored += 1;
        // A step below zero wraps to an index that no column has.
        for side in [
            (x + 1, y),
            (x, y + 1),
            (x.wrapping_sub(1), y),
            (x, y.wrapping_sub(1)),
        ] {
            if colour(side) == colour(start) && !members.contains(&side) {
                members.push(side);
            }
        }
    }
    members
}

fn after_round(well: &Well) -> Well {
    std::array::from_fn(|x| {
        (0..well[x].len())
            .filter(|&y| group(well, (x, y)).len() < VANISHING_SIZE)
            .map(|y| well[x][y])
            .collect()
    })
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut well = Well::default();
    for row in input.split_whitespace().take(HEIGHT) {
        for (column, cell) in well.iter_mut().zip(row.chars()) {
            if cell != '.' {
                column.insert(0, cell);
            }
        }
    }

    let mut rounds = 0;
    loop {
        let next = after_round(&well);
        if next == well {
            break;
        }
        well = next;
        rounds += 1;
    }
    println!("{rounds}");
}
