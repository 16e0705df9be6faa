// How self-play feeds a card: thousands of positions at once, in two lanes.

import { STATE_WORDS } from '../../env/packed.ts';
import type { Snapshot } from '../../model/settings.ts';
import type { Feeding } from '../main-thread.ts';
import { evaluateWhole } from '../tf/evaluator.ts';

/** TF.js keeps a buffer of every size that it has met, so a batch is filled up to a power of 2, or to 3/4 of one. */
async function evaluateFilled(snapshot: Snapshot, states: Int32Array): Promise<Float32Array> {
  const count = states.length / STATE_WORDS;
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(count)) - 2);
  const filled = new Int32Array(Math.ceil(count / step) * step * STATE_WORDS);
  filled.set(states);
  filled.copyWithin(states.length, 0);
  const rows = await evaluateWhole(snapshot, filled);
  return rows.subarray(0, (rows.length * states.length) / filled.length);
}

export const WEBGPU_FEEDING: Feeding = { evaluate: evaluateFilled, leastBatch: 8192, lanes: 2 };
