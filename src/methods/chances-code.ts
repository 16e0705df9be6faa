// An action's chances in one byte of a sample. Rounding is at random, which keeps them right on average.
import type { Random } from '../base/random.ts';

/** Chances are multiples of one over this. There are 253 such pairs; the byte 0 says that nothing is known. */
const STEPS = 21;

function codeOf(wins: number, losses: number): number {
  const decided = wins + losses;
  return 1 + (decided * (decided + 1)) / 2 + wins;
}

export function chancesCode(win: number, loss: number, random: Random): number {
  const offset = random();
  const scale = STEPS / Math.max(1, win + loss);
  const decided = Math.min(STEPS, Math.floor(scale * (win + loss) + offset));
  const wins = Math.min(decided, Math.floor(scale * win + offset));
  return codeOf(wins, decided - wins);
}

/** The chances of a win, a draw and a loss that a code stands for, at 3 * code. */
export const CHANCES_BY_CODE = new Float32Array(3 * 256);
for (let wins = 0; wins <= STEPS; wins++) {
  for (let losses = 0; wins + losses <= STEPS; losses++) {
    CHANCES_BY_CODE.set([wins / STEPS, (STEPS - wins - losses) / STEPS, losses / STEPS], 3 * codeOf(wins, losses));
  }
}
