//! Wrong: looks at the piles only when a turn ends, by when a pile of four may have come apart.

use std::collections::HashMap;

const STEPS: [(i32, i32); 4] = [(0, 1), (0, -1), (-1, 0), (1, 0)];

fn main() {
    let lines: Vec<Vec<i32>> = std::io::stdin()
        .lines()
        .map(|line| line.unwrap().split(' ').flat_map(str::parse).collect())
        .collect();
    let n = lines[0][0];
    let colour = |(r, c): (i32, i32)| match r.min(c) >= 1 && r.max(c) <= n {
        true => lines[r as usize][c as usize - 1],
        false => 2,
    };
    let pieces = &lines[n as usize + 1..];
    let mut places: Vec<_> = pieces.iter().map(|p| (p[0], p[1])).collect();
    let mut steps: Vec<_> = pieces.iter().map(|p| STEPS[p[2] as usize - 1]).collect();
    let mut piles: HashMap<_, _> = (0..places.len()).map(|i| (places[i], vec![i])).collect();

    let last = (1..=1000).find(|_| {
        for (i, step) in steps.iter_mut().enumerate() {
            let (r, c) = places[i];
            if colour((r + step.0, c + step.1)) == 2 {
                *step = (-step.0, -step.1);
            }
            let to = (r + step.0, c + step.1);
            if colour(to) != 2 {
                let pile = piles.entry((r, c)).or_default();
                let mut group = pile.split_off(pile.iter().position(|&j| j == i).unwrap());
                if colour(to) == 1 {
                    group.reverse();
                }
                group.iter().for_each(|&j| places[j] = to);
                piles.entry(to).or_default().extend(group);
            }
        }
        piles.values().any(|pile| pile.len() >= 4)
    });
    println!("{}", last.unwrap_or(-1));
}
