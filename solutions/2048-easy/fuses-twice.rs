//! Wrong: a tile that has just fused can fuse again in the same move, so `2 2 4` becomes `8`.

fn search(board: &[u32], n: usize, depth: u32) -> u32 {
    if depth == 5 {
        return *board.iter().max().unwrap();
    }
    let after = |edge: usize| {
        let mut next = vec![0; n * n];
        for line in 0..n {
            let cell = |i: usize| {
                [
                    line * n + i,
                    line * n + n - 1 - i,
                    i * n + line,
                    (n - 1 - i) * n + line,
                ][edge]
            };
            let mut placed = 0;
            for tile in (0..n).map(|i| board[cell(i)]).filter(|&tile| tile > 0) {
                if placed == 0 || next[cell(placed - 1)] != tile {
                    placed += 1;
                }
                next[cell(placed - 1)] += tile;
            }
        }
        search(&next, n, depth + 1)
    };
    (0..4).map(after).max().unwrap()
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().flat_map(str::parse).collect();
    println!("{}", search(&numbers[1..], numbers[0] as usize, 0));
}
