// Which token of which head gives each output of a state. stock.ts makes the same choice in tensor operations.

import { packedHand, STATE_WORDS } from '../../env/packed.ts';
import { ACTIONS, NONE, PLACE } from '../../env/position.ts';
import { actionChancesAt, ROW_SIZES, TURN_LOGITS, TURN_SCORES, turnScoreAt } from '../../mcts/evaluator.ts';
import type { TokenBatch } from './batch.ts';
import { HEAD_WIDTH, type MessagePassing } from './layer.ts';

/** Where the gives, the placements and the value start in some array of floats. */
export type HeadStarts = readonly number[];

/** A mask with every bit set. */
const ALL_PIECES = -1;

/** Each `from` is the place of a token's policy logit. Its logits of a win, a draw and a loss follow. */
interface OutputVisitor {
  action?(state: number, action: number, from: number): void;
  /** A reversed token has the other side's chances. */
  value?(state: number, from: number, isReversed: boolean): void;
  turn?(state: number, piece: number, cell: number, from: number): void;
}

/** An output that has no live token is not visited, and its logits are 0. */
function visitOutputs(network: MessagePassing, batch: TokenBatch, starts: HeadStarts, visit: OutputVisitor): void {
  const { heads, scoresTurns } = network;
  for (let state = 0; state < batch.positionOf.length; state++) {
    const [position, hand] = [batch.positionOf[state], packedHand(batch.states, state * STATE_WORDS)];
    batch.forEachToken(heads.gives.kind, position, ALL_PIECES, (token, _, piece) => {
      const from = starts[0] + HEAD_WIDTH * token;
      visit.action?.(state, piece, from);
      // The side that holds a piece has the opposite chances of the side that gave it.
      if (scoresTurns && piece === hand) visit.value?.(state, from, true);
    });
    const inHand = hand === NONE ? 0 : 1 << hand;
    // Of all turns, only those of the piece in hand are this state's actions.
    const pieces = scoresTurns && !visit.turn ? inHand : ALL_PIECES;
    batch.forEachToken(heads.placements.kind, position, pieces, (token, cell, piece) => {
      const from = starts[1] + HEAD_WIDTH * token;
      if (!scoresTurns || piece === hand) visit.action?.(state, PLACE + cell, from);
      if (scoresTurns) visit.turn?.(state, piece, cell, from);
    });
    if (!scoresTurns || hand === NONE) visit.value?.(state, starts[2] + HEAD_WIDTH * position, false);
  }
}

/** The logits that are trained, for each state: [32] of the policy, [3] of the value, and [32, 3] of the actions. */
export const TRAINED_SHAPES = [[ACTIONS], [3], [ACTIONS, 3]] as const;

/** Calls `pair` with a trained logit's number in TRAINED_SHAPES, its place in that tensor and its place among the heads. */
export function pairTrainedLogits(
  network: MessagePassing,
  batch: TokenBatch,
  starts: HeadStarts,
  pair: (tensor: number, at: number, from: number) => void,
): void {
  visitOutputs(network, batch, starts, {
    action(state, action, from) {
      const at = state * ACTIONS + action;
      pair(0, at, from);
      for (let outcome = 0; outcome < 3; outcome++) pair(2, 3 * at + outcome, from + 1 + outcome);
    },
    value(state, from, isReversed) {
      for (let outcome = 0; outcome < 3; outcome++)
        pair(1, 3 * state + outcome, from + (isReversed ? 3 - outcome : 1 + outcome));
    },
  });
}

export function rowSizeOf({ scoresTurns }: MessagePassing): number {
  return scoresTurns ? ROW_SIZES.gnn : ROW_SIZES.questions;
}

/** Writes an evaluator's row for each state of the batch. Illegal actions are not yet masked. */
export function writeRows(
  network: MessagePassing,
  batch: TokenBatch,
  floats: Float32Array,
  starts: HeadStarts,
  rows: Float32Array,
): void {
  const size = rowSizeOf(network);
  function writeChances(from: number, winAt: number, lossAt: number, drawAt?: number): void {
    const top = Math.max(floats[from + 1], floats[from + 2], floats[from + 3]);
    const win = Math.exp(floats[from + 1] - top);
    const draw = Math.exp(floats[from + 2] - top);
    const loss = Math.exp(floats[from + 3] - top);
    rows[winAt] = win / (win + draw + loss);
    rows[lossAt] = loss / (win + draw + loss);
    if (drawAt !== undefined) rows[drawAt] = draw / (win + draw + loss);
  }
  for (let at = 0; at < rows.length; at += size)
    rows.fill(0, at, at + size).fill(1 / 3, at + ACTIONS, at + Math.min(size, TURN_LOGITS));
  visitOutputs(network, batch, starts, {
    action(state, action, from) {
      const at = state * size + actionChancesAt(action);
      rows[state * size + action] = floats[from];
      writeChances(from, at, at + 2, at + 1);
    },
    value(state, from, isReversed) {
      const draw = state * size + ACTIONS + 1;
      writeChances(from, isReversed ? draw + 1 : draw - 1, isReversed ? draw - 1 : draw + 1, draw);
    },
    turn(state, piece, cell, from) {
      const at = state * size + TURN_SCORES + turnScoreAt(piece, cell);
      rows[state * size + TURN_LOGITS + 16 * piece + cell] = floats[from];
      writeChances(from, at, at + 1);
    },
  });
}
