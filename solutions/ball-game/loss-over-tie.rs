//! Wrong: without a winning draw it keeps the result of the last draw tried, so a loss can
//! replace a tie.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let values: Vec<usize> = text.split_whitespace().flat_map(str::parse).collect();
    // The second index is twice the mover's parity plus the opponent's.
    let mut result = [['0', '-', '+', '0']; 1000];
    for left in 1..1000 {
        for parities in 0..4 {
            for &draw in values[..3].iter().filter(|&&draw| draw <= left) {
                let swapped = parities % 2 * 2 + (parities / 2 + draw) % 2;
                result[left][parities] = match result[left - draw][swapped] {
                    '-' => '+',
                    '+' => '-',
                    tie => tie,
                };
                if result[left][parities] == '+' {
                    break;
                }
            }
        }
    }
    for &heap in &values[3..] {
        print!("{} ", result[heap][0]);
    }
    println!();
}
