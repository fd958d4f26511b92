//! Wrong: notes a tile's value only when it fuses, so a highest tile that never fuses is missed.

fn push(line: &mut Vec<u32>, best: &mut u32) {
    let length = line.len();
    line.retain(|&tile| tile != 0);
    let mut i = 0;
    while i + 1 < line.len() {
        if line[i] == line[i + 1] {
            line[i] += line.remove(i + 1);
            *best = line[i].max(*best);
        }
        i += 1;
    }
    line.resize(length, 0);
}

fn explore(rows: &[Vec<u32>], moves: u32, best: &mut u32) {
    if moves == 0 {
        return;
    }
    let columns: Vec<Vec<u32>> = (0..rows.len())
        .map(|c| rows.iter().map(|row| row[c]).collect())
        .collect();
    for lines in [rows, &columns] {
        for backwards in [false, true] {
            let mut next = lines.to_vec();
            for line in &mut next {
                if backwards {
                    line.reverse();
                }
                push(line, best);
            }
            explore(&next, moves - 1, best);
        }
    }
}

fn main() {
    let rows: Vec<Vec<u32>> = std::io::stdin()
        .lines()
        .skip(1)
        .map(|line| line.unwrap().split(' ').flat_map(str::parse).collect())
        .collect();
    let mut best = 0;
    explore(&rows, 5, &mut best);
    println!("{best}");
}
