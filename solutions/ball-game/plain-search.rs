//! Too slow: searches the whole game tree and remembers nothing.

fn score(draws: &[i32], left: i32, mine: i32, theirs: i32) -> i32 {
    let possible = draws.iter().filter(|&&draw| draw <= left);
    possible
        .map(|draw| -score(draws, left - draw, theirs, mine + draw))
        .max()
        .unwrap_or(mine % 2 - theirs % 2)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().flat_map(str::parse).collect();
    let results: Vec<_> = numbers[3..]
        .iter()
        .map(|&heap| ["-", "0", "+"][(score(&numbers[..3], heap, 0, 0) + 1) as usize])
        .collect();
    println!("{}", results.join(" "));
}
