//! Prints a series of mazes, with T mostly within the number of open cells.

/// SplitMix64, so that a seed gives the same input everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 32) as usize % end
    }
}

fn main() {
    let seed = std::env::args()
        .nth(1)
        .expect("the first argument is a seed");
    let mut random = Random(seed.parse().expect("the seed is an integer"));
    let most_mazes = [1, 3, 10, 100][random.below(4)];
    for _ in 0..=random.below(most_mazes) {
        let (rows, columns) = (2 + random.below(5), 2 + random.below(5));
        let walls_in_ten = random.below(5);
        let mut cells: Vec<char> = (0..rows * columns)
            .map(|_| {
                if random.below(10) < walls_in_ten {
                    'X'
                } else {
                    '.'
                }
            })
            .collect();
        let start = random.below(cells.len());
        let door = (start + 1 + random.below(cells.len() - 1)) % cells.len();
        (cells[start], cells[door]) = ('S', 'D');
        let open = cells.iter().filter(|cell| **cell != 'X').count();
        let longest = if random.below(10) == 0 { 49 } else { open };
        println!("{rows} {columns} {}", 1 + random.below(longest));
        for row in cells.chunks(columns) {
            println!("{}", String::from_iter(row));
        }
    }
    println!("0 0 0");
}
