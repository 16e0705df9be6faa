// Work that pauses whenever it needs an evaluation, such as a search or a game, and the two ways to feed it.
import { STATE_WORDS } from '../env/packed.ts';
import type { EvaluationCache } from './cache.ts';
import { type Evaluator, ROW_SIZES } from './evaluator.ts';

/** It yields a packed state, and is resumed with the network's outputs for it: a row, as evaluator.ts lays it out. */
export type Coroutine<Result> = Generator<Int32Array, Result, Float32Array>;

/** Runs one coroutine to its end. It ends without a promise if the evaluator makes none. */
export function runOne<Result>(
  work: Coroutine<Result>,
  evaluator: Evaluator,
  row?: Float32Array,
): Result | Promise<Result> {
  for (let step = work.next(row as Float32Array); ; ) {
    if (step.done) return step.value;
    const rows = evaluator.evaluate(step.value);
    if (rows instanceof Promise) return rows.then((late) => runOne(work, evaluator, late));
    step = work.next(rows);
  }
}

export interface Finished<Result> {
  readonly result: Result;
  readonly evaluations: number;
}

/** Runs many coroutines, with a state from each in every batch. One that ends makes room for the next. */
export async function runBatched<Result>(
  works: readonly Coroutine<Result>[],
  evaluator: Evaluator,
  cache?: EvaluationCache,
): Promise<Finished<Result>[]> {
  const finished = new Array<Finished<Result>>(works.length);
  const evaluations = new Int32Array(works.length);
  const rowSize = ROW_SIZES[evaluator.method];
  const atOnce = Math.min(evaluator.batch, works.length);
  const states = new Int32Array(atOnce * STATE_WORDS);
  const waiting = new Int32Array(atOnce);
  let count = 0;

  function goOn(index: number, row?: Float32Array): void {
    for (let known = row; ; ) {
      const step = works[index].next(known as Float32Array);
      if (step.done) {
        finished[index] = { result: step.value, evaluations: evaluations[index] };
        return;
      }
      known = cache?.find(step.value);
      if (known) continue;
      evaluations[index]++;
      states.set(step.value, count * STATE_WORDS);
      waiting[count++] = index;
      return;
    }
  }

  for (let started = 0; ; ) {
    while (count < atOnce && started < works.length) goOn(started++);
    if (count === 0) return finished;
    const asked = count;
    const batch = asked === atOnce ? states : states.subarray(0, asked * STATE_WORDS);
    const answer = evaluator.evaluate(batch);
    const rows = answer instanceof Promise ? await answer : answer;
    cache?.store(batch, rows);
    count = 0;
    for (let at = 0; at < asked; at++)
      goOn(waiting[at], asked > 1 ? rows.subarray(at * rowSize, (at + 1) * rowSize) : rows);
  }
}
