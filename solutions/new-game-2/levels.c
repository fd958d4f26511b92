/* Correct, with no piles: each piece knows its own square and how many pieces lie under it. */

#include <stdio.h>

enum { WHITE, RED, BLUE };

static const int DOWN[] = {0, 0, 0, -1, 1}, RIGHT[] = {0, 1, -1, 0, 0}, BACK[] = {0, 2, 1, 4, 3};
static int n, k, grid[13][13];
static struct piece { int row, column, direction, level; } pieces[10];

static int colour_ahead(const struct piece *p) {
    int r = p->row + DOWN[p->direction], c = p->column + RIGHT[p->direction];
    return r < 1 || r > n || c < 1 || c > n ? BLUE : grid[r][c];
}

static int height(int row, int column) {
    int count = 0;
    for (int i = 0; i < k; i++) count += pieces[i].row == row && pieces[i].column == column;
    return count;
}

/* Returns the height of the pile that the piece ends up in. */
static int act(struct piece *actor) {
    if (colour_ahead(actor) == BLUE) actor->direction = BACK[actor->direction];
    const struct piece from = *actor;
    int colour = colour_ahead(&from), top = height(from.row, from.column) - 1;
    if (colour == BLUE) return top + 1;

    int row = from.row + DOWN[from.direction], column = from.column + RIGHT[from.direction];
    int base = height(row, column);
    for (struct piece *p = pieces; p < pieces + k; p++) {
        if (p->row != from.row || p->column != from.column || p->level < from.level) continue;
        p->row = row;
        p->column = column;
        p->level = base + (colour == RED ? top - p->level : p->level - from.level);
    }
    return height(row, column);
}

int main(void) {
    if (scanf("%d %d", &n, &k) != 2) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (scanf("%d", &grid[r][c]) != 1) return 1;
    for (struct piece *p = pieces; p < pieces + k; p++)
        if (scanf("%d %d %d", &p->row, &p->column, &p->direction) != 3) return 1;

    for (int turn = 1; turn <= 1000; turn++)
        for (int i = 0; i < k; i++)
            if (act(&pieces[i]) >= 4) {
                printf("%d\n", turn);
                return 0;
            }
    puts("-1");
    return 0;
}
