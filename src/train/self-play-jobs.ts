// One iteration's self-play: its jobs, who plays them, and the collecting of their results.

import { MAX_SIMULATIONS_PER_JOB } from '../config/check.ts';
import type { Config } from '../config/schema.ts';
import type { Engine } from '../device/engine.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import type { Snapshot } from '../model/settings.ts';
import { sharedCopy } from '../node/task.ts';
import type { GameSettings } from './game.ts';
import { noiseShareAt } from './schedule.ts';
import { type Job, type JobInput, type JobResult, joinResults, PLAY_JOB } from './self-play.ts';

export class SelfPlayJobs {
  readonly settings: GameSettings;
  readonly jobs: readonly Job[];
  readonly #results = new Map<number, JobResult>();
  #gamesDone = 0;

  constructor(
    config: Config,
    readonly iteration: number,
    readonly snapshot: Snapshot,
    private readonly onProgress: (gamesDone: number) => void = () => {},
    seconds = 0,
  ) {
    const { seed, search, selfPlay, targets } = config;
    const { games, gamesPerJob } = selfPlay;
    this.settings = { seed, search, selfPlay, targets, noiseShare: noiseShareAt(config, iteration, seconds) };
    this.jobs = Array.from({ length: Math.ceil(games / gamesPerJob) }, (_, index) => ({
      firstGame: (iteration - 1) * games + index * gamesPerJob,
      games: Math.min(gamesPerJob, games - index * gamesPerJob),
    }));
  }

  inputFor(job: Job): JobInput {
    return { snapshot: this.snapshot, settings: this.settings, job };
  }

  /** The jobs that have no result yet. */
  pending(): Job[] {
    return this.jobs.filter(({ firstGame }) => !this.#results.has(firstGame));
  }

  /** Keeps a result, unless it is malformed, stale or repeated. */
  accept(message: unknown): boolean {
    const { firstGame = -1, games, evaluations, samples, records = [] } = (message ?? {}) as Partial<JobResult>;
    if (!Number.isInteger(firstGame) || this.#results.has(firstGame)) return false;
    const job = this.jobs[(firstGame - this.jobs[0].firstGame) / this.settings.selfPlay.gamesPerJob];
    if (!job || job.games !== games || !Number.isInteger(evaluations)) return false;
    if (!(samples instanceof Int32Array) || samples.length % SAMPLE_WORDS !== 0) return false;
    if (!Array.isArray(records) || records.length !== (this.settings.selfPlay.saveRecords ? games : 0)) return false;
    this.#results.set(firstGame, message as JobResult);
    this.#gamesDone += games;
    this.onProgress(this.#gamesDone);
    return true;
  }

  /** The samples in the order of their games, however the results arrived. */
  collect(): ReturnType<typeof joinResults> {
    const results = this.jobs.flatMap(({ firstGame }) => this.#results.get(firstGame) ?? []);
    if (results.length < this.jobs.length) throw new Error(`self-play left ${this.pending().length} jobs unplayed`);
    return joinResults(results);
  }
}

/**
 * Games do not depend on how they are cut into jobs. Where an engine wants large batches, each worker gets one job, so
 * that a game that ends makes room for the next.
 */
export function withJobsFor({ leastBatch }: Pick<Engine, 'leastBatch'>, workers: number, config: Config): Config {
  if (leastBatch === 1) return config;
  const { selfPlay, search } = config;
  const share = Math.ceil(selfPlay.games / workers);
  const most = Math.floor(MAX_SIMULATIONS_PER_JOB / search.simulations);
  return { ...config, selfPlay: { ...selfPlay, gamesPerJob: Math.max(selfPlay.gamesPerJob, Math.min(share, most)) } };
}

/** A dispatcher gets an iteration's jobs played, on this machine or through a queue. */
export interface Dispatcher {
  /** Resolves once every job has a result. */
  play(jobs: SelfPlayJobs): Promise<void>;
}

/** No part is smaller than this share of a job. */
const LEAST_PART = 1 / 10;

/** Splits each job into parts that shrink as self-play nears its end, so that all workers finish together. */
function splitJobs(jobs: readonly Job[], workers: number, leastGames: number): Job[][] {
  let left = jobs.reduce((total, { games }) => total + games, 0);
  return jobs.map(({ firstGame, games: all }) => {
    const parts: Job[] = [];
    for (let done = 0; done < all; ) {
      const games = Math.min(all - done, Math.ceil(Math.max(left / (2 * workers - 1), LEAST_PART * all, leastGames)));
      parts.push({ firstGame: firstGame + done, games });
      [done, left] = [done + games, left - games];
    }
    return parts;
  });
}

/** Plays the jobs on this machine's threads. */
export function localDispatcher(engine: Pick<Engine, 'run'> & Partial<Engine>, workers = 1): Dispatcher {
  return {
    async play(selfPlay: SelfPlayJobs): Promise<void> {
      const { jobs, settings } = selfPlay;
      const snapshot = { ...selfPlay.snapshot, weights: sharedCopy(selfPlay.snapshot.weights) };
      await Promise.all(
        splitJobs(jobs, workers, engine.leastGames ?? 1).map(async (parts, index) => {
          const results = await Promise.all(parts.map((job) => engine.run(PLAY_JOB, { snapshot, settings, job })));
          selfPlay.accept({ ...jobs[index], ...joinResults(results) });
        }),
      );
    },
  };
}
