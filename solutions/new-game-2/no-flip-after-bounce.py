"""Wrong: a group that turns away from blue and lands on red is not turned upside down."""

from collections import defaultdict

RED, BLUE = 1, 2


def play():
    n, k = map(int, input().split())
    colour = defaultdict(lambda: BLUE)
    for row in range(1, n + 1):
        for column, word in enumerate(input().split(), 1):
            colour[complex(column, row)] = int(word)
    place, step, piles = [], [], defaultdict(list)
    for piece in range(k):
        row, column, direction = map(int, input().split())
        place.append(complex(column, row))
        step.append((1, -1, -1j, 1j)[direction - 1])
        piles[place[piece]].append(piece)

    for turn in range(1, 1001):
        for piece in range(k):
            here = place[piece]
            ahead = colour[here + step[piece]]
            if ahead == BLUE:
                step[piece] *= -1
            there = here + step[piece]
            if colour[there] == BLUE:
                continue
            level = piles[here].index(piece)
            piles[here], carried = piles[here][:level], piles[here][level:]
            piles[there] += carried[::-1] if ahead == RED else carried
            for moved in carried:
                place[moved] = there
            if len(piles[there]) >= 4:
                return turn
    return -1


print(play())
