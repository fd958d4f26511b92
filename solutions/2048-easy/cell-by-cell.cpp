// Correct, with no recursion and no turning: replays each of the 1024 sequences from the start,
// sliding every tile one cell at a time and flagging the tiles that have fused.

#include <algorithm>
#include <cstdio>

struct Board {
    int tile[20][20];
};

static int n;

static bool inside(int r, int c) { return r >= 0 && r < n && c >= 0 && c < n; }

static void push(Board &board, int dr, int dc) {
    bool fused[20][20] = {};
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            // The tiles nearest to the edge go first.
            int r = dr > 0 ? n - 1 - i : i, c = dc > 0 ? n - 1 - j : j;
            int value = board.tile[r][c];
            if (value == 0) continue;
            board.tile[r][c] = 0;
            while (inside(r + dr, c + dc) && board.tile[r + dr][c + dc] == 0) r += dr, c += dc;
            if (inside(r + dr, c + dc) && board.tile[r + dr][c + dc] == value && !fused[r + dr][c + dc]) {
                r += dr, c += dc;
                fused[r][c] = true;
            }
            board.tile[r][c] += value;
        }
    }
}

int main() {
    Board start = {};
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n * n; i++)
        if (std::scanf("%d", &start.tile[i / n][i % n]) != 1) return 1;

    const int DR[] = {0, 0, -1, 1}, DC[] = {-1, 1, 0, 0};
    int best = 0;
    for (int sequence = 0; sequence < 1024; sequence++) {
        Board board = start;
        for (int move = 0; move < 5; move++) {
            int direction = sequence >> (2 * move) & 3;
            push(board, DR[direction], DC[direction]);
            for (int i = 0; i < n * n; i++) best = std::max(best, board.tile[i / n][i % n]);
        }
    }
    std::printf("%d\n", best);
}
