# A double cannot hold the largest sums.
n = int(input())
print(int(n * (n + 1) / 2))
