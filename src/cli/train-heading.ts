// The first lines of a run: what it trains, from what, for how long, and where.

import { basename } from 'node:path';
import { counted } from '../base/format.ts';
import { MAX_ITERATIONS } from '../base/limits.ts';
import type { Config } from '../config/schema.ts';
import { chancePercent } from '../eval/accuracy/accuracy.ts';
import type { TrainEvent } from '../train/events.ts';

function describeLength({ iterations, minutes }: Config): string {
  const limits = [
    ...(iterations < MAX_ITERATIONS || minutes === 0 ? [counted(iterations, 'iteration')] : []),
    ...(minutes > 0 ? [counted(minutes, 'minute')] : []),
  ];
  return limits.join(' or ');
}

function describeRate({ learningRate, finalLearningRate, scheduleIterations }: Config['training']): string {
  if (finalLearningRate >= learningRate) return `learning rate ${learningRate}`;
  const end = scheduleIterations > 0 ? `iteration ${scheduleIterations} (training.scheduleIterations)` : 'the end';
  return `learning rate ${learningRate}, falling to ${finalLearningRate} by ${end}`;
}

export function headingOf(event: Extract<TrainEvent, { type: 'start' }>): string[] {
  const { folders, config, summary, method, backend, workers, start } = event;
  const { network, rules, seed, training } = config;
  const kept = start?.kept?.length ? `, with its ${start.kept.join(' and ')}` : '';
  return [
    `Run ${folders.name}: ${basename(network.type)} network, ${rules} rules, seed ${seed}, ${describeLength(config)}`,
    ...(start?.model ? [`From iteration ${start.model.iteration} of the run ${start.model.name}${kept}`] : []),
    `It ${summary}`,
    `Method ${method.name}, searching by ${method.search}; ${describeRate(training)}`,
    `Back end ${backend.name}, device ${backend.device}, ${counted(workers, 'worker')}`,
  ];
}

export function legendOf({ rules, arena }: Config): string[] {
  const chance = chancePercent(rules, arena.policyPositions).toFixed(0);
  return [
    `Legend: arena is the score of net:${arena.simulations} against ${arena.baseline}, where 0.5 is even; ± is a 95% margin`,
    `  net:0 mistakes: how often the network alone gives away a win or a draw, early/middle/late; chance is ${chance}%`,
  ];
}
