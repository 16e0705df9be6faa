// An evaluation as people read it.

import type { Position } from '../env/position.ts';
import { ACTIONS, legalActions, piecesPlaced, safeActions, sensibleActions, winningActions } from '../env/position.ts';
import { actionChancesAt } from './evaluator.ts';

export interface Chances {
  readonly win: number;
  readonly draw: number;
  readonly loss: number;
}

export interface Prediction extends Chances {
  /** A probability for each of the 32 actions, 0 where illegal. */
  readonly policy: number[];
  /** Where the network has them, the chances of a win, a draw and a loss by each action in turn: 96 numbers, 0 where illegal. */
  readonly actions?: number[];
}

/** The chances of a position that the rules decide on sight. */
function chancesOnSight(position: Position): Chances | undefined {
  if (winningActions(position).length > 0) return { win: 1, draw: 0, loss: 0 };
  if (safeActions(position).length === 0) return { win: 0, draw: 0, loss: 1 };
  return piecesPlaced(position) === 15 ? { win: 0, draw: 1, loss: 0 } : undefined;
}

function chancesByAction(evaluation: Float32Array, position: Position): number[] {
  const [wins, safe] = [winningActions(position), safeActions(position)];
  const chancesOf = (action: number): ArrayLike<number> => {
    if (wins.includes(action)) return [1, 0, 0];
    if (!safe.includes(action)) return [0, 0, 1];
    if (piecesPlaced(position) === 15) return [0, 1, 0];
    return evaluation.subarray(actionChancesAt(action), actionChancesAt(action + 1));
  };
  const chances = new Float32Array(3 * ACTIONS);
  for (const action of legalActions(position)) chances.set(chancesOf(action), 3 * action);
  return [...chances];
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
  const [win, draw, loss] = evaluation.subarray(ACTIONS);
  const hasActions = evaluation.length >= actionChancesAt(ACTIONS);
  return { policy, win, draw, loss, ...onSight, ...(hasActions && { actions: chancesByAction(evaluation, position) }) };
}
