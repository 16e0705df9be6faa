// Random positions with the solver's labels, as samples to learn from.
import { bytesOf } from '../../base/bytes.ts';
import { createRandom, pick, type Random, randomBelow } from '../../base/random.ts';
import { MAX_OPENING, randomOpening } from '../../env/opening.ts';
import { pack } from '../../env/packed.ts';
import { isOver, legalActions, PLACE, type Position, play, sensibleActions } from '../../env/position.ts';
import { positionsOf } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { bestValue } from '../../env/suite.ts';
import { POLICY_TARGET, SAMPLE_WORDS, writeValueTarget } from '../../model/sample.ts';
import { inOrder } from '../../node/in-order.ts';
import type { Pool } from '../../node/pool.ts';
import { defineTask } from '../../node/task.ts';
import { sharedSolver } from '../solving.ts';

const MAX_JOB = 64;
const JOBS_PER_WORKER = 16;

export interface SolvedSettings {
  readonly rules: Rules;
  readonly seed: number;
  /** Both count the pieces placed. */
  readonly minPieces: number;
  readonly maxPieces: number;
}

interface Job extends SolvedSettings {
  readonly first: number;
  readonly count: number;
}

/** An unfinished position after `length` actions of random safe play. */
function randomPosition(rules: Rules, length: number, random: Random): Position {
  for (;;) {
    let taken = Math.min(length, MAX_OPENING);
    let position = positionsOf(randomOpening(rules, taken, random))[taken];
    for (; taken < length && !isOver(position); taken++) {
      position = play(position, pick(random, sensibleActions(position)));
    }
    if (!isOver(position)) return position;
  }
}

const SOLVE_SAMPLES = defineTask(import.meta.url, ({ rules, seed, minPieces, maxPieces, first, count }: Job) => {
  const samples = new Int32Array(count * SAMPLE_WORDS);
  for (let index = 0; index < count; index++) {
    // Not the stream of suites: whatever the seed, a network that learns from these has not seen its test.
    const random = createRandom(seed, 'dataset', rules, first + index);
    const position = randomPosition(
      rules,
      2 * minPieces + randomBelow(random, 2 * (maxPieces - minPieces + 1)),
      random,
    );
    const marks = sharedSolver(rules).actionValues(position);
    const best = bestValue(marks);
    const bytes = bytesOf(pack(position, samples.subarray(index * SAMPLE_WORDS)));
    for (const action of legalActions(position))
      bytes[POLICY_TARGET + (action % PLACE)] = marks[action] === best ? 255 : 0;
    writeValueTarget(bytes, 0, Number(best === 'W'), Number(best === 'L'));
  }
  return samples;
});

/** In parts, from all the pool's workers. The samples do not depend on the workers, and fewer are a prefix of more. */
export function solvedSamples(pool: Pool, total: number, settings: SolvedSettings): AsyncIterable<Int32Array> {
  const size = Math.min(MAX_JOB, Math.ceil(total / (pool.workers * JOBS_PER_WORKER)));
  function* jobs(): Generator<Job> {
    for (let first = 0; first < total; first += size)
      yield { ...settings, first, count: Math.min(size, total - first) };
  }
  // A second lane keeps a job waiting for each worker.
  return inOrder(jobs(), 2 * pool.workers, (job) => pool.run(SOLVE_SAMPLES, job));
}
