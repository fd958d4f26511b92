//! Wrong: keeps the well in one flat array, where the end of a row touches the start of the next.

fn vanishing(well: &[char]) -> Vec<usize> {
    let mut label: Vec<usize> = (0..72).collect();
    for a in 0..72 {
        for b in [a + 1, a + 6] {
            if well.get(b) == Some(&well[a]) {
                let (old, new) = (label[a], label[b]);
                label
                    .iter_mut()
                    .filter(|l| **l == old)
                    .for_each(|l| *l = new);
            }
        }
    }
    let size = |a: usize| label.iter().filter(|&&l| l == label[a]).count();
    (0..72)
        .filter(|&a| well[a] != '.' && size(a) >= 4)
        .collect()
}

fn rounds(mut well: Vec<char>) -> u32 {
    let cells = vanishing(&well);
    if cells.is_empty() {
        return 0;
    }
    // From the top down, so that no cell moves before it has been removed.
    for mut hole in cells {
        while hole >= 6 {
            well[hole] = well[hole - 6];
            hole -= 6;
        }
        well[hole] = '.';
    }
    1 + rounds(well)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", rounds(text.lines().flat_map(str::chars).collect()));
}
