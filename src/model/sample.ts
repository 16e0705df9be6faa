import { STATE_WORDS } from '../env/packed.ts';

/**
 * A training sample is 48 bytes: a packed state, then its targets. The two targets of 16 bytes have
 * one byte for each piece when giving, and one for each cell when placing.
 */
export const SAMPLE_WORDS = 12;
export const SAMPLE_BYTES = 4 * SAMPLE_WORDS;
/** In proportion to each action's probability; all 0 when no action is better than another. */
export const POLICY_TARGET = 4 * STATE_WORDS;
/** Each action's value as in `actionValueCode`, or for the search by questions its chances; 0 where it is unknown. */
export const ACTION_VALUE_TARGET = POLICY_TARGET + 16;
/** In proportion to the chances of a win, a draw and a loss. */
export const VALUE_TARGET = ACTION_VALUE_TARGET + 16;

export function actionValueCode(value: number): number {
  return 128 + Math.round(127 * value);
}

export function actionValueOf(code: number): number {
  return (code - 128) / 127;
}

export function writeValueTarget(bytes: Uint8Array, at: number, win: number, loss: number): void {
  bytes[at + VALUE_TARGET] = Math.round(255 * win);
  bytes[at + VALUE_TARGET + 1] = Math.round(255 * Math.max(0, 1 - win - loss));
  bytes[at + VALUE_TARGET + 2] = Math.round(255 * loss);
}

/** The states of samples, packed one after another. */
export function statesOf(samples: Int32Array): Int32Array {
  const states = new Int32Array((samples.length / SAMPLE_WORDS) * STATE_WORDS);
  for (let from = 0, to = 0; to < states.length; from += SAMPLE_WORDS, to += STATE_WORDS) {
    for (let word = 0; word < STATE_WORDS; word++) states[to + word] = samples[from + word];
  }
  return states;
}

export function joinSamples(parts: readonly Int32Array[]): Int32Array {
  const joined = new Int32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}
