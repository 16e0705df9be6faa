// What it takes to be a place where a network is computed. Self-play, the learner and the judge know no more.

import type { MessagePort } from 'node:worker_threads';
import type { Rules, WinCondition } from '../env/rules.ts';
import type { ReplayView } from '../model/drawing.ts';
import type { Losses } from '../model/loss.ts';
import type { OptimizerSettings, OptimizerState } from '../model/optimizer.ts';
import type { NetworkSettings, Snapshot } from '../model/settings.ts';
import type { Task } from '../node/task.ts';
import type { Backend } from './backend.ts';

export interface LearningSettings extends OptimizerSettings {
  readonly batchSize: number;
  readonly shards: number;
  readonly valueWeight: number;
  readonly actionValueWeight: number;
}

export interface Student {
  readonly network: NetworkSettings;
  readonly rules: Rules;
  readonly training: LearningSettings;
}

/** One spell of learning. */
export interface Lesson {
  readonly replay: ReplayView;
  readonly steps: number;
  readonly learningRate: number;
  readonly condition: WinCondition;
  /** Fixes the batches. */
  readonly seed: string;
}

/** Sums over a lesson's steps. */
export interface Learned {
  /** Over all samples. */
  readonly losses: Losses;
  /** Of the mean gradient, before it is clipped. */
  readonly gradientNorms: number;
}

/** Holds the optimizer's state, and takes steps on it. */
export interface Stepper {
  /** It may stop early once the losses are not numbers. */
  learn(lesson: Lesson, onProgress: (share: number) => void): Promise<Learned>;
  /** The losses that a step would have on this batch, without the step. */
  measure(batch: Int32Array, condition: WinCondition): Promise<Losses>;
  state(): Promise<OptimizerState>;
  dispose(): void;
}

/** The input of a task that needs evaluations, which it gets from `withEvaluators`. */
export interface Evaluating {
  readonly snapshot: Snapshot;
  /** To a device on another thread, one for each lane. */
  readonly ports?: readonly MessagePort[];
}

export interface Device {
  readonly backend: Backend;
  /** Tasks should bring it at least this many positions at once, between them. */
  readonly leastBatch: number;
  /** Runs a task on a thread of the pool, with its evaluations from this device. */
  run<Input extends Evaluating, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
  /** What does a run's work for this student, in a few words. */
  describe(student: Student): string;
  stepper(student: Student, state: OptimizerState): Stepper;
}
