// How a batch is drawn from a replay buffer.

import { bytesOf } from '../base/bytes.ts';
import type { Random } from '../base/random.ts';
import { pick, randomBelow } from '../base/random.ts';
import { pack, packedHand, unpack } from '../env/packed.ts';
import { NONE } from '../env/position.ts';
import type { WinCondition } from '../env/rules.ts';
import { ATTRIBUTES } from '../env/rules.ts';
import { boardSymmetries, mapPosition, PIECE_SYMMETRIES } from '../env/symmetry.ts';
import { haveSameBoard } from './message-passing/batch.ts';
import { ACTION_VALUE_TARGET, joinSamples, POLICY_TARGET, SAMPLE_BYTES, SAMPLE_WORDS } from './sample.ts';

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

/** Whether the sample at word `at` places a piece on the board of the one at `before`, and comes after it in order. */
function continuesGroup(words: Int32Array, before: number, at: number): boolean {
  return haveSameBoard(words, before, at) && packedHand(words, at) > packedHand(words, before);
}

/** An example is what a batch counts: one sample, or with `inGroups` all neighbouring samples of one board. */
export function countExamples(samples: Int32Array, inGroups: boolean): number {
  let count = 0;
  for (let at = 0; at < samples.length; at += SAMPLE_WORDS)
    count += Number(!inGroups || at === 0 || !continuesGroup(samples, at - SAMPLE_WORDS, at));
  return count;
}

/** Draws examples with replacement, each as likely as any other, and gives their samples. */
export function drawExamples(replay: ReplayView, count: number, inGroups: boolean, random: Random): Int32Array {
  if (!inGroups) return drawInto(new Int32Array(count * SAMPLE_WORDS), replay, random);
  const { words, oldest, size } = replay;
  const placeOf = (age: number): number => (oldest + age * SAMPLE_WORDS) % words.length;
  const continues = (age: number): boolean =>
    age > 0 && age < size && continuesGroup(words, placeOf(age - 1), placeOf(age));
  const places: number[] = [];
  for (let drawn = 0; drawn < count; ) {
    let age = randomBelow(random, size);
    if (continues(age)) continue;
    do places.push(placeOf(age++));
    while (continues(age));
    drawn++;
  }
  return joinSamples(places.map((at) => words.subarray(at, at + SAMPLE_WORDS)));
}

/** Draws examples from a plain array of samples. */
export function drawFrom(words: Int32Array, count: number, random: Random, inGroups = false): Int32Array {
  return drawExamples({ words, oldest: 0, size: words.length / SAMPLE_WORDS }, count, inGroups, random);
}
