"""Crashes: a heap of 999 with a draw of 1 recurses deeper than Python allows by default."""

draws = sorted(map(int, input().split()))


def score(known, left, mine, theirs):
    if left < draws[0]:
        return mine - theirs
    if (left, mine, theirs) not in known:
        known[left, mine, theirs] = max(
            -score(known, left - draw, theirs, (mine + draw) % 2) for draw in draws if draw <= left
        )
    return known[left, mine, theirs]


print(*("-0+"[score({}, int(heap), 0, 0) + 1] for heap in input().split()))
