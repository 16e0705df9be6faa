// An engine is a network on a back end. It evaluates batches, takes the optimizer's steps and says which batches suit
// it, and self-play, the learner and the judge know no more than that. open-engine.ts chooses one for a run.

import type { MessagePort } from 'node:worker_threads';
import type { Rules, WinCondition } from '../env/rules.ts';
import type { Losses, LossWeights } from '../model/loss.ts';
import type { OptimizerSettings, OptimizerState } from '../model/optimizer.ts';
import type { ReplayView } from '../model/sampling.ts';
import type { NetworkSettings, Snapshot } from '../model/settings.ts';
import type { Task } from '../node/task.ts';
import type { Backend } from './backend.ts';

/** The keys under `training` in a config. */
export interface TrainingSettings extends OptimizerSettings {
  readonly batchSize: number;
  readonly shards: number;
  readonly valueWeight: number;
  readonly actionValueWeight: number;
}

export interface LearnerSettings {
  readonly network: NetworkSettings;
  readonly rules: Rules;
  readonly training: TrainingSettings;
}

export interface EngineSettings extends LearnerSettings {
  readonly selfPlay: { readonly games: number; readonly gamesPerJob: number };
}

/** A request for some steps of the optimizer, each on a batch from the replay buffer. */
export interface StepsRequest {
  readonly replay: ReplayView;
  readonly steps: number;
  readonly learningRate: number;
  readonly condition: WinCondition;
  /** The seed fixes which samples each batch has. */
  readonly seed: string;
}

export interface StepStatistics {
  /** The losses are summed over all samples of all steps. */
  readonly losses: Losses;
  readonly samples: number;
  /** The norms of the steps' mean gradients, before clipping, are summed too. */
  readonly gradientNorms: number;
}

/** Holds the optimizer's state, and takes steps on it. */
export interface Stepper {
  learn(request: StepsRequest, onProgress: (share: number) => void): Promise<StepStatistics>;
  /** Gives the losses that a step would have on this batch, without taking the step. */
  measure(batch: Int32Array, condition: WinCondition): Promise<Losses>;
  state(): OptimizerState;
}

/**
 * A back end other than wasm lives on the main thread, which must not become the limit. So a batch's work is divided:
 * `evaluator` and `prepare` run on the workers, and `evaluate` and `differentiate` on the main thread.
 */
export interface Offload<Request = unknown, Reply = unknown, Part = Record<string, ArrayBufferView>> {
  evaluator(
    snapshot: Snapshot,
    ask: (request: Request) => Promise<Reply>,
  ): (states: Int32Array) => Promise<Float32Array>;
  /** Answers the requests of many workers in one batch. */
  evaluate(snapshot: Snapshot, requests: readonly Request[]): Promise<Reply[]>;
  prepare(snapshot: Snapshot, samples: Int32Array, lossWeights: LossWeights): Part;
  /** Writes the gradient, summed over all parts, into `gradients`. */
  differentiate(
    snapshot: Snapshot,
    parts: readonly Part[],
    lossWeights: LossWeights,
    gradients: Float32Array,
  ): Promise<Losses>;
}

/** offload.ts has one of each. */
export type OffloadName = 'stock' | 'padded' | 'fused';

/** The input of a task that needs evaluations, which it gets from `withEvaluators`. */
export interface Evaluating {
  readonly snapshot: Snapshot;
  /** The ports lead to the inference servers on the main thread. Each takes `batch` positions at once from a task. */
  readonly servers?: { readonly ports: readonly MessagePort[]; readonly offload: OffloadName; readonly batch: number };
}

export interface Engine {
  readonly backend: Backend;
  /** It is set where the main thread computes for all others. */
  readonly offload?: OffloadName;
  /** What computes the network, for a run's first lines. */
  readonly description: string;
  /** The threads should ask for at least this many evaluations at once, between them. */
  readonly leastBatch: number;
  /** A thread evaluates as fast with this many games in its job as with more, so a job may be split down to it. */
  readonly leastGames: number;
  /** Runs a task on a thread of the pool, with its evaluations from this engine. */
  run<Input extends Evaluating, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
  stepper(state: OptimizerState): Stepper;
}
