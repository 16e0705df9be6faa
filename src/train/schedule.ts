// What changes over a run depends on the iteration's number alone, never on the clock or on where the run stops.

import type { Config } from '../config/schema.ts';
import { ATTRIBUTES, type WinCondition } from '../env/rules.ts';

/** The learning rate holds for this share of its schedule before it falls. */
const PLATEAU = 0.4;

type Schedule = Omit<Config, 'network'>;

function progress({ training }: Schedule, iteration: number): number {
  return Math.min(1, (iteration - 1) / Math.max(1, training.scheduleIterations - 1));
}

export function learningRateAt(config: Schedule, iteration: number): number {
  const { learningRate, finalLearningRate } = config.training;
  const fallen = Math.max(0, (progress(config, iteration) - PLATEAU) / (1 - PLATEAU));
  return (1 - fallen) * learningRate + fallen * Math.min(learningRate, finalLearningRate);
}

export function noiseShareAt(config: Schedule, iteration: number): number {
  const { noiseShare, finalNoiseShare } = config.selfPlay;
  const done = progress(config, iteration);
  return (1 - done) * noiseShare + done * Math.min(noiseShare, finalNoiseShare);
}

export function conditionAt({ rules, curriculum }: Schedule, iteration: number): WinCondition {
  const stage = curriculum.stageIterations > 0 ? Math.ceil(iteration / curriculum.stageIterations) : ATTRIBUTES.length;
  return { rules, attributes: Math.min(stage, ATTRIBUTES.length) };
}

/** The first iteration in which all attributes can win. */
export function firstFullIteration({ curriculum }: Schedule): number {
  return (ATTRIBUTES.length - 1) * curriculum.stageIterations + 1;
}
