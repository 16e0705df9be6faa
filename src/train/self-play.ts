// Self-play is a pure function of the weights, the settings and the games' numbers, wherever it runs.

import type { Evaluating } from '../device/engine.ts';
import { withEvaluators } from '../device/inference-server.ts';
import type { WinCondition } from '../env/rules.ts';
import { EvaluationCache } from '../mcts/cache.ts';
import { runBatched } from '../mcts/coroutine.ts';
import { type Evaluator, ROW_SIZES } from '../mcts/evaluator.ts';
import { METHODS } from '../methods/index.ts';
import { joinSamples } from '../model/sample.ts';
import { defineTask } from '../node/task.ts';

import { type GameSettings, playGame } from './game.ts';

/** Games are numbered through the whole run, so `firstGame` tells a job from every other. */
export interface Job {
  readonly firstGame: number;
  readonly games: number;
}

export interface JobResult extends Job {
  readonly evaluations: number;
  readonly samples: Int32Array;
  /** A line for each game, if the settings ask for them. */
  readonly records?: readonly string[];
}

export interface JobInput extends Evaluating {
  readonly settings: GameSettings;
  readonly job: Job;
}

export async function playGames(
  evaluator: Evaluator,
  condition: WinCondition,
  settings: GameSettings,
  job: Job,
): Promise<JobResult> {
  const { method } = evaluator;
  const games = Array.from({ length: job.games }, (_, index) =>
    playGame(method, condition, settings, job.firstGame + index),
  );
  const cache = METHODS[method].caches ? new EvaluationCache(ROW_SIZES[method]) : undefined;
  const played = await runBatched(games, evaluator, cache);
  return {
    ...job,
    evaluations: played.reduce((total, { evaluations }) => total + evaluations, 0),
    samples: joinSamples(played.map(({ result }) => result.samples)),
    records: played.flatMap(({ result }) => result.record ?? []),
  };
}

export function joinResults(results: readonly JobResult[]): Omit<Required<JobResult>, keyof Job> {
  return {
    samples: joinSamples(results.map(({ samples }) => samples)),
    evaluations: results.reduce((total, { evaluations }) => total + evaluations, 0),
    records: results.flatMap(({ records = [] }) => records),
  };
}

export async function playJob(input: JobInput): Promise<JobResult> {
  const { snapshot, settings, job } = input;
  const parts = await withEvaluators(input, job.games, (evaluator, start, end) =>
    playGames(evaluator, snapshot.condition, settings, { firstGame: job.firstGame + start, games: end - start }),
  );
  return { ...job, ...joinResults(parts) };
}

export const PLAY_JOB = defineTask(import.meta.url, playJob);
