// Too slow: prunes by distance and parity alone, so it walks every route of an open maze that has
// too few cells for T steps.

#include <cstdio>
#include <cstdlib>

static int rows, columns, door_row, door_column;
static char maze[8][8];

static bool escapes(int r, int c, int steps) {
    if (r < 0 || r >= rows || c < 0 || c >= columns || maze[r][c] == 'X') return false;
    if (maze[r][c] == 'D') return steps == 0;
    int spare = steps - std::abs(r - door_row) - std::abs(c - door_column);
    if (spare < 0 || spare % 2 != 0) return false;
    maze[r][c] = 'X';
    bool found = escapes(r + 1, c, steps - 1) || escapes(r - 1, c, steps - 1) ||
                 escapes(r, c + 1, steps - 1) || escapes(r, c - 1, steps - 1);
    maze[r][c] = '.';
    return found;
}

int main() {
    int steps;
    while (std::scanf("%d %d %d", &rows, &columns, &steps) == 3 && rows != 0) {
        int start_row = 0, start_column = 0;
        for (int r = 0; r < rows; r++) {
            if (std::scanf("%7s", maze[r]) != 1) return 1;
            for (int c = 0; c < columns; c++) {
                if (maze[r][c] == 'S') start_row = r, start_column = c;
                if (maze[r][c] == 'D') door_row = r, door_column = c;
            }
        }
        std::puts(escapes(start_row, start_column, steps) ? "YES" : "NO");
    }
}
