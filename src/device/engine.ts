// An engine is a network on a back end. It evaluates batches, takes the optimizer's steps and says which batches suit
// it, and self-play, the learner and the judge know no more than that. open-engine.ts chooses one for a run.

import type { MessagePort } from 'node:worker_threads';
import type { Rules, WinCondition } from '../env/rules.ts';
import type { Losses } from '../model/loss.ts';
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

/** The input of a task that needs evaluations, which it gets from `withEvaluators`. */
export interface Evaluating {
  readonly snapshot: Snapshot;
  /** These lead to the inference servers, where the main thread evaluates for all others. */
  readonly ports?: readonly MessagePort[];
}

export interface Engine {
  readonly backend: Backend;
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
