//! Crashes: looks at the cell above a piece without checking that there is one, which goes
//! unnoticed until a column is full.

fn main() {
    // Indexed by column, then by level above the floor.
    let mut well = [[None; 12]; 6];
    for (row, line) in std::io::stdin().lines().enumerate() {
        for (x, cell) in line.unwrap().chars().enumerate() {
            well[x][11 - row] = (cell != '.').then_some(cell);
        }
    }
    let mut rounds = 0;
    loop {
        let mut next = [[None; 12]; 6];
        for (x, column) in well.iter().enumerate() {
            let mut height = 0;
            for (y, &colour) in column.iter().enumerate().filter(|(_, c)| c.is_some()) {
                let (mut seen, mut stack) = (Vec::new(), vec![(x, y)]);
                while let Some((x, y)) = stack.pop() {
                    if well[x][y] == colour && !seen.contains(&(x, y)) {
                        seen.push((x, y));
                        stack.extend([(x.max(1) - 1, y), (x.min(4) + 1, y)]);
                        stack.extend([(x, y.max(1) - 1), (x, y + 1)]);
                    }
                }
                if seen.len() < 4 {
                    next[x][height] = colour;
                    height += 1;
                }
            }
        }
        if std::mem::replace(&mut well, next) == next {
            break;
        }
        rounds += 1;
    }
    println!("{rounds}");
}
