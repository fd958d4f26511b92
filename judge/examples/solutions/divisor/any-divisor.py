# Prints the largest proper divisor, which need not be prime.
n = int(input())
print(n // next(k for k in range(2, n) if n % k == 0))
