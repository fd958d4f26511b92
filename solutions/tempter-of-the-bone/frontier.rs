//! Correct, with no search: dynamic programming over the cells in reading order.
//!
//! The cells already decided hold fragments of the route. All that matters for the rest is where
//! those fragments cross into undecided cells, which crossings belong together, and how many
//! cells they use. The work depends on the maze's width and hardly on its walls.

use std::collections::HashMap;

/// A label for the fragment that comes down each column, then for the one that comes from the
/// left. The two ends of a fragment have the same label.
type Frontier = [u8; 7];

const SIDE: usize = 6;
const NONE: u8 = 0;
/// The fragments of the start and the door count as one, so that a route is a closed loop.
const ANCHORED: u8 = 1;
const FRESH: u8 = 7;

/// Numbers the fragments in order of appearance, so that equal frontiers look equal.
fn renumber(frontier: Frontier) -> Frontier {
    let mut names = [NONE, ANCHORED, 0, 0, 0, 0, 0, 0];
    let mut last = ANCHORED;
    frontier.map(|label| {
        if label != NONE && names[label as usize] == NONE {
            last += 1;
            names[label as usize] = last;
        }
        names[label as usize]
    })
}

/// Bit `n` is set if some route has `n` cells, counting both of its ends.
fn route_sizes(maze: &[&[u8]]) -> u64 {
    let open = |r: usize, c: usize| r < maze.len() && maze[r].get(c).is_some_and(|&s| s != b'X');
    let mut finished = 0;
    let mut states = HashMap::from([([NONE; 7], 1u64)]);
    for (r, row) in maze.iter().enumerate() {
        for c in (0..row.len()).filter(|&c| open(r, c)) {
            let mut next = HashMap::with_capacity(2 * states.len());
            let mut add = |mut frontier: Frontier, down: u8, right: u8, sizes: u64| {
                if (down == NONE || open(r + 1, c)) && (right == NONE || open(r, c + 1)) {
                    (frontier[c], frontier[SIDE]) = (down, right);
                    *next.entry(renumber(frontier)).or_insert(0) |= sizes;
                }
            };
            let anchor = if row[c] == b'.' { NONE } else { ANCHORED };
            for (mut rest, sizes) in states {
                let mut arriving = [rest[c], rest[SIDE], anchor];
                arriving.sort_unstable();
                (rest[c], rest[SIDE]) = (NONE, NONE);
                match arriving {
                    [NONE, NONE, NONE] => {
                        add(rest, NONE, NONE, sizes);
                        add(rest, FRESH, FRESH, sizes << 1);
                    }
                    [NONE, NONE, label] => {
                        add(rest, label, NONE, sizes << 1);
                        add(rest, NONE, label, sizes << 1);
                    }
                    [NONE, ANCHORED, ANCHORED] if rest == [NONE; 7] => finished |= sizes << 1,
                    [NONE, low, high] if low != high => {
                        let joined = rest.map(|label| if label == high { low } else { label });
                        add(joined, NONE, NONE, sizes << 1);
                    }
                    // A fork, or a loop that leaves other fragments over.
                    _ => {}
                }
            }
            states = next;
        }
    }
    finished
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut lines = text.lines();
    while let Some(header) = lines.next().filter(|&line| line != "0 0 0") {
        let header: Vec<usize> = header.split(' ').map(|n| n.parse().unwrap()).collect();
        let maze: Vec<_> = lines.by_ref().take(header[0]).map(str::as_bytes).collect();
        let exists = (route_sizes(&maze) >> (header[2] + 1)) & 1 == 1;
        println!("{}", if exists { "YES" } else { "NO" });
    }
}
