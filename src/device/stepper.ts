// The optimizer's steps for a network that TF.js differentiates. Its state lies in memory that all threads share. A step
// has three phases, whose items any thread may take: each shard's gradient, each parameter's sum, and each one's update.
// The order of every sum is fixed, so the weights do not depend on the number of threads.

import { createRandom } from '../base/random.ts';
import type { WinCondition } from '../env/rules.ts';
import { methodOf } from '../methods/index.ts';
import { addLosses, type Losses, type LossWeights, NO_LOSSES } from '../model/loss.ts';
import { definitionOf } from '../model/network.ts';
import { type OptimizerState, stepFactors } from '../model/optimizer.ts';
import { type ParameterSlice, slicesOf, sumShards, updateSlice } from '../model/optimizers/update.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import { augment, drawExamples } from '../model/sampling.ts';
import type { Snapshot } from '../model/settings.ts';
import { type Counters, shareWork, type WorkPhase, withProgress } from '../node/phases.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask, sharedCopy } from '../node/task.ts';
import type {
  LearnerSettings,
  OffloadName,
  Stepper,
  StepStatistics,
  StepsRequest,
  TrainingSettings,
} from './engine.ts';
import { type GradientClient, GradientServer, type Shard, servedPhase } from './gradient-server.ts';
import { OFFLOADS } from './offload.ts';
import { gradientTensors, graphGradients, lossesFrom } from './tf/gradients.ts';
import { loadParameters } from './tf/parameters.ts';
import { runnerOf } from './tf/runners.ts';
import * as tf from './tf/tfjs.ts';
import { numbersOf } from './tf/wasm-tensors.ts';

/** Each shard adds up its three losses, and then the samples that it drew. */
const SHARD_SUMS = 4;

/** All that the threads share. */
interface Workspace {
  readonly settings: LearnerSettings;
  readonly slices: readonly ParameterSlice[];
  readonly state: OptimizerState;
  /** There is one for each shard, and the first receives their sum. */
  readonly gradients: readonly Float32Array[];
  /** For each slice, the squared norm of its summed gradient. */
  readonly squares: Float64Array;
  /** The shards' sums, and last the sum of the gradients' norms. */
  readonly sums: Float64Array;
}

interface StepsTask extends StepsRequest {
  readonly workspace: Workspace;
  readonly stepsBefore: number;
  readonly counters: Counters;
  /** It is set where the main thread computes the gradients. */
  readonly served?: { readonly offload: OffloadName; readonly client: GradientClient };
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

function addSums({ sums }: Workspace, shard: number, losses: Iterable<number>, samples: number): void {
  for (const [index, each] of [...losses, samples].entries()) sums[shard * SHARD_SUMS + index] += each;
}

async function gradientPhase(task: StepsTask): Promise<WorkPhase> {
  const { workspace } = task;
  const { settings, state, gradients } = workspace;
  const runner = await runnerOf(settings.network, task.condition);
  function work(shard: number, step: number): void {
    const parameters = loadParameters(runner, state.weights, task.stepsBefore + step);
    tf.tidy(() => {
      const samples = drawShard(settings, task, step, shard);
      const found = gradientTensors(runner, parameters, samples, lossWeightsOf(settings.training), 'split');
      gradients[shard].set(numbersOf(found.gradients));
      addSums(workspace, shard, found.losses.dataSync<'float32'>(), samples.length / SAMPLE_WORDS);
    });
  }
  return { items: gradients.length, work };
}

function snapshotOf({ settings, state }: Workspace, condition: WinCondition): Snapshot {
  return { network: settings.network, condition, weights: state.weights };
}

/** All that a thread needs to prepare a shard for the main thread. */
type Preparing = Pick<Workspace, 'settings'> & { readonly offload: OffloadName; readonly snapshot: Snapshot };

function prepare({ settings, offload, snapshot }: Preparing, samples: Int32Array): Shard['part'] {
  return OFFLOADS[offload].prepare(snapshot, samples, lossWeightsOf(settings.training));
}

function prepareShard(preparing: Preparing, request: StepsRequest, step: number, number: number): Shard {
  const samples = drawShard(preparing.settings, request, step, number);
  return { number, samples: samples.length / SAMPLE_WORDS, part: prepare(preparing, samples) };
}

const PREPARE = defineTask(import.meta.url, (input: Parameters<typeof prepare>) => prepare(...input));
const PREPARE_SHARD = defineTask(import.meta.url, (input: Parameters<typeof prepareShard>) => prepareShard(...input));

function firstPhase(task: StepsTask): WorkPhase | Promise<WorkPhase> {
  const { workspace, served, steps } = task;
  if (!served) return gradientPhase(task);
  const { settings } = workspace;
  const preparing = { settings, offload: served.offload, snapshot: snapshotOf(workspace, task.condition) };
  return servedPhase(served.client, { steps, shards: settings.training.shards }, (step, shard) =>
    prepareShard(preparing, task, step, shard),
  );
}

const TAKE_STEPS = defineTask(import.meta.url, async (task: StepsTask): Promise<void> => {
  const { settings, slices, state, gradients, squares, sums } = task.workspace;
  const { batchSize: samples, weightDecay } = settings.training;
  function sum(slice: number): void {
    squares[slice] = sumShards(slices[slice], gradients);
  }
  function update(slice: number, stepsSoFar: number): void {
    const gradient = { samples, squares: squares.reduce((total, each) => total + each) };
    const step = task.stepsBefore + stepsSoFar + 1;
    if (slice === 0) sums[sums.length - 1] += Math.sqrt(gradient.squares) / samples;
    const factors = stepFactors(settings.training, step, task.learningRate, gradient);
    updateSlice(slices[slice], gradients[0], state, { ...factors, step, samples, weightDecay });
  }
  const phases = [sum, update].map((work) => ({ items: slices.length, work }));
  shareWork(task.counters, task.steps, [await firstPhase(task), ...phases]);
});

function mapVectors(state: OptimizerState, map: (vector: Float32Array) => Float32Array): OptimizerState {
  const { steps, ...vectors } = state;
  return { ...state, ...Object.fromEntries(Object.entries(vectors).map(([name, vector]) => [name, map(vector)])) };
}

export class TensorStepper implements Stepper {
  readonly #workspace: Workspace;
  #steps: number;

  /** With `offload`, this thread's back end computes each gradient whole, and the pool does all the rest. */
  constructor(
    settings: LearnerSettings,
    state: OptimizerState,
    private readonly pool: Pool,
    private readonly offload?: OffloadName,
  ) {
    const slices = slicesOf(settings.network, settings.training);
    const stateSize = slices[slices.length - 1].state[1];
    // A new run's state has none yet.
    const preconditioners =
      state.preconditioners.length === stateSize ? state.preconditioners : new Float32Array(stateSize);
    const shards = offload ? 1 : settings.training.shards;
    this.#steps = state.steps;
    this.#workspace = {
      settings: { network: settings.network, rules: settings.rules, training: settings.training },
      // The largest come first, so that the threads finish together.
      slices: slices.toSorted((a, b) => b.rows * b.columns - a.rows * a.columns),
      state: mapVectors({ ...state, preconditioners }, sharedCopy),
      gradients: Array.from({ length: shards }, () => sharedCopy(new Float32Array(state.weights.length))),
      squares: new Float64Array(new SharedArrayBuffer(8 * slices.length)),
      sums: new Float64Array(new SharedArrayBuffer(8 * (SHARD_SUMS * shards + 1))),
    };
  }

  async #runOnPool(request: StepsRequest, counters: Counters, connect?: () => StepsTask['served']): Promise<void> {
    const task = { ...request, workspace: this.#workspace, stepsBefore: this.#steps, counters };
    const run = (served: StepsTask['served']): Promise<void> =>
      this.pool.run(TAKE_STEPS, { ...task, served }, served && [served.client.port]);
    await Promise.all(Array.from({ length: this.pool.workers }, () => run(connect?.())));
    this.#steps += request.steps;
  }

  #differentiate({ settings, offload, snapshot }: Preparing, parts: readonly Shard['part'][]): Promise<Losses> {
    const [sum] = this.#workspace.gradients;
    return OFFLOADS[offload].differentiate(snapshot, parts, lossWeightsOf(settings.training), sum);
  }

  /** Runs the steps on the pool, with this thread as its gradient server. */
  async #runServed(offload: OffloadName, request: StepsRequest, counters: Counters): Promise<void> {
    const workspace = this.#workspace;
    const { settings } = workspace;
    const preparing = { settings, offload, snapshot: snapshotOf(workspace, request.condition) };
    const server = new GradientServer(settings.training.shards, async (shards) => {
      const parts = shards.map(({ part }) => part);
      const samples = shards.reduce((sum, shard) => sum + shard.samples, 0);
      addSums(workspace, 0, Object.values(await this.#differentiate(preparing, parts)), samples);
    });
    try {
      await Promise.all(
        Array.from({ length: request.steps > 0 ? settings.training.shards : 0 }, async (_, number) =>
          server.receive({ step: 0, shard: await this.pool.run(PREPARE_SHARD, [preparing, request, 0, number]) }),
        ),
      );
      await this.#runOnPool(request, counters, () => ({ offload, client: server.connect() }));
    } catch (error) {
      throw server.fault ?? error;
    } finally {
      server.close();
    }
  }

  async learn(request: StepsRequest, onProgress: (share: number) => void): Promise<StepStatistics> {
    const { offload } = this;
    const { settings, slices, gradients, sums } = this.#workspace;
    sums.fill(0);
    const items = request.steps * (Number(offload !== undefined) + settings.training.shards + 2 * slices.length);
    await withProgress(items, onProgress, (counters) =>
      offload ? this.#runServed(offload, request, counters) : this.#runOnPool(request, counters),
    );
    const ofShards = gradients.map((_, shard) => sums.subarray(shard * SHARD_SUMS));
    return {
      losses: ofShards.map(lossesFrom).reduce(addLosses, NO_LOSSES),
      samples: ofShards.reduce((total, each) => total + each[SHARD_SUMS - 1], 0),
      gradientNorms: sums[sums.length - 1],
    };
  }

  async measure(samples: Int32Array, condition: WinCondition): Promise<Losses> {
    const { settings, gradients } = this.#workspace;
    const snapshot = snapshotOf(this.#workspace, condition);
    if (this.offload) {
      const preparing = { settings, offload: this.offload, snapshot };
      return this.#differentiate(preparing, [await this.pool.run(PREPARE, [preparing, samples])]);
    }
    const lossWeights = lossWeightsOf(settings.training);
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
