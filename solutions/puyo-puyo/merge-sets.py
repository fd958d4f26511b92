"""Correct, with no flood fill: merges the sets of equal neighbours, and drops a cell at a time."""

well = {(r, c): cell for r in range(12) for c, cell in enumerate(input()) if cell != "."}
rounds = 0
while True:
    group = {cell: {cell} for cell in well}
    for r, c in well:
        for side in (r + 1, c), (r, c + 1):
            if well.get(side) == well[r, c]:
                merged = group[r, c] | group[side]
                group.update(dict.fromkeys(merged, merged))
    if all(len(members) < 4 for members in group.values()):
        break
    rounds += 1
    well = {cell: colour for cell, colour in well.items() if len(group[cell]) < 4}
    while hanging := [(r, c) for r, c in well if r < 11 and (r + 1, c) not in well]:
        for r, c in hanging:
            well[r + 1, c] = well.pop((r, c))
print(rounds)
