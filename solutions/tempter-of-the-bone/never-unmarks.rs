//! Wrong: a cell stays marked after the search backs out of it, so later routes cannot use it.

const WIDTH: usize = 8;

fn walk(maze: &mut [u8], at: usize, steps: usize) -> bool {
    match maze[at] {
        b'D' => steps == 0,
        b'S' | b'.' if steps > 0 => {
            maze[at] = b'X';
            let sides = [at + 1, at + WIDTH, at - 1, at - WIDTH];
            sides.iter().any(|&side| walk(maze, side, steps - 1))
        }
        _ => false,
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let mut rest = &words[..];
    while rest[0] != "0" {
        let rows: usize = rest[0].parse().unwrap();
        let mut maze = [b'X'; WIDTH * WIDTH];
        for (r, row) in rest[3..3 + rows].iter().enumerate() {
            maze[(r + 1) * WIDTH + 1..][..row.len()].copy_from_slice(row.as_bytes());
        }
        let start = maze.iter().position(|&cell| cell == b'S').unwrap();
        let found = walk(&mut maze, start, rest[2].parse().unwrap());
        println!("{}", if found { "YES" } else { "NO" });
        rest = &rest[3 + rows..];
    }
}
