/* Wrong: tiles are signed 16-bit numbers, which cannot hold 32768. */

#include <stdint.h>
#include <stdio.h>

static int n, best;

static void search(int16_t board[20][20], int moves) {
    for (int i = 0; i < n * n; i++)
        if (board[i / n][i % n] > best) best = board[i / n][i % n];
    if (moves == 0) return;
    for (int edge = 0; edge < 4; edge++) {
        int16_t next[20][20] = {{0}};
        for (int line = 0; line < n; line++) {
            int placed = 0, waiting = 0;
            for (int i = 0; i < n; i++) {
                int j = edge & 1 ? n - 1 - i : i;
                int16_t tile = edge & 2 ? board[j][line] : board[line][j];
                if (tile == 0) continue;
                if (tile == waiting) {
                    next[line][placed - 1] = (int16_t)(2 * tile);
                    waiting = 0;
                } else {
                    waiting = next[line][placed++] = tile;
                }
            }
        }
        search(next, moves - 1);
    }
}

int main(void) {
    int16_t board[20][20];
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n * n; i++)
        if (scanf("%hd", &board[i / n][i % n]) != 1) return 1;
    search(board, 5);
    printf("%d\n", best);
    return 0;
}
