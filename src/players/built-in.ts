import { winningActions } from '../env/position.ts';
import { CONTROLS, type Evaluator } from '../mcts/evaluator.ts';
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
  | { readonly kind: 'mcts' | 'net' | 'zero'; readonly simulations: number; readonly settings?: PlayerSettings };

/** Such as "minimax:4". */
export function formatSpec(spec: BuiltInSpec): string {
  if ('depth' in spec) return `${spec.kind}:${spec.depth}`;
  if (!('simulations' in spec)) return spec.kind;
  const settings = Object.entries(spec.settings ?? {}).map(([key, value]) => `,${key}=${value}`);
  return `${spec.kind}:${spec.simulations}${settings.join('')}`;
}

/** `mcts:N` has nothing learned in place of a network of the method that it names, or else of the default one. */
export function controlFor({ method = 'auto' }: PlayerSettings = {}): Evaluator {
  return CONTROLS[method === 'auto' ? 'turns' : method];
}

/** The costly parts, which are loaded only for players that need them. */
export interface PlayerResources {
  /** Of the model in use, or of the shipped `relational` one. */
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
      return evaluatorPlayer(controlFor(spec.settings), spec.simulations, spec.settings);
    case 'net':
    case 'zero':
      return evaluatorPlayer(await resources.evaluator(spec.kind), spec.simulations, spec.settings);
    case 'perfect':
      return perfectPlayer(await resources.solver());
    case 'champion':
      return championPlayer(await resources.solver());
  }
}
