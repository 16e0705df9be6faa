// Samples as the rows of plain arrays that other tools train on, and back.

import { bytesOf } from '../base/bytes.ts';
import { InputError } from '../base/errors.ts';
import { encodeStates } from '../env/encoding.ts';
import { actionName, formatPosition } from '../env/notation.ts';
import { pack, packedHand, packedPiece, STATE_WORDS } from '../env/packed.ts';
import { ACTIONS, isOver, NONE, PLACE, type Position } from '../env/position.ts';
import type { Rules } from '../env/rules.ts';
import { ILLEGAL_LOGIT } from '../mcts/evaluator.ts';
import { POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS, statesOf, VALUE_TARGET } from './sample.ts';

const HAND_PLANE = 5 * 16;
/** How far from 0 arithmetic may leave a chance that is meant as 0, as in 1 - 0.9 - 0.1. */
export const ROUNDING = 1e-6;

export interface Rows {
  readonly state: Float32Array;
  readonly mask: Uint8Array;
  readonly policy: Float32Array;
  readonly value: Float32Array;
}

/** By the state's own cells and pieces, which is many times faster than `legalMask`. */
function writeMask(mask: Uint8Array, samples: Int32Array, at: number): void {
  const giving = packedHand(samples, at) === NONE;
  if (giving) mask.fill(1, 0, PLACE);
  for (let cell = 0; cell < 16; cell++) {
    const piece = packedPiece(samples, at, cell);
    if (piece !== NONE) mask[piece] = 0;
    else if (!giving) mask[PLACE + cell] = 1;
  }
}

/** False, with nothing written, if all the parts are 0. */
export function writeShares(out: Float32Array, at: number, parts: Uint8Array): boolean {
  let sum = 0;
  for (let index = 0; index < parts.length; index++) sum += parts[index];
  if (sum === 0) return false;
  for (let index = 0; index < parts.length; index++) out[at + index] = parts[index] / sum;
  return true;
}

export function rowsOf(samples: Int32Array): Rows {
  const count = samples.length / SAMPLE_WORDS;
  const bytes = bytesOf(samples);
  const mask = new Uint8Array(count * ACTIONS);
  const [policy, value] = [new Float32Array(count * ACTIONS), new Float32Array(count * 3)];
  for (let row = 0; row < count; row++) {
    const [at, first] = [row * SAMPLE_BYTES, row * ACTIONS];
    const legal = mask.subarray(first, first + ACTIONS);
    writeMask(legal, samples, row * SAMPLE_WORDS);
    const half = packedHand(samples, row * SAMPLE_WORDS) === NONE ? 0 : PLACE;
    const target = bytes.subarray(at + POLICY_TARGET, at + POLICY_TARGET + 16);
    // Where no action is better than another, the policy is even.
    if (!writeShares(policy, first + half, target)) writeShares(policy, first, legal);
    writeShares(value, row * 3, bytes.subarray(at + VALUE_TARGET, at + VALUE_TARGET + 3));
  }
  return { state: encodeStates(statesOf(samples), count), mask, policy, value };
}

/** Reads the cells and the hand, and trusts them only if they give the same planes again. */
function positionOf(planes: Float32Array, rules: Rules): Position {
  const cells: number[] = [];
  for (let cell = 0; cell < 16; cell++) {
    let piece = 0;
    for (let bit = 0; bit < 4; bit++) piece |= Number(planes[16 * bit + cell] > 0) << bit;
    cells.push(planes[cell] === 0 ? NONE : piece);
  }
  const position = { rules, cells, hand: planes.subarray(HAND_PLANE, HAND_PLANE + 16).indexOf(1) };
  const pieces = [...cells, position.hand].filter((piece) => piece !== NONE);
  const encoded = encodeStates(pack(position), 1);
  let same = new Set(pieces).size === pieces.length;
  for (let at = 0; at < planes.length; at++) same &&= planes[at] === encoded[at];
  if (!same) throw new InputError('"state" does not hold the planes of a position');
  if (isOver(position)) throw new InputError(`the game is over in "${formatPosition(position)}"`);
  return position;
}

/** The largest becomes 255. */
function writeTarget(bytes: Uint8Array, at: number, name: string, shares: Float32Array): void {
  let top = 0;
  for (const share of shares) {
    if (!(Number.isFinite(share) && share >= -ROUNDING))
      throw new InputError(`"${name}" holds ${share}, which is no probability`);
    top = Math.max(top, share);
  }
  if (top <= ROUNDING) return;
  for (let index = 0; index < shares.length; index++)
    bytes[at + index] = Math.round((255 * Math.max(0, shares[index])) / top);
}

/** Fills `sample` from one row. A policy or a value of all 0 is no target. */
export function readRow({ state, policy, value }: Omit<Rows, 'mask'>, rules: Rules, sample: Int32Array): void {
  const position = positionOf(state, rules);
  pack(position, sample);
  const legal = new Uint8Array(ACTIONS);
  writeMask(legal, sample, 0);
  const illegal = policy.findIndex((share, action) => !legal[action] && !(Math.abs(share) <= ROUNDING));
  if (illegal >= 0) {
    const action = `action ${illegal} (${actionName(illegal)})`;
    throw new InputError(`"policy" is not 0 for ${action}, which is illegal in "${formatPosition(position)}"`);
  }
  const half = position.hand === NONE ? 0 : PLACE;
  writeTarget(bytesOf(sample), POLICY_TARGET, 'policy', policy.subarray(half, half + 16));
  writeTarget(bytesOf(sample), VALUE_TARGET, 'value', value);
}

/** [count, 32]: 1 for the legal actions of packed states. */
export function legalMasks(states: Int32Array): Uint8Array {
  const count = states.length / STATE_WORDS;
  const masks = new Uint8Array(count * ACTIONS);
  for (let row = 0; row < count; row++) writeMask(masks.subarray(row * ACTIONS), states, row * STATE_WORDS);
  return masks;
}

/** Masks the illegal actions in an evaluator's rows for these states, and gives the rows. */
export function maskIllegal(rows: Float32Array, states: Int32Array): Float32Array {
  const legal = legalMasks(states);
  const size = (rows.length * ACTIONS) / legal.length;
  for (let at = 0; at < legal.length; at++) {
    if (!legal[at]) rows[Math.floor(at / ACTIONS) * size + (at % ACTIONS)] = ILLEGAL_LOGIT;
  }
  return rows;
}
