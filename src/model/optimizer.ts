// The optimizer's settings and state. optimizers/update.ts takes its steps, and the kernel of `turns` has its own AdamW.
import { mapWeights } from './network.ts';
import type { NetworkSettings } from './settings.ts';

export const OPTIMIZERS = ['adamw', 'muon', 'soap'] as const;

export interface OptimizerSettings {
  readonly optimizer: (typeof OPTIMIZERS)[number];
  readonly weightDecay: number;
  readonly gradientClip: number;
  /** The averaged weights follow the trained ones over about this many steps. */
  readonly averagingSteps: number;
}

/** All that the optimizer knows. */
export interface OptimizerState {
  readonly steps: number;
  readonly weights: Float32Array;
  readonly averaged: Float32Array;
  readonly firstMoment: Float32Array;
  readonly secondMoment: Float32Array;
  /** SOAP keeps its matrices' moments, bases and covariances here. For the other optimizers it is empty. */
  readonly preconditioners: Float32Array;
}

export const BETA_1 = 0.9;
export const BETA_2 = 0.99;
export const EPSILON = 1e-8;
const WARM_UP_STEPS = 30;

export function freshState(weights: Float32Array): OptimizerState {
  const zeros = new Float32Array(weights.length);
  return {
    steps: 0,
    weights,
    averaged: weights,
    firstMoment: zeros,
    secondMoment: zeros,
    preconditioners: new Float32Array(),
  };
}

export function decaysOf(network: NetworkSettings, { weightDecay }: OptimizerSettings): Float32Array {
  return mapWeights(network, ({ spread }) => (spread > 0 ? weightDecay : 0));
}

export interface StepFactors {
  /** Makes the summed gradient a mean, and clips it. */
  readonly scale: number;
  readonly rate: number;
  /** Makes up for moments that started at 0. */
  readonly unbiased: number;
  readonly averagingShare: number;
}

/** For the step with this number, from 1, and a gradient that was summed over `samples` and has these squares. */
export function stepFactors(
  { gradientClip, averagingSteps }: OptimizerSettings,
  step: number,
  learningRate: number,
  { samples, squares }: { readonly samples: number; readonly squares: number },
): StepFactors {
  return {
    scale: Math.min(1, gradientClip / (Math.sqrt(squares) / samples)) / samples,
    rate: learningRate * Math.min(1, step / WARM_UP_STEPS),
    unbiased: Math.sqrt(1 - BETA_2 ** step) / (1 - BETA_1 ** step),
    // Early on, a long average would mostly remember the random start.
    averagingShare: 1 / Math.min(averagingSteps, 1 + step / 10),
  };
}
