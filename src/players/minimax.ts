import { requireInteger } from '../env/errors.ts';
import type { Position } from '../env/position.ts';
import type { Random } from '../env/random.ts';
import { Engine } from '../solver/engine.ts';
import { emptyCells, type Reaches, randomReaching, WIN_UNIT } from '../solver/score.ts';
import type { Player } from './player.ts';

const TABLE_MB = 16;
let engine: Engine | undefined;

/** Bisects the scores, from 0 outwards. */
function bestScore(reaches: Reaches, position: Position): number {
  let [least, most] = [-16 * WIN_UNIT, 16 * WIN_UNIT];
  while (least < most) {
    const target = least === 0 ? 1 : Math.ceil((least + most) / 2);
    if (reaches(position, target)) least = target;
    else most = target - 1;
  }
  return least;
}

/** Sees the next `depth` placements, counting both players'. It wins as soon and loses as late as it can. */
export function minimaxPlayer(depth: number): Player {
  requireInteger('the depth of minimax', depth, 1, Number.MAX_SAFE_INTEGER);
  return {
    act(position: Position, random: Random): number {
      engine ??= new Engine(TABLE_MB);
      const search = engine;
      const unseen = emptyCells(position) - depth;
      const reaches: Reaches = (next, target) => search.reaches(next, target, unseen > 0 ? unseen + 1 : 0);
      return randomReaching(reaches, position, bestScore(reaches, position), random);
    },
  };
}
