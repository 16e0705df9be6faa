// What changes over a run: the learning rate, the noise and a curriculum's stage. Only a run that is timed by `minutes`
// depends on the clock, through `seconds`, the time that its earlier iterations took.

import type { Config } from '../config/schema.ts';
import { ATTRIBUTES, type WinCondition } from '../env/rules.ts';

/** The learning rate holds for this share of its schedule before it falls. */
const PLATEAU = 0.4;

type Schedule = Omit<Config, 'network'>;

/** 0 in the first iteration of the schedule, and 1 from its last on. */
function progress({ iterations, minutes, training }: Schedule, iteration: number, seconds: number): number {
  const done = iteration - 1;
  const byIterations = done / Math.max(1, (training.scheduleIterations || iterations) - 1);
  if (training.scheduleIterations > 0 || minutes === 0 || seconds === 0) return Math.min(1, byIterations);
  // The last iteration is the one that passes the total, so it starts up to one iteration's time before.
  const lastStart = Math.max(0, 60 * minutes - seconds / done);
  return Math.min(1, Math.max(byIterations, seconds / lastStart));
}

export function learningRateAt(config: Schedule, iteration: number, seconds = 0): number {
  const { learningRate, finalLearningRate } = config.training;
  const fallen = Math.max(0, (progress(config, iteration, seconds) - PLATEAU) / (1 - PLATEAU));
  return (1 - fallen) * learningRate + fallen * Math.min(learningRate, finalLearningRate);
}

export function noiseShareAt(config: Schedule, iteration: number, seconds = 0): number {
  const { noiseShare, finalNoiseShare } = config.selfPlay;
  const done = progress(config, iteration, seconds);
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
