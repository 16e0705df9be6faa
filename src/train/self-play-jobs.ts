// One iteration's self-play: its jobs, who plays them, and the collecting of their results.

import type { Config } from '../config/schema.ts';
import type { Device } from '../device/device.ts';
import { methodOf } from '../methods/index.ts';
import { trainingKernelOf } from '../model/network.ts';
import { SAMPLE_WORDS } from '../model/sample.ts';
import type { Snapshot } from '../model/settings.ts';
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
  ) {
    const { seed, search, selfPlay, targets } = config;
    const { games, gamesPerJob } = selfPlay;
    this.settings = { seed, search, selfPlay, targets, noiseShare: noiseShareAt(config, iteration) };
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

/** Gets a round's jobs played. */
export interface Dispatcher {
  /** Resolves once the round has accepted a result for every job. */
  play(round: SelfPlayJobs): Promise<void>;
}

/** No piece is smaller than this share of a job. */
const LEAST_PIECE = 1 / 10;

/** For each job, its pieces. They shrink as the round nears its end, so that all workers finish together. */
function piecesOf(jobs: readonly Job[], workers: number): Job[][] {
  let left = jobs.reduce((total, { games }) => total + games, 0);
  return jobs.map(({ firstGame, games: all }) => {
    const pieces: Job[] = [];
    for (let done = 0; done < all; ) {
      const games = Math.min(all - done, Math.ceil(Math.max(left / (2 * workers - 1), LEAST_PIECE * all)));
      pieces.push({ firstGame: firstGame + done, games });
      [done, left] = [done + games, left - games];
    }
    return pieces;
  });
}

/** On this machine's threads. */
export function localDispatcher(runner: Pick<Device, 'run'>, workers = 1): Dispatcher {
  return {
    async play(round: SelfPlayJobs): Promise<void> {
      const { jobs, settings } = round;
      const { network, weights } = round.snapshot;
      // Shared, or this thread would copy them for every task.
      const snapshot = { ...round.snapshot, weights: new Float32Array(new SharedArrayBuffer(weights.byteLength)) };
      snapshot.weights.set(weights);
      // Games that share a batch or a cache are best left together.
      const isLoose = trainingKernelOf(network) !== undefined && !methodOf(network).caches;
      await Promise.all(
        piecesOf(jobs, isLoose ? workers : 1).map(async (pieces, index) => {
          const results = await Promise.all(pieces.map((job) => runner.run(PLAY_JOB, { snapshot, settings, job })));
          round.accept({ ...jobs[index], ...joinResults(results) });
        }),
      );
    },
  };
}
