//! Wrong: finds the shortest route, and so answers "within T steps" instead of "in exactly T".

fn reaches_door(mut maze: Vec<Vec<char>>, steps: usize) -> bool {
    for _ in 0..steps {
        let before = maze.clone();
        let reached = |r: usize, c: usize| before.get(r).and_then(|row| row.get(c)) == Some(&'S');
        for (r, row) in maze.iter_mut().enumerate() {
            for (c, cell) in row.iter_mut().enumerate() {
                let sides = [
                    (r + 1, c),
                    (r, c + 1),
                    (r.wrapping_sub(1), c),
                    (r, c.wrapping_sub(1)),
                ];
                if *cell != 'X' && sides.iter().any(|&(r, c)| reached(r, c)) {
                    *cell = 'S';
                }
            }
        }
    }
    !maze.concat().contains(&'D')
}

fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    while let Some(line) = lines.next().filter(|line| line != "0 0 0") {
        let sizes: Vec<usize> = line.split(' ').flat_map(str::parse).collect();
        let (rows, steps) = (sizes[0], sizes[2]);
        let maze = lines.by_ref().take(rows).map(|row| row.chars().collect());
        match reaches_door(maze.collect(), steps) {
            true => println!("YES"),
            false => println!("NO"),
        }
    }
}
