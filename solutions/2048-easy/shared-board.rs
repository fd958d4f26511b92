//! Wrong: every branch of the search moves the one board, and no move is ever undone.

struct Game {
    size: usize,
    tiles: Vec<u32>,
}

impl Game {
    fn push(&mut self, cells: &[usize]) {
        let mut free = 0;
        for &cell in cells {
            let tile = std::mem::take(&mut self.tiles[cell]);
            if tile == 0 {
                continue;
            }
            let waiting = self.tiles[cells[free]];
            free += usize::from(waiting != 0 && waiting != tile);
            self.tiles[cells[free]] += tile;
            free += usize::from(waiting == tile);
        }
    }

    fn search(&mut self, moves: u32) {
        if moves == 0 {
            return;
        }
        let n = self.size;
        for (across, along, backwards) in [(n, 1, false), (n, 1, true), (1, n, false), (1, n, true)]
        {
            for line in 0..n {
                let mut cells: Vec<_> = (0..n).map(|i| line * across + i * along).collect();
                if backwards {
                    cells.reverse();
                }
                self.push(&cells);
            }
            self.search(moves - 1);
        }
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let (size, tiles) = text.split_once('\n').unwrap();
    let mut game = Game {
        size: size.parse().unwrap(),
        tiles: tiles.split_whitespace().flat_map(str::parse).collect(),
    };
    game.search(5);
    println!("{}", game.tiles.iter().max().unwrap());
}
