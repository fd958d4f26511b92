//! Prints a settled well. Few colours and repeated ones make chains likely.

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
    let colours = 1 + random.below(5);
    let first_colour = random.below(5);
    let tallest = (2 + random.below(16)).min(12);
    let shortest = random.below(3) * tallest / 2;
    let mut well = [['.'; 6]; 12];
    for column in 0..6 {
        let height = shortest + random.below(tallest - shortest + 1);
        let mut colour = random.below(colours);
        for row in well.iter_mut().rev().take(height) {
            if random.below(4) > 0 {
                colour = random.below(colours);
            }
            row[column] = ['R', 'G', 'B', 'P', 'Y'][(first_colour + colour) % 5];
        }
    }
    for row in well {
        println!("{}", String::from_iter(row));
    }
}
