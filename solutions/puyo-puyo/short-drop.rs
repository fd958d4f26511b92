//! Wrong: gravity makes four passes of one cell each, so a longer drop leaves pieces in the air.

fn fill(well: &[u8], at: usize, group: &mut Vec<usize>) {
    group.push(at);
    for other in 0..well.len() {
        let distance = (at / 6).abs_diff(other / 6) + (at % 6).abs_diff(other % 6);
        if distance == 1 && well[other] == well[at] && !group.contains(&other) {
            fill(well, other, group);
        }
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut well: Vec<u8> = text.bytes().filter(u8::is_ascii_graphic).collect();
    for round in 0.. {
        let before = well.clone();
        for at in (0..72).filter(|&at| before[at] != b'.') {
            let mut group = Vec::new();
            fill(&before, at, &mut group);
            if group.len() >= 4 {
                well[at] = b'.';
            }
        }
        if well == before {
            return println!("{round}");
        }
        for _ in 0..4 {
            for at in (6..72).rev() {
                if well[at] == b'.' {
                    well.swap(at, at - 6);
                }
            }
        }
    }
}
