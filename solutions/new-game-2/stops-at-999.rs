//! Wrong: the range `1..1000` leaves out turn 1000.

struct Piece {
    id: usize,
    at: [i32; 2],
    step: [i32; 2],
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|n| n.parse::<i32>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (n, k) = (next() as usize, next() as usize);
    let mut grid = [[2; 14]; 14];
    for row in &mut grid[1..=n] {
        row[1..=n].fill_with(&mut next);
    }
    // Of two pieces on one square, the later in this list is the higher.
    let mut pieces = Vec::new();
    for id in 0..k {
        let at = [next(), next()];
        let step = [[0, 1], [0, -1], [-1, 0], [1, 0]][next() as usize - 1];
        pieces.push(Piece { id, at, step });
    }
    let colour = |[r, c]: [i32; 2]| grid[r as usize][c as usize];
    let ahead = |piece: &Piece| [0, 1].map(|axis| piece.at[axis] + piece.step[axis]);

    for turn in 1..1000 {
        for id in 0..k {
            let index = pieces.iter().position(|piece| piece.id == id).unwrap();
            if colour(ahead(&pieces[index])) == 2 {
                pieces[index].step = pieces[index].step.map(|d| -d);
            }
            let (from, to) = (pieces[index].at, ahead(&pieces[index]));
            if colour(to) == 2 {
                continue;
            }
            let (mut carried, others): (Vec<_>, _) =
                pieces.drain(index..).partition(|piece| piece.at == from);
            if colour(to) == 1 {
                carried.reverse();
            }
            pieces.extend(others);
            pieces.extend(carried.into_iter().map(|piece| Piece { at: to, ..piece }));
            if pieces.iter().filter(|piece| piece.at == to).count() >= 4 {
                return println!("{turn}");
            }
        }
    }
    println!("-1");
}
