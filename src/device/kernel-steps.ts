// Steps of a kernel that takes its own. Every thread works on one copy of the weights, in shared memory.

import { createRandom } from '../base/random.ts';
import { fullGame, type WinCondition } from '../env/rules.ts';
import { drawInto } from '../model/drawing.ts';
import { type Losses, NO_LOSSES } from '../model/loss.ts';
import {
  CHUNK,
  createWorkspace,
  Hands,
  SLICES,
  vectorOf,
  type Workspace,
} from '../model/networks/turns/learning/shared.ts';
import { type OptimizerState, stepFactors } from '../model/optimizer.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import { type Counters, createCounters, itemsDone, shareWork } from '../node/phases.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { Learned, LearningSettings, Lesson, Stepper, Student } from './device.ts';

const PROGRESS_MS = 200;

interface Shift extends Lesson {
  readonly training: LearningSettings;
  readonly workspace: Workspace;
  readonly thread: number;
  readonly stepsBefore: number;
  readonly counters: Counters;
  /** Those of the value losses, and of the gradients' lengths. */
  readonly sums: Float64Array;
}

const WORK_SHIFT = defineTask(import.meta.url, (shift: Shift): void => {
  const { workspace, training, learningRate, stepsBefore, sums } = shift;
  const hands = new Hands(workspace, shift.condition, shift.thread);
  function learnChunk(chunk: number, step: number): void {
    const count = Math.min(CHUNK, training.batchSize - chunk * CHUNK);
    drawInto(hands.samples.subarray(0, count * SAMPLE_WORDS), shift.replay, createRandom(shift.seed, step, chunk));
    hands.learnChunk(chunk, count, training.valueWeight);
  }
  function stepPart(part: number, step: number): void {
    const gradient = { samples: training.batchSize, squares: hands.squares() };
    if (part === 0) sums.set([sums[0] + hands.loss(), sums[1] + Math.sqrt(gradient.squares) / gradient.samples]);
    hands.stepPart(part, stepFactors(training, stepsBefore + step + 1, learningRate, gradient));
  }
  shareWork(shift.counters, shift.steps, [
    { items: workspace.chunks, work: learnChunk },
    { items: SLICES, work: (slice) => hands.sumSlice(slice) },
    { items: SLICES, work: stepPart },
  ]);
});

export class KernelSteps implements Stepper {
  readonly #workspace: Workspace;
  #steps: number;

  constructor(
    private readonly student: Student,
    state: OptimizerState,
    private readonly pool: Pool,
  ) {
    this.#workspace = createWorkspace(student.network, fullGame(student.rules), student.training, state, pool.workers);
    this.#steps = state.steps;
  }

  async learn(lesson: Lesson, onProgress: (share: number) => void): Promise<Learned> {
    const workspace = this.#workspace;
    const [counters, sums] = [createCounters(), new Float64Array(new SharedArrayBuffer(16))];
    const { training } = this.student;
    const shift = {
      ...lesson,
      training,
      workspace,
      stepsBefore: this.#steps,
      counters,
      sums,
    };
    const items = lesson.steps * (workspace.chunks + 2 * SLICES);
    const timer = setInterval(() => onProgress(itemsDone(counters) / Math.max(1, items)), PROGRESS_MS);
    try {
      await Promise.all(workspace.threads.map((_, thread) => this.pool.run(WORK_SHIFT, { ...shift, thread })));
    } finally {
      clearInterval(timer);
    }
    this.#steps += lesson.steps;
    return { losses: { ...NO_LOSSES, value: sums[0] }, gradientNorms: sums[1] };
  }

  async measure(batch: Int32Array, condition: WinCondition): Promise<Losses> {
    const hands = new Hands(this.#workspace, condition, 0);
    for (let chunk = 0; chunk < this.#workspace.chunks; chunk++) {
      const samples = batch.subarray(chunk * CHUNK * SAMPLE_WORDS, (chunk + 1) * CHUNK * SAMPLE_WORDS);
      hands.samples.set(samples);
      hands.learnChunk(chunk, samples.length / SAMPLE_WORDS, 1);
    }
    return { ...NO_LOSSES, value: hands.loss() };
  }

  async state(): Promise<OptimizerState> {
    const [weights, averaged, firstMoment, secondMoment] = (
      ['weights', 'averaged', 'firstMoment', 'secondMoment'] as const
    ).map((name) => vectorOf(this.#workspace, name).slice());
    return { steps: this.#steps, weights, averaged, firstMoment, secondMoment };
  }

  dispose(): void {}
}
