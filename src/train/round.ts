// One iteration's self-play: its jobs, who plays them, and the collecting of their results.

import type { Config } from '../config/schema.ts';
import type { Device } from '../device/device.ts';
import { joinSamples, SAMPLE_WORDS } from '../model/sample.ts';
import type { Weighted } from '../model/settings.ts';
import type { GameSettings } from './game.ts';
import { noiseShareAt } from './schedule.ts';
import { type Job, type JobInput, type JobResult, PLAY_JOB } from './self-play.ts';

export class Round {
  readonly settings: GameSettings;
  readonly jobs: readonly Job[];
  readonly #results = new Map<number, JobResult>();
  #gamesDone = 0;

  constructor(
    config: Config,
    readonly iteration: number,
    readonly weighted: Weighted,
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
    return { weighted: this.weighted, settings: this.settings, job };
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
  collect(): { samples: Int32Array; evaluations: number; records: string[] } {
    const results = this.jobs.flatMap(({ firstGame }) => this.#results.get(firstGame) ?? []);
    if (results.length < this.jobs.length) throw new Error(`self-play left ${this.pending().length} jobs unplayed`);
    return {
      samples: joinSamples(results.map(({ samples }) => samples)),
      evaluations: results.reduce((total, { evaluations }) => total + evaluations, 0),
      records: results.flatMap(({ records = [] }) => records),
    };
  }
}

/** Gets a round's jobs played. */
export interface Dispatcher {
  /** Resolves once the round has accepted a result for every job. */
  play(round: Round): Promise<void>;
}

/** On this machine's threads. */
export function localDispatcher(runner: Pick<Device, 'run'>): Dispatcher {
  return {
    async play(round: Round): Promise<void> {
      await Promise.all(round.jobs.map(async (job) => round.accept(await runner.run(PLAY_JOB, round.inputFor(job)))));
    },
  };
}
