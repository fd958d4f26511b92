//! Wrong: ends the game when fewer than n1 balls are left, as if the amounts were sorted.

use std::collections::HashMap;

struct Game {
    draws: Vec<u16>,
    known: HashMap<(u16, u16, u16), i16>,
}

impl Game {
    fn score(&mut self, left: u16, mine: u16, theirs: u16) -> i16 {
        if left < self.draws[0] {
            return mine as i16 - theirs as i16;
        }
        if let Some(&score) = self.known.get(&(left, mine, theirs)) {
            return score;
        }
        let mut best = -1;
        for draw in self.draws.clone() {
            if let Some(rest) = left.checked_sub(draw) {
                best = best.max(-self.score(rest, theirs, (mine + draw) % 2));
            }
        }
        self.known.insert((left, mine, theirs), best);
        best
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().flat_map(str::parse);
    let mut game = Game {
        draws: numbers.by_ref().take(3).collect(),
        known: HashMap::new(),
    };
    for heap in numbers {
        print!(
            "{} ",
            ['-', '0', '+'][(game.score(heap, 0, 0) + 1) as usize]
        );
    }
}
