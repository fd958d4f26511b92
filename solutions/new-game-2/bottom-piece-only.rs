//! Wrong: only the bottom piece of a pile acts, which is the rule of the first New Game.

fn play(n: usize, grid: &[usize], pieces: &[usize]) -> i32 {
    let ahead = |square: usize, direction: usize| {
        let next = match direction {
            0 if square % n < n - 1 => square + 1,
            1 if square % n >= 1 => square - 1,
            2 if square >= n => square - n,
            3 if square + n < n * n => square + n,
            _ => return None,
        };
        (grid[next] != 2).then_some(next)
    };
    let mut piles = vec![Vec::new(); n * n];
    let mut directions = Vec::new();
    for (id, piece) in pieces.chunks(3).enumerate() {
        piles[(piece[0] - 1) * n + piece[1] - 1].push(id);
        directions.push(piece[2] - 1);
    }
    for turn in 1..=1000 {
        for (id, direction) in directions.iter_mut().enumerate() {
            let Some(from) = piles.iter().position(|pile| pile.first() == Some(&id)) else {
                continue;
            };
            if ahead(from, *direction).is_none() {
                *direction ^= 1;
            }
            let Some(to) = ahead(from, *direction) else {
                continue;
            };
            let pile = std::mem::take(&mut piles[from]);
            match grid[to] {
                0 => piles[to].extend(pile),
                _ => piles[to].extend(pile.iter().rev()),
            }
            if piles[to].len() >= 4 {
                return turn;
            }
        }
    }
    -1
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().flat_map(str::parse).collect();
    let n = numbers[0];
    let (grid, pieces) = numbers[2..].split_at(n * n);
    println!("{}", play(n, grid, pieces));
}
