import { requireInteger } from '../base/errors.ts';
import type { Random } from '../base/random.ts';
import type { Position } from '../env/position.ts';
import { SolverEngine } from '../solver/engine.ts';
import { horizonOf, type Reaches, randomReaching, WIN_UNIT } from '../solver/score.ts';
import type { Player } from './player.ts';

const TABLE_MB = 16;
let threadEngine: SolverEngine | undefined;

/** By bisection. 0 and then 1 are tried first, as most positions look even. */
function bestScore(reaches: Reaches, position: Position): number {
  let [least, most] = [-16 * WIN_UNIT, 16 * WIN_UNIT];
  while (least < most) {
    const target = least === 0 ? 1 : Math.ceil((least + most) / 2);
    if (reaches(position, target)) least = target;
    else most = target - 1;
  }
  return least;
}

/**
 * Sees the next `depth` placements, counting both players'. It wins as soon and loses as late as it can, and picks
 * at random among equal actions. Without `evaluate`, all that is undecided is equal: the benchmark's control.
 */
export function minimaxPlayer(depth: number, { evaluate = true }: { evaluate?: boolean } = {}): Player {
  requireInteger('the depth of minimax', depth, 1, Number.MAX_SAFE_INTEGER);
  return {
    act(position: Position, random: Random): number {
      threadEngine ??= new SolverEngine(TABLE_MB);
      const engine = threadEngine;
      const horizon = horizonOf(position, depth);
      const reaches: Reaches = (next, target) => engine.reaches(next, target, horizon);
      const best = bestScore(reaches, position);
      // One placement ahead, there is no later give for the evaluation to judge.
      const undecidedAreEqual = (!evaluate || depth === 1) && Math.abs(best) < WIN_UNIT;
      return randomReaching(reaches, position, undecidedAreEqual ? 1 - WIN_UNIT : best, random);
    },
  };
}
