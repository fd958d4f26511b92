// Correct, with no reasoning about parities: a memoised minimax over the two actual holdings,
// always scored for the first player.

import java.util.Scanner;
import java.util.StringJoiner;

class Minimax {
    private static final byte UNKNOWN = 0, LOSS = 1, TIE = 2, WIN = 3;

    private final int[] draws;
    private final int heap;
    private final byte[][][] known;

    private Minimax(int[] draws, int heap) {
        this.draws = draws;
        this.heap = heap;
        known = new byte[2][heap + 1][heap + 1];
    }

    private int result(int mover, int first, int second) {
        if (known[mover][first][second] != UNKNOWN) return known[mover][first][second];
        int best = UNKNOWN;
        for (int draw : draws) {
            if (first + second + draw > heap) continue;
            int next = mover == 0 ? result(1, first + draw, second) : result(0, first, second + draw);
            if (best == UNKNOWN || (mover == 0 ? next > best : next < best)) best = next;
        }
        if (best == UNKNOWN) best = first % 2 == second % 2 ? TIE : first % 2 == 1 ? WIN : LOSS;
        known[mover][first][second] = (byte) best;
        return best;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] draws = {in.nextInt(), in.nextInt(), in.nextInt()};
        StringJoiner line = new StringJoiner(" ");
        for (int game = 0; game < 5; game++) {
            int result = new Minimax(draws, in.nextInt()).result(0, 0, 0);
            line.add(result == WIN ? "+" : result == TIE ? "0" : "-");
        }
        System.out.println(line);
    }
}
