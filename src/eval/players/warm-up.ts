// Code runs several times slower until the engine has compiled it, which would make the first player timed look slow.

import { createRandom } from '../../base/random.ts';
import { randomOpening } from '../../env/opening.ts';
import { positionsOf } from '../../env/record.ts';
import type { Player } from '../../players/player.ts';
import { type PlayerSource, searchOf } from './player-spec.ts';

const MOST_MOVES = 3000;
const MOST_MILLISECONDS = 1000;
/** The positions have 6 to 12 pieces placed, as in a suite. */
const [FEWEST_ACTIONS, LENGTHS] = [12, 13];

const warmed = new Set<string>();

/** Plays untimed moves, once on each thread for each kind of search. They are on no suite, so no table gains by them. */
export async function warmUp(source: PlayerSource, player: Player): Promise<void> {
  const search = searchOf(source);
  const network = source.kind === 'built-in' ? [source.spec.kind, source.model?.info.network.type] : source.kind;
  const key = JSON.stringify([network, search?.method, search?.settings, search?.simulations === 0]);
  if (warmed.has(key)) return;
  warmed.add(key);
  const [random, end] = [createRandom('warm-up'), performance.now() + MOST_MILLISECONDS];
  for (let move = 0; move < MOST_MOVES && performance.now() < end; move++) {
    const length = FEWEST_ACTIONS + (move % LENGTHS);
    await player.act(positionsOf(randomOpening(source.rules, length, random))[length], random);
  }
}
