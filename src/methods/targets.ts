// The targets that the methods share, read from the bytes of samples.

import { bytesOf } from '../base/bytes.ts';
import { packedHand } from '../env/packed.ts';
import { ACTIONS, NONE, PLACE } from '../env/position.ts';
import type { Target } from '../model/loss.ts';
import { POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS, statesOf, VALUE_TARGET } from '../model/sample.ts';
import { legalMasks, writeShares } from '../model/sample-rows.ts';

/** Calls `write` with each sample's bytes, and the first of the 16 actions that it chooses among. */
export function forEachSample(
  samples: Int32Array,
  write: (bytes: Uint8Array, row: number, half: number) => void,
): void {
  const all = bytesOf(samples);
  for (let row = 0; row * SAMPLE_WORDS < samples.length; row++) {
    write(all.subarray(row * SAMPLE_BYTES), row, packedHand(samples, row * SAMPLE_WORDS) === NONE ? 0 : PLACE);
  }
}

export function policyTarget(samples: Int32Array): Target {
  const shares = new Float32Array((samples.length / SAMPLE_WORDS) * ACTIONS);
  const counts = new Float32Array(samples.length / SAMPLE_WORDS);
  forEachSample(samples, (bytes, row, half) => {
    counts[row] = Number(writeShares(shares, row * ACTIONS + half, bytes.subarray(POLICY_TARGET, POLICY_TARGET + 16)));
  });
  return { weight: 1, shares, counts, mask: new Float32Array(legalMasks(statesOf(samples))) };
}

export function valueTarget(
  samples: Int32Array,
  weight: number,
  { givingOnly = false }: { givingOnly?: boolean } = {},
): Target {
  const shares = new Float32Array((samples.length / SAMPLE_WORDS) * 3);
  const counts = new Float32Array(samples.length / SAMPLE_WORDS);
  forEachSample(samples, (bytes, row, half) => {
    if (half === PLACE && givingOnly) return;
    counts[row] = Number(writeShares(shares, row * 3, bytes.subarray(VALUE_TARGET, VALUE_TARGET + 3)));
  });
  return { weight, shares, counts };
}
