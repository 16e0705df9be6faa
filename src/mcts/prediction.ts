// An evaluation as people read it.

import type { Position } from '../env/position.ts';
import { ACTIONS, legalActions, piecesPlaced, safeActions, sensibleActions, winningActions } from '../env/position.ts';
export interface Prediction {
  /** A probability for each of the 32 actions, 0 where illegal. */
  readonly policy: number[];
  readonly win: number;
  readonly draw: number;
  readonly loss: number;
}

/** The chances of a position that the rules decide on sight. */
function chancesOnSight(position: Position): Omit<Prediction, 'policy'> | undefined {
  if (winningActions(position).length > 0) return { win: 1, draw: 0, loss: 0 };
  if (safeActions(position).length === 0) return { win: 0, draw: 0, loss: 1 };
  return piecesPlaced(position) === 15 ? { win: 0, draw: 1, loss: 0 } : undefined;
}

/** The rules overrule the evaluator where they know better: some networks never learn what the search sees on sight. */
export function predictionOf(evaluation: Float32Array, position: Position): Prediction {
  const [legal, sensible, onSight] = [legalActions(position), sensibleActions(position), chancesOnSight(position)];
  const topOf = (actions: readonly number[]): number => Math.max(...actions.map((action) => evaluation[action]));
  const favouriteIsUnsound = topOf(legal.filter((action) => !sensible.includes(action))) >= topOf(sensible);
  const actions = favouriteIsUnsound || onSight ? sensible : legal;
  const top = topOf(actions);
  const total = actions.reduce((sum, action) => sum + Math.exp(evaluation[action] - top), 0);
  const policy = new Array<number>(ACTIONS).fill(0);
  for (const action of actions) policy[action] = Math.exp(evaluation[action] - top) / total;
  return { policy, win: evaluation[ACTIONS], draw: evaluation[ACTIONS + 1], loss: evaluation[ACTIONS + 2], ...onSight };
}
