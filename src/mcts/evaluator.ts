// An evaluator gives the search a row of numbers for each position. The method decides what a row holds.

import { STATE_WORDS } from '../env/packed.ts';
import { ACTIONS } from '../env/position.ts';

/** An evaluation is 32 policy logits, then the chances of a win, a draw and a loss for the side to act. */
export const EVALUATION_SIZE = ACTIONS + 3;
export const ILLEGAL_LOGIT = -1e9;

/** For a legal action that misses a win at once, or that is unsafe when another is safe. */
export const UNSOUND_LOGIT = -1e4;

/** Turn scores are, for each piece on each cell, the placer's chances of a win and of a loss. */
export const TURN_SCORES_SIZE = 2 * 16 * 16;

export function turnScoreAt(piece: number, cell: number): number {
  return 2 * (16 * piece + cell);
}

/** For the search by questions, an evaluation is followed by the same three chances for each action. */
export function actionChancesAt(action: number): number {
  return EVALUATION_SIZE + 3 * action;
}

/** A row of `gnn` goes on with the turn scores, and then with a policy logit for each piece on each cell. */
export const TURN_SCORES = actionChancesAt(ACTIONS);
export const TURN_LOGITS = TURN_SCORES + TURN_SCORES_SIZE;

/** What an evaluator gives for a position decides its method. These are the floats in such a row. */
export const ROW_SIZES = {
  puct: EVALUATION_SIZE,
  questions: actionChancesAt(ACTIONS),
  turns: TURN_SCORES_SIZE,
  gnn: TURN_LOGITS + 16 * 16,
} as const;

export type MethodName = keyof typeof ROW_SIZES;

export interface Evaluator<Rows = Float32Array | Promise<Float32Array>> {
  readonly method: MethodName;
  /** More positions at once than this gain it nothing. */
  readonly batch: number;
  /** A row for each packed, unfinished state. The rows hold until the next call. */
  evaluate(states: Int32Array): Rows;
}

/** For code that takes one state at a time. */
export function singleEvaluator(
  method: MethodName,
  rowOf: (state: Int32Array) => Float32Array,
): Evaluator<Float32Array> {
  function evaluate(states: Int32Array): Float32Array {
    if (states.length === STATE_WORDS) return rowOf(states);
    const rows = new Float32Array((states.length / STATE_WORDS) * ROW_SIZES[method]);
    for (let index = 0; index * STATE_WORDS < states.length; index++) {
      rows.set(rowOf(states.subarray(index * STATE_WORDS, (index + 1) * STATE_WORDS)), index * ROW_SIZES[method]);
    }
    return rows;
  }
  return { method, batch: 1, evaluate };
}

const FLAT_EVALUATION = new Float32Array(EVALUATION_SIZE).with(ACTIONS + 1, 1);
const FLAT_CHANCE = 0.2;
const FLAT_ACTIONS = Float32Array.from({ length: ROW_SIZES.questions }, (_, at) =>
  at < ACTIONS ? 0 : (at - ACTIONS) % 3 === 1 ? 1 - 2 * FLAT_CHANCE : FLAT_CHANCE,
);
const FLAT_SCORES = new Float32Array(TURN_SCORES_SIZE).fill(FLAT_CHANCE);
const FLAT_GNN = Float32Array.from([...FLAT_ACTIONS, ...FLAT_SCORES, ...new Float32Array(16 * 16)]);

/** Equal priors and value 0. */
export const FLAT_EVALUATOR = singleEvaluator('puct', () => FLAT_EVALUATION);

/** For each method, an evaluator that gives every position and action the same outputs. A search on it is a model's control. */
export const UNTRAINED_EVALUATORS: Readonly<Record<MethodName, Evaluator<Float32Array>>> = {
  puct: FLAT_EVALUATOR,
  questions: singleEvaluator('questions', () => FLAT_ACTIONS),
  turns: singleEvaluator('turns', () => FLAT_SCORES),
  gnn: singleEvaluator('gnn', () => FLAT_GNN),
};

/** A value from -1 to 1 as chances. What it does not claim as a win or a loss is a draw. */
export function chancesOfValue(value: number): [win: number, draw: number, loss: number] {
  const within = Math.max(-1, Math.min(1, value));
  return [Math.max(within, 0), 1 - Math.abs(within), Math.max(-within, 0)];
}

/** In a policy that follows from chances, an action's logit is this many times that of a win less that of a loss. */
export const POLICY_SHARPNESS = 8;
