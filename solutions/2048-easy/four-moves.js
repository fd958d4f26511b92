// Wrong: counts moves from 1 and stops before 5, so it searches only four moves deep.

const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");

function pushLeft(row) {
  const tiles = row.filter((tile) => tile > 0);
  return row.map(() => {
    const tile = tiles.shift() ?? 0;
    return tile === tiles[0] ? tile + tiles.shift() : tile;
  });
}

const mirror = (board) => board.map((row) => [...row].reverse());
const transpose = (board) => board.map((_, column) => board.map((row) => row[column]));

let boards = [lines.slice(1).map((line) => line.split(" ").map(Number))];
for (let move = 1; move < 5; move++) {
  boards = boards
    .flatMap((board) => [board, transpose(board)])
    .flatMap((board) => [board, mirror(board)])
    .map((board) => board.map(pushLeft));
}
console.log(Math.max(...boards.map((board) => Math.max(...board.flat()))));
