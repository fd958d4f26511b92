//! New Game 2: play the game, with a pile of piece numbers on every square.
//!
//! An action splits the pile at the acting piece and appends the upper part to the pile ahead,
//! reversed on red. Only that pile can have grown, so it alone is checked, after every action.

use std::io;

const RED: usize = 1;
const BLUE: usize = 2;
const LAST_TURN: u32 = 1000;
const FINAL_HEIGHT: usize = 4;

struct Piece {
    square: usize,
    /// What one step forwards adds to `square`.
    heading: isize,
}

impl Piece {
    fn ahead(&self) -> usize {
        self.square.wrapping_add_signed(self.heading)
    }
}

/// `colours` holds the grid row by row, inside a blue border.
fn final_turn(colours: &[usize], mut pieces: Vec<Piece>) -> Option<u32> {
    let mut piles = vec![Vec::new(); colours.len()];
    for (number, piece) in pieces.iter().enumerate() {
        piles[piece.square].push(number);
    }
    for turn in 1..=LAST_TURN {
        for number in 0..pieces.len() {
            let piece = &mut pieces[number];
            if colours[piece.ahead()] == BLUE {
                piece.heading = -piece.heading;
            }
            let target = piece.ahead();
            if colours[target] == BLUE {
                continue;
            }
            let pile = &mut piles[piece.square];
            let level = pile.iter().position(|&other| other == number).unwrap();
            let mut carried = pile.split_off(level);
            if colours[target] == RED {
                carried.reverse();
            }
            for &moved in &carried {
                pieces[moved].square = target;
            }
            piles[target].append(&mut carried);
            if piles[target].len() >= FINAL_HEIGHT {
                return Some(turn);
            }
        }
    }
    None
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let mut read = || words.next().unwrap().parse::<usize>().unwrap();

    let (size, count) = (read(), read());
    let width = size + 2;
    let mut colours = vec![BLUE; width * width];
    for row in 1..=size {
        colours[row * width + 1..][..size].fill_with(&mut read);
    }
    let headings = [1, -1, -(width as isize), width as isize];
    let pieces = (0..count).map(|_| Piece {
        square: read() * width + read(),
        heading: headings[read() - 1],
    });

    match final_turn(&colours, pieces.collect()) {
        Some(turn) => println!("{turn}"),
        None => println!("-1"),
    }
}
