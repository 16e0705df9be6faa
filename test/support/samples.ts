import fc from 'fast-check';
import { bytesOf } from '../../src/base/bytes.ts';
import { createRandom, randomBelow } from '../../src/base/random.ts';
import { pack, STATE_WORDS } from '../../src/env/packed.ts';
import { legalActions } from '../../src/env/position.ts';
import { fullGame } from '../../src/env/rules.ts';
import { runOne } from '../../src/mcts/coroutine.ts';
import { METHODS } from '../../src/methods/index.ts';
import {
  ACTION_VALUE_TARGET,
  POLICY_TARGET,
  SAMPLE_BYTES,
  SAMPLE_WORDS,
  writeValueTarget,
} from '../../src/model/sample.ts';
import { anyPositions, safePositions } from './positions.ts';

/** Positions of every stage, with and without wins at once. */
export function mixedPositions(rules, count) {
  const either = fc.oneof(anyPositions, safePositions(0, 28)).filter((position) => position.rules === rules);
  return fc.sample(either, { numRuns: count, seed: 1 });
}

export function packAll(positions, words = STATE_WORDS) {
  const states = new Int32Array(positions.length * words);
  for (const [index, position] of positions.entries()) pack(position, states, index * words);
  return states;
}

/** The policy and the value of each position. */
export function evaluateAll(evaluator, positions, condition) {
  if (evaluator.method === 'puct') return evaluator.evaluate(packAll(positions)).slice();
  const { predict } = METHODS[evaluator.method];
  return Float32Array.from(
    positions.flatMap((position) => [
      ...runOne(predict(condition ?? fullGame(position.rules), pack(position)), evaluator).subarray(0, 35),
    ]),
  );
}

/** Samples with random targets on the legal actions; every fifth has no policy target. */
export function randomSamples(positions) {
  const random = createRandom('targets');
  const samples = packAll(positions, SAMPLE_WORDS);
  const bytes = bytesOf(samples);
  for (const [index, position] of positions.entries()) {
    const at = index * SAMPLE_BYTES;
    for (const action of legalActions(position)) {
      if (index % 5 > 0) bytes[at + POLICY_TARGET + (action % 16)] = randomBelow(random, 256);
      if (random() < 0.5) bytes[at + ACTION_VALUE_TARGET + (action % 16)] = randomBelow(random, 254);
    }
    writeValueTarget(bytes, at, random() / 2, random() / 2);
  }
  return samples;
}

export function largestDifference(a, b) {
  if (a.length !== b.length) throw new Error(`lengths differ: ${a.length} and ${b.length}`);
  return a.reduce((largest, value, index) => Math.max(largest, Math.abs(value - b[index])), 0);
}

/** The distance between two gradients, as a share of the second one's length. */
export function relativeDistance(a, b) {
  const length = (vector) => Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return length(a.map((value, index) => value - b[index])) / length(b);
}
