// The targets that the methods share, read from the bytes of samples.

import { bytesOf } from '../base/bytes.ts';
import { packedHand, STATE_WORDS } from '../env/packed.ts';
import { ACTIONS, NONE, PLACE } from '../env/position.ts';
import type { Target } from '../model/loss.ts';
import { ACTION_VALUE_TARGET, POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS, VALUE_TARGET } from '../model/sample.ts';
import { legalMasks, writeShares } from '../model/sample-rows.ts';
import { CHANCES_BY_CODE } from './chances-code.ts';

/** Calls `write` with each sample's bytes, and the first of the 16 actions that it chooses among. */
export function forEachSample(
  samples: Int32Array,
  write: (bytes: Uint8Array, row: number, firstAction: number) => void,
): void {
  const all = bytesOf(samples);
  for (let row = 0; row * SAMPLE_WORDS < samples.length; row++) {
    write(all.subarray(row * SAMPLE_BYTES), row, packedHand(samples, row * SAMPLE_WORDS) === NONE ? 0 : PLACE);
  }
}

/** Only a search leaves chances for a sample's actions. A game record or a dataset has none. */
export function isSearched(bytes: Uint8Array): boolean {
  for (let choice = 0; choice < 16; choice++) if (bytes[ACTION_VALUE_TARGET + choice] !== 0) return true;
  return false;
}

/** The policy is trained among the legal actions, or with `amongSearched` among those to which a search gave a share. */
export function policyTarget(samples: Int32Array, { amongSearched = false }: { amongSearched?: boolean } = {}): Target {
  const shares = new Float32Array((samples.length / SAMPLE_WORDS) * ACTIONS);
  const counts = new Float32Array(samples.length / SAMPLE_WORDS);
  const mask = new Float32Array(shares.length);
  forEachSample(samples, (bytes, row, firstAction) => {
    const first = row * ACTIONS + firstAction;
    counts[row] = Number(writeShares(shares, first, bytes.subarray(POLICY_TARGET, POLICY_TARGET + 16)));
    if (amongSearched && isSearched(bytes))
      for (let at = first; at < first + 16; at++) mask[at] = Number(shares[at] > 0);
    else mask.set(legalMasks(samples.subarray(row * SAMPLE_WORDS, row * SAMPLE_WORDS + STATE_WORDS)), row * ACTIONS);
  });
  return { weight: 1, shares, counts, mask };
}

/** A sample has about five known actions, so that its loss has the size of one. */
const ACTION_SHARE = 1 / 5;

/** Each action's chances, where they are known. Without a search, the favourite actions have the position's. */
export function chancesTarget(samples: Int32Array, weight: number): Target {
  const counts = new Float32Array((samples.length / SAMPLE_WORDS) * ACTIONS);
  const shares = new Float32Array(3 * counts.length);
  const value = new Float32Array(3);
  forEachSample(samples, (bytes, row, firstAction) => {
    const isDemonstration = !isSearched(bytes) && writeShares(value, 0, bytes.subarray(VALUE_TARGET, VALUE_TARGET + 3));
    for (let choice = 0; choice < 16; choice++) {
      const code = bytes[ACTION_VALUE_TARGET + choice];
      if (isDemonstration ? bytes[POLICY_TARGET + choice] < 255 : code === 0) continue;
      const action = row * ACTIONS + firstAction + choice;
      counts[action] = ACTION_SHARE;
      for (let outcome = 0; outcome < 3; outcome++)
        shares[3 * action + outcome] =
          ACTION_SHARE * (isDemonstration ? value[outcome] : CHANCES_BY_CODE[3 * code + outcome]);
    }
  });
  return { weight, shares, counts };
}

export function valueTarget(
  samples: Int32Array,
  weight: number,
  skipsPlacing: (bytes: Uint8Array) => boolean = () => false,
): Target {
  const shares = new Float32Array((samples.length / SAMPLE_WORDS) * 3);
  const counts = new Float32Array(samples.length / SAMPLE_WORDS);
  forEachSample(samples, (bytes, row, firstAction) => {
    if (firstAction === PLACE && skipsPlacing(bytes)) return;
    counts[row] = Number(writeShares(shares, row * 3, bytes.subarray(VALUE_TARGET, VALUE_TARGET + 3)));
  });
  return { weight, shares, counts };
}
