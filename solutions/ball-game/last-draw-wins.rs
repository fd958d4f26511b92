//! Wrong: awards the game to whoever draws last, as in Nim, and ignores the holdings.

fn read_line() -> Vec<usize> {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    line.split(' ').flat_map(str::parse).collect()
}

fn main() {
    let draws = read_line();
    let mut wins = [false; 1000];
    for heap in 1..1000 {
        wins[heap] = draws.iter().any(|&d| d <= heap && !wins[heap - d]);
    }
    let symbols = read_line()
        .into_iter()
        .map(|heap| if wins[heap] { "+" } else { "-" });
    println!("{}", symbols.collect::<Vec<_>>().join(" "));
}
