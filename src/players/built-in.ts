// The built-in players, from `random` to a network's search and the exact ones. A spec names one as plain data, which
// can go to a worker or a page, and `builtInPlayer` makes it there. Nothing in this folder uses a Node API.

import { winningActions } from '../env/position.ts';
import type { Evaluator, MethodName } from '../mcts/evaluator.ts';
import { untrainedEvaluator } from '../methods/searches.ts';
import type { Solver } from '../solver/solver.ts';
import { championPlayer, perfectPlayer } from './exact.ts';
import { minimaxPlayer } from './minimax.ts';
import type { Player } from './player.ts';
import { evaluatorPlayer, type PlayerSettings } from './search.ts';
import { randomPlayer, safePlayer } from './simple.ts';

/** A built-in player, as plain data. */
export type BuiltInSpec =
  | { readonly kind: 'random' | 'beginner' | 'safe' | 'perfect' | 'champion' }
  | { readonly kind: 'minimax'; readonly depth: number }
  | SearchSpec;

export interface SearchSpec {
  readonly kind: 'mcts' | 'net' | 'zero';
  readonly simulations: number;
  readonly settings?: PlayerSettings;
  /** For `mcts` as a model's control: the method of that model. */
  readonly controlOf?: MethodName;
}

/** The text that names this player, such as "minimax:4". */
export function formatSpec(spec: BuiltInSpec): string {
  if ('depth' in spec) return `${spec.kind}:${spec.depth}`;
  if (!('simulations' in spec)) return spec.kind;
  const settings = Object.entries(spec.settings ?? {}).map(([key, value]) => `,${key}=${value}`);
  return `${spec.kind}:${spec.simulations}${settings.join('')}`;
}

/** The costly parts, which are loaded only for players that need them. */
export interface PlayerResources {
  /** The evaluator of the model in use, or for `zero` that of the shipped model of that name. */
  evaluator(kind?: 'net' | 'zero'): Evaluator | Promise<Evaluator>;
  solver(): Solver | Promise<Solver>;
}

const BEGINNER_CARE = 0.5;

/** Sees its own wins, but often overlooks the opponent's. */
const beginnerPlayer: Player = {
  act(position, random) {
    const careful = winningActions(position).length > 0 || random() < BEGINNER_CARE;
    return (careful ? safePlayer : randomPlayer).act(position, random);
  },
};

export async function evaluatorOfSpec(spec: SearchSpec, resources: PlayerResources): Promise<Evaluator> {
  return spec.kind === 'mcts' ? untrainedEvaluator(spec.settings, spec.controlOf) : resources.evaluator(spec.kind);
}

export async function builtInPlayer(spec: BuiltInSpec, resources: PlayerResources): Promise<Player> {
  switch (spec.kind) {
    case 'random':
      return randomPlayer;
    case 'beginner':
      return beginnerPlayer;
    case 'safe':
      return safePlayer;
    case 'minimax':
      return minimaxPlayer(spec.depth);
    case 'mcts':
    case 'net':
    case 'zero':
      return evaluatorPlayer(await evaluatorOfSpec(spec, resources), spec.simulations, spec.settings);
    case 'perfect':
      return perfectPlayer(await resources.solver());
    case 'champion':
      return championPlayer(await resources.solver());
  }
}
