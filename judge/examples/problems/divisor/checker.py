import math
import sys

ACCEPTED, WRONG, POINTS = 0, 1, 7


def finish(status, message):
    print(message, file=sys.stderr)
    sys.exit(status)


input_file, output_file, answer_file = sys.argv[1:]
n = int(open(input_file).read())
try:
    divisor = int(open(output_file, "rb").read())
except ValueError:
    finish(WRONG, "wrong answer the output is not one integer")

if not 1 < divisor < n or n % divisor:
    finish(WRONG, f"wrong answer {divisor} is not a proper divisor")
if any(divisor % k == 0 for k in range(2, math.isqrt(divisor) + 1)):
    finish(POINTS, f"points 0.5 {divisor} is not prime")
finish(ACCEPTED, "ok")
