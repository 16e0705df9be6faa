// The optimizer's steps for a network that TF.js differentiates. Its state lies in memory that all threads share. A step
// has three phases, whose items any thread may take: each shard's gradient, each parameter's sum, and each one's update.
// The order of every sum is fixed, so the weights do not depend on the number of threads.

import { createRandom } from '../base/random.ts';
import type { WinCondition } from '../env/rules.ts';
import { methodOf } from '../methods/index.ts';
import { addLosses, type Losses, type LossWeights, NO_LOSSES } from '../model/loss.ts';
import { definitionOf } from '../model/network.ts';
import { type OptimizerState, stepFactors } from '../model/optimizer.ts';
import { type Block, blocksOf, sumShards, updateBlock } from '../model/optimizers/update.ts';
import { joinSamples, SAMPLE_WORDS } from '../model/sample.ts';
import { augment, drawExamples } from '../model/sampling.ts';
import { type Counters, createCounters, shareWork, type WorkPhase, withProgress } from '../node/phases.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { LearnerSettings, Stepper, StepStatistics, StepsRequest, TrainingSettings } from './engine.ts';
import { gradientTensors, graphGradients, lossesFrom } from './tf/gradients.ts';
import { runnerOf } from './tf/runners.ts';
import * as tf from './tf/tfjs.ts';
import { numbersOf } from './tf/wasm-tensors.ts';

/** Each shard adds up its three losses, and then the samples that it drew. */
const SHARD_SUMS = 4;

/** All that the threads share. */
interface Workspace {
  readonly settings: LearnerSettings;
  readonly blocks: readonly Block[];
  readonly state: OptimizerState;
  /** There is one for each shard, and the first receives their sum. */
  readonly gradients: readonly Float32Array[];
  /** For each block, the squared norm of its summed gradient. */
  readonly squares: Float64Array;
  /** The shards' sums, and last the sum of the gradients' norms. */
  readonly sums: Float64Array;
}

interface StepsTask extends StepsRequest {
  readonly workspace: Workspace;
  readonly stepsBefore: number;
  readonly counters: Counters;
  /** Whether the threads compute the gradients too. Otherwise the main thread has written them. */
  readonly differentiates: boolean;
}

function lossWeightsOf({ valueWeight, actionValueWeight }: TrainingSettings): LossWeights {
  return { value: valueWeight, actionValues: actionValueWeight };
}

function drawShard(
  { network, training }: LearnerSettings,
  request: StepsRequest,
  step: number,
  shard: number,
): Int32Array {
  const edge = (each: number): number => Math.floor((each * training.batchSize) / training.shards);
  const random = createRandom(request.seed, step, shard);
  const samples = drawExamples(request.replay, edge(shard + 1) - edge(shard), methodOf(network).groupsSamples, random);
  if (!definitionOf(network).symmetric) augment(samples, request.condition, random);
  return samples;
}

function addSums({ sums }: Workspace, shard: number, losses: Float32Array, samples: Int32Array): void {
  for (const [index, each] of [...losses, samples.length / SAMPLE_WORDS].entries())
    sums[shard * SHARD_SUMS + index] += each;
}

async function gradientPhase(task: StepsTask): Promise<WorkPhase> {
  const { workspace } = task;
  const { settings, state, gradients } = workspace;
  const runner = await runnerOf(settings.network, task.condition);
  const work = (shard: number, step: number): void =>
    tf.tidy(() => {
      const samples = drawShard(settings, task, step, shard);
      const found = gradientTensors(runner, state.weights, samples, lossWeightsOf(settings.training), 'split');
      gradients[shard].set(numbersOf(found.gradients));
      addSums(workspace, shard, found.losses.dataSync<'float32'>(), samples);
    });
  return { items: gradients.length, work };
}

const TAKE_STEPS = defineTask(import.meta.url, async (task: StepsTask): Promise<void> => {
  const { settings, blocks, state, gradients, squares, sums } = task.workspace;
  const { batchSize: samples, weightDecay } = settings.training;
  function sum(block: number): void {
    squares[block] = sumShards(blocks[block], gradients);
  }
  function update(block: number, stepsSoFar: number): void {
    const gradient = { samples, squares: squares.reduce((total, each) => total + each) };
    const step = task.stepsBefore + stepsSoFar + 1;
    if (block === 0) sums[sums.length - 1] += Math.sqrt(gradient.squares) / samples;
    const factors = stepFactors(settings.training, step, task.learningRate, gradient);
    updateBlock(blocks[block], gradients[0], state, { ...factors, step, samples, weightDecay });
  }
  const phases = [sum, update].map((work) => ({ items: blocks.length, work }));
  shareWork(task.counters, task.steps, task.differentiates ? [await gradientPhase(task), ...phases] : phases);
});

function shared(length: number, numbers: ArrayLike<number> = []): Float32Array {
  const vector = new Float32Array(new SharedArrayBuffer(4 * length));
  vector.set(numbers);
  return vector;
}

function mapVectors(state: OptimizerState, map: (vector: Float32Array) => Float32Array): OptimizerState {
  const { steps, ...vectors } = state;
  return { ...state, ...Object.fromEntries(Object.entries(vectors).map(([name, vector]) => [name, map(vector)])) };
}

export class TensorStepper implements Stepper {
  readonly #workspace: Workspace;
  #steps: number;

  /** With `onMainThread`, this thread's back end computes each gradient whole, and the pool only takes the step. */
  constructor(
    settings: LearnerSettings,
    state: OptimizerState,
    private readonly pool: Pool,
    private readonly onMainThread: boolean,
  ) {
    const blocks = blocksOf(settings.network, settings.training);
    const stateSize = blocks[blocks.length - 1].state[1];
    // A new run's state has none yet.
    const preconditioners =
      state.preconditioners.length === stateSize ? state.preconditioners : new Float32Array(stateSize);
    const shards = onMainThread ? 1 : settings.training.shards;
    this.#steps = state.steps;
    this.#workspace = {
      settings: { network: settings.network, rules: settings.rules, training: settings.training },
      // The largest come first, so that the threads finish together.
      blocks: blocks.toSorted((a, b) => b.rows * b.columns - a.rows * a.columns),
      state: mapVectors({ ...state, preconditioners }, (vector) => shared(vector.length, vector)),
      gradients: Array.from({ length: shards }, () => shared(state.weights.length)),
      squares: new Float64Array(new SharedArrayBuffer(8 * blocks.length)),
      sums: new Float64Array(new SharedArrayBuffer(8 * (SHARD_SUMS * shards + 1))),
    };
  }

  async #runOnPool(request: StepsRequest, counters: Counters): Promise<void> {
    const task = { ...request, workspace: this.#workspace, stepsBefore: this.#steps, counters };
    const run = (): Promise<void> => this.pool.run(TAKE_STEPS, { ...task, differentiates: !this.onMainThread });
    await Promise.all(Array.from({ length: this.pool.workers }, run));
    this.#steps += request.steps;
  }

  async #stepOnMainThread(request: StepsRequest, step: number): Promise<void> {
    const { settings, state, gradients } = this.#workspace;
    const { network, training } = settings;
    const samples = joinSamples(
      Array.from({ length: training.shards }, (_, shard) => drawShard(settings, request, step, shard)),
    );
    const snapshot = { network, condition: request.condition, weights: state.weights };
    const found = await graphGradients(snapshot, samples, lossWeightsOf(training), 'whole');
    gradients[0].set(found.gradients);
    addSums(this.#workspace, 0, Float32Array.from(Object.values(found.losses)), samples);
    await this.#runOnPool({ ...request, steps: 1 }, createCounters());
  }

  async learn(request: StepsRequest, onProgress: (share: number) => void): Promise<StepStatistics> {
    const { blocks, gradients, sums } = this.#workspace;
    sums.fill(0);
    if (this.onMainThread) {
      for (let step = 0; step < request.steps && sums.every(Number.isFinite); step++) {
        await this.#stepOnMainThread(request, step);
        onProgress((step + 1) / request.steps);
      }
    } else {
      const items = request.steps * (gradients.length + 2 * blocks.length);
      await withProgress(items, onProgress, (counters) => this.#runOnPool(request, counters));
    }
    const ofShards = gradients.map((_, shard) => sums.subarray(shard * SHARD_SUMS));
    return {
      losses: ofShards.map(lossesFrom).reduce(addLosses, NO_LOSSES),
      samples: ofShards.reduce((total, each) => total + each[SHARD_SUMS - 1], 0),
      gradientNorms: sums[sums.length - 1],
    };
  }

  async measure(samples: Int32Array, condition: WinCondition): Promise<Losses> {
    const { settings, state, gradients } = this.#workspace;
    const snapshot = { network: settings.network, condition, weights: state.weights };
    const lossWeights = lossWeightsOf(settings.training);
    if (this.onMainThread) return (await graphGradients(snapshot, samples, lossWeights, 'whole')).losses;
    const edge = (shard: number): number =>
      SAMPLE_WORDS * Math.floor((shard * samples.length) / SAMPLE_WORDS / gradients.length);
    const parts = gradients.map((_, shard) => samples.slice(edge(shard), edge(shard + 1)));
    const losses = await Promise.all(parts.map((part) => this.pool.run(MEASURE, [snapshot, part, lossWeights])));
    return losses.reduce(addLosses);
  }

  state(): OptimizerState {
    return { ...mapVectors(this.#workspace.state, (vector) => vector.slice()), steps: this.#steps };
  }
}

const MEASURE = defineTask(
  import.meta.url,
  async (input: Parameters<typeof graphGradients>): Promise<Losses> => (await graphGradients(...input)).losses,
);
