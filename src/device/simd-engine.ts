// The engine of `turns`. Its SIMD kernel evaluates on every thread, and takes AdamW's steps on one copy of the weights
// in shared memory.

import { createRandom } from '../base/random.ts';
import { fullGame, type WinCondition } from '../env/rules.ts';
import { type Losses, NO_LOSSES } from '../model/loss.ts';
import {
  CHUNK,
  createWorkspace,
  SLICES,
  vectorOf,
  type Workspace,
  WorkspaceThread,
} from '../model/networks/turns/learning/shared.ts';
import { type OptimizerState, stepFactors } from '../model/optimizer.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import { drawInto } from '../model/sampling.ts';
import { type Counters, shareWork, withProgress } from '../node/phases.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { Backend } from './backend.ts';
import type {
  Engine,
  EngineSettings,
  LearnerSettings,
  Stepper,
  StepStatistics,
  StepsRequest,
  TrainingSettings,
} from './engine.ts';
import { tensorEngine } from './tensor-engine.ts';

interface ThreadTask extends StepsRequest {
  readonly training: TrainingSettings;
  readonly workspace: Workspace;
  readonly threadNumber: number;
  readonly stepsBefore: number;
  readonly counters: Counters;
  /** The threads add up the value losses and the gradients' norms here. */
  readonly sums: Float64Array;
}

const TAKE_STEPS = defineTask(import.meta.url, (task: ThreadTask): void => {
  const { workspace, training, learningRate, stepsBefore, sums } = task;
  const thread = new WorkspaceThread(workspace, task.condition, task.threadNumber);
  function learnChunk(chunk: number, step: number): void {
    const count = Math.min(CHUNK, training.batchSize - chunk * CHUNK);
    drawInto(thread.samples.subarray(0, count * SAMPLE_WORDS), task.replay, createRandom(task.seed, step, chunk));
    thread.learnChunk(chunk, count, training.valueWeight);
  }
  function stepPart(part: number, step: number): void {
    const gradient = { samples: training.batchSize, squares: thread.squares() };
    if (part === 0) sums.set([sums[0] + thread.loss(), sums[1] + Math.sqrt(gradient.squares) / gradient.samples]);
    thread.stepPart(part, stepFactors(training, stepsBefore + step + 1, learningRate, gradient));
  }
  shareWork(task.counters, task.steps, [
    { items: workspace.chunks, work: learnChunk },
    { items: SLICES, work: (slice) => thread.sumSlice(slice) },
    { items: SLICES, work: stepPart },
  ]);
});

class SimdStepper implements Stepper {
  readonly #workspace: Workspace;
  #steps: number;

  constructor(
    private readonly settings: LearnerSettings,
    state: OptimizerState,
    private readonly pool: Pool,
  ) {
    this.#workspace = createWorkspace(
      settings.network,
      fullGame(settings.rules),
      settings.training,
      state,
      pool.workers,
    );
    this.#steps = state.steps;
  }

  async learn(request: StepsRequest, onProgress: (share: number) => void): Promise<StepStatistics> {
    const workspace = this.#workspace;
    const sums = new Float64Array(new SharedArrayBuffer(16));
    const { training } = this.settings;
    const task = { ...request, training, workspace, stepsBefore: this.#steps, sums };
    await withProgress(request.steps * (workspace.chunks + 2 * SLICES), onProgress, (counters) =>
      Promise.all(
        workspace.threads.map((_, threadNumber) => this.pool.run(TAKE_STEPS, { ...task, counters, threadNumber })),
      ),
    );
    this.#steps += request.steps;
    return {
      losses: { ...NO_LOSSES, value: sums[0] },
      samples: request.steps * training.batchSize,
      gradientNorms: sums[1],
    };
  }

  async measure(batch: Int32Array, condition: WinCondition): Promise<Losses> {
    const thread = new WorkspaceThread(this.#workspace, condition, 0);
    for (let chunk = 0; chunk < this.#workspace.chunks; chunk++) {
      const samples = batch.subarray(chunk * CHUNK * SAMPLE_WORDS, (chunk + 1) * CHUNK * SAMPLE_WORDS);
      thread.samples.set(samples);
      thread.learnChunk(chunk, samples.length / SAMPLE_WORDS, 1);
    }
    return { ...NO_LOSSES, value: thread.loss() };
  }

  state(): OptimizerState {
    const [weights, averaged, firstMoment, secondMoment] = (
      ['weights', 'averaged', 'firstMoment', 'secondMoment'] as const
    ).map((name) => vectorOf(this.#workspace, name).slice());
    return { steps: this.#steps, weights, averaged, firstMoment, secondMoment, preconditioners: new Float32Array() };
  }
}

export function simdEngine(settings: EngineSettings, backend: Backend, pool: Pool): Engine {
  // With another back end or optimizer, TF.js learns, and the kernel still evaluates.
  const learns = backend.name === 'wasm' && settings.training.optimizer === 'adamw';
  return {
    backend,
    description: learns ? 'its own SIMD kernel, not TF.js' : 'its own SIMD kernel and TF.js',
    leastBatch: 1,
    leastGames: 1,
    run: (task, input) => pool.run(task, input),
    stepper: learns ? (state) => new SimdStepper(settings, state, pool) : tensorEngine(settings, backend, pool).stepper,
  };
}
