//! Tempter of the Bone: a depth-first search over sets of cells, one bit a cell.
//!
//! Before each step the unused floor is cut down to the cells that a route could still cross:
//! those connected to the walker and not in a dead end. Steps alternate between the colours of a
//! chessboard, so enough cells of each colour must remain. Many routes leave the same cells
//! behind, so a position that has failed once is not searched again.

use std::collections::HashSet;
use std::io;

/// Bit `8 * row + column`. Rows are wider than any maze, so a shift never wraps onto floor.
type Cells = u64;

const BLACK: Cells = 0xAA55_AA55_AA55_AA55;

fn shifts(cells: Cells) -> [Cells; 4] {
    [cells << 1, cells >> 1, cells << 8, cells >> 8]
}

fn neighbours(cells: Cells) -> Cells {
    shifts(cells).into_iter().fold(0, |all, side| all | side)
}

fn same_colour_as(cell: Cells) -> Cells {
    if cell & BLACK != 0 {
        BLACK
    } else {
        !BLACK
    }
}

/// Applies `change` until it makes no difference.
fn settle(mut cells: Cells, change: impl Fn(Cells) -> Cells) -> Cells {
    loop {
        let changed = change(cells);
        if changed == cells {
            return cells;
        }
        cells = changed;
    }
}

struct Search {
    door: Cells,
    failed: HashSet<(Cells, Cells, u32)>,
}

impl Search {
    /// The part of `floor` that a route from `walker` to the door might cross.
    fn usable(&self, walker: Cells, floor: Cells) -> Cells {
        let reached_from = |end| settle(0, |seen| neighbours(seen | end) & floor);
        settle(reached_from(walker) & reached_from(self.door), |cells| {
            // A crossed cell needs two open sides: a way in and a way out.
            let [a, b, c, d] = shifts(cells | walker | self.door);
            cells & ((a & b) | (c & d) | ((a | b) & (c | d)))
        })
    }

    fn escapes(&mut self, walker: Cells, floor: Cells, steps: u32) -> bool {
        if steps == 1 {
            return neighbours(walker) & self.door != 0;
        }
        let own = same_colour_as(walker);
        let last = if steps & 1 == 0 { own } else { !own };
        let floor = self.usable(walker, floor);
        let hopeless = self.door & last == 0
            || (floor & !own).count_ones() < steps / 2
            || (floor & own).count_ones() < (steps - 1) / 2;
        // Success ends the whole search, so a position that is met twice has failed.
        if hopeless || !self.failed.insert((walker, floor, steps)) {
            return false;
        }
        shifts(walker)
            .into_iter()
            .any(|next| next & floor != 0 && self.escapes(next, floor & !next, steps - 1))
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    loop {
        let [rows, _, steps] = [(); 3].map(|()| words.next().unwrap().parse::<u32>().unwrap());
        if rows == 0 {
            break;
        }
        let (mut start, mut door, mut floor) = (0, 0, 0);
        for row in 0..rows {
            for (column, symbol) in (0..).zip(words.next().unwrap().chars()) {
                let cell = 1 << (8 * row + column);
                match symbol {
                    'S' => start = cell,
                    'D' => door = cell,
                    '.' => floor |= cell,
                    _ => {}
                }
            }
        }
        let mut search = Search {
            door,
            failed: HashSet::new(),
        };
        let escapes = search.escapes(start, floor, steps);
        println!("{}", if escapes { "YES" } else { "NO" });
    }
}
