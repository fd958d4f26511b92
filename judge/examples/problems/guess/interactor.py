import sys

ACCEPTED, WRONG = 42, 43

input_file, answer_file, feedback = sys.argv[1:]
secret = int(open(input_file).read())


def reject(reason):
    with open(feedback + "teammessage.txt", "w") as for_student:
        for_student.write(reason)
    with open(feedback + "judgemessage.txt", "w") as for_staff:
        for_staff.write(f"the number was {secret}")
    sys.exit(WRONG)


for _ in range(10):
    try:
        guess = int(sys.stdin.buffer.readline())
    except ValueError:
        reject("expected a guess")
    if guess == secret:
        print("correct", flush=True)
        sys.exit(ACCEPTED)
    print("higher" if secret > guess else "lower", flush=True)
reject("out of guesses")
