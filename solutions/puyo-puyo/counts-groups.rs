//! Wrong: counts the groups that vanish, although several can vanish in one round.

type Well = Vec<Vec<u8>>;

/// Empties the group at (r, c) and returns its size.
fn erase(well: &mut Well, r: usize, c: usize, colour: u8) -> usize {
    if r >= 12 || c >= 6 || well[r][c] != colour {
        return 0;
    }
    well[r][c] = b'.';
    let vertical = erase(well, r + 1, c, colour) + erase(well, r.wrapping_sub(1), c, colour);
    let horizontal = erase(well, r, c + 1, colour) + erase(well, r, c.wrapping_sub(1), colour);
    1 + vertical + horizontal
}

fn main() {
    let lines = std::io::stdin().lines();
    let mut well: Well = lines.map(|line| line.unwrap().into_bytes()).collect();
    let mut count = 0;
    loop {
        let count_before = count;
        for (r, c) in (0..72).map(|i| (i / 6, i % 6)) {
            let mut trial = well.clone();
            if well[r][c] != b'.' && erase(&mut trial, r, c, well[r][c]) >= 4 {
                well = trial;
                count += 1;
            }
        }
        if count == count_before {
            break;
        }
        for c in 0..6 {
            let mut column: Vec<u8> = well.iter().map(|row| row[c]).collect();
            column.sort_by_key(|&cell| cell != b'.');
            well.iter_mut()
                .zip(column)
                .for_each(|(row, cell)| row[c] = cell);
        }
    }
    println!("{count}");
}
