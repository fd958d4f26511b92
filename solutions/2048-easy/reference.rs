//! 2048 (Easy): try every sequence of five moves, of which there are only 1024.
//!
//! Pushing left is the one move that is written out. Turning the board a quarter at a time gives
//! the other three, and it need not be turned back, because the highest tile is the same from
//! every side. No move lowers the highest tile, so shorter sequences need no look of their own.

use std::io;

type Board = Vec<Vec<u32>>;

const MOVES: u32 = 5;

fn pushed_left(row: &[u32]) -> Vec<u32> {
    let mut tiles = row.iter().copied().filter(|&tile| tile != 0).peekable();
    let mut pushed = Vec::with_capacity(row.len());
    while let Some(tile) = tiles.next() {
        pushed.push(tile + tiles.next_if_eq(&tile).unwrap_or(0));
    }
    pushed.resize(row.len(), 0);
    pushed
}

fn turned(board: &Board) -> Board {
    (0..board.len())
        .map(|column| board.iter().rev().map(|row| row[column]).collect())
        .collect()
}

fn highest_tile(mut board: Board, moves: u32) -> u32 {
    if moves == 0 {
        return board.into_iter().flatten().max().unwrap_or(0);
    }
    let mut highest = 0;
    for _ in 0..4 {
        let pushed = board.iter().map(|row| pushed_left(row)).collect();
        highest = highest.max(highest_tile(pushed, moves - 1));
        board = turned(&board);
    }
    highest
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    let size = numbers.next().unwrap() as usize;
    let board = (0..size).map(|_| numbers.by_ref().take(size).collect());
    println!("{}", highest_tile(board.collect(), MOVES));
}
