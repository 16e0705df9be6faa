// How a batch is drawn from a replay buffer.

import { bytesOf } from '../base/bytes.ts';
import type { Random } from '../base/random.ts';
import { pick, randomBelow } from '../base/random.ts';
import { pack, packedHand, unpack } from '../env/packed.ts';
import { NONE } from '../env/position.ts';
import type { WinCondition } from '../env/rules.ts';
import { ATTRIBUTES } from '../env/rules.ts';
import { boardSymmetries, mapPosition, PIECE_SYMMETRIES } from '../env/symmetry.ts';
import { ACTION_VALUE_TARGET, POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS } from './sample.ts';
/** What another thread needs to draw from a buffer, while nothing is added to it. */
export interface ReplayView {
  readonly words: Int32Array;
  readonly oldest: number;
  readonly size: number;
}

/** Draws with replacement. It goes by age, so a buffer that was saved and refilled draws the same. */
export function drawInto(batch: Int32Array, { words, oldest, size }: ReplayView, random: Random): Int32Array {
  for (let to = 0; to < batch.length; to += SAMPLE_WORDS) {
    const from = (oldest + randomBelow(random, size) * SAMPLE_WORDS) % words.length;
    for (let word = 0; word < SAMPLE_WORDS; word++) batch[to + word] = words[from + word];
  }
  return batch;
}

/** Replaces each sample with a random symmetric one, its targets included. */
export function augment(samples: Int32Array, condition: WinCondition, random: Random): void {
  // While only some attributes can win, they may not trade places; the first 16 symmetries only swap values.
  const ofPieces = condition.attributes < ATTRIBUTES.length ? PIECE_SYMMETRIES.slice(0, 16) : PIECE_SYMMETRIES;
  for (let index = 0; index < samples.length / SAMPLE_WORDS; index++) {
    const at = index * SAMPLE_WORDS;
    const symmetry = { cells: pick(random, boardSymmetries(condition.rules)), pieces: pick(random, ofPieces) };
    const moved = packedHand(samples, at) === NONE ? symmetry.pieces : symmetry.cells;
    pack(mapPosition(symmetry, unpack(condition.rules, samples, at)), samples, at);
    for (const target of [POLICY_TARGET, ACTION_VALUE_TARGET]) {
      const bytes = bytesOf(samples).subarray(index * SAMPLE_BYTES + target, index * SAMPLE_BYTES + target + 16);
      for (const [choice, byte] of bytes.slice().entries()) bytes[moved[choice]] = byte;
    }
  }
}

/** Of samples that are in no buffer. */
export function drawFrom(words: Int32Array, count: number, random: Random): Int32Array {
  return drawInto(
    new Int32Array(count * SAMPLE_WORDS),
    { words, oldest: 0, size: words.length / SAMPLE_WORDS },
    random,
  );
}
