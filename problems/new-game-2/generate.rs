//! Prints a game. The pieces often start close together, since scattered ones seldom meet.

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
    let sides = [1, 3, 9][random.below(3)];
    let (side, pieces) = (4 + random.below(sides), 4 + random.below(7));
    println!("{side} {pieces}");
    let (red, blue) = (random.below(7), random.below(4));
    for _ in 0..side {
        let colours = (0..side).map(|_| match random.below(10) {
            roll if roll < blue => "2",
            roll if roll < blue + red => "1",
            _ => "0",
        });
        println!("{}", colours.collect::<Vec<_>>().join(" "));
    }
    let reach = 4 + random.below(side - 3);
    let (top, left) = (
        random.below(side - reach + 1),
        random.below(side - reach + 1),
    );
    let mut free: Vec<usize> = (0..reach * reach).collect();
    for _ in 0..pieces {
        let square = free.swap_remove(random.below(free.len()));
        let (row, column) = (top + square / reach + 1, left + square % reach + 1);
        println!("{row} {column} {}", 1 + random.below(4));
    }
}
