// Players as the library hands them out: they check what they are asked, and need no generator.
import { InputError } from '../../base/errors.ts';
import type { Random } from '../../base/random.ts';
import { requireUnfinished } from '../../env/notation.ts';
import type { Position } from '../../env/position.ts';
import { type Guide, guidedPlayer } from '../../players/guide.ts';
import type { Player } from '../../players/player.ts';
import { EXPLAIN, explains } from '../../players/search-report.ts';
import { DEFAULT_SIMULATIONS } from '../defaults.ts';
import { createPlayer, type PlayerOptions, resolvePlayer } from './player-spec.ts';

export interface LibraryPlayer extends Player {
  /** Without a generator, its chance comes from `Math.random`. */
  act(position: Position, random?: Random): number | Promise<number>;
}

function checking(player: Player, check: (position: Position) => Position): LibraryPlayer {
  return {
    act: (position, random = Math.random) => player.act(check(position), random),
    close: () => player.close?.(),
    ...(explains(player) && {
      [EXPLAIN]: (position: Position, random: Random) => player[EXPLAIN](check(position), random),
    }),
  };
}

/** The player that a spec, a level or a model's path names. It refuses finished positions, and other rules. */
export async function loadPlayer(spec: string, options: PlayerOptions = {}): Promise<LibraryPlayer> {
  const source = resolvePlayer(spec, options);
  return checking(await createPlayer(source), (position) => {
    if (position.rules === source.rules) return requireUnfinished(position);
    throw new InputError(`${spec} was loaded for the ${source.rules} rules, not the ${position.rules} ones`);
  });
}

/** PUCT over an evaluator of your own, which gives for a position what `predict` does, or a promise of that. */
export function searchPlayer(evaluate: Guide, simulations: number = DEFAULT_SIMULATIONS): LibraryPlayer {
  if (typeof evaluate !== 'function') throw new InputError('the evaluator must be a function of a position');
  return checking(guidedPlayer(evaluate, simulations, 'the evaluator'), requireUnfinished);
}
