// Measures a checkpoint. Solver labels are read here, and they never reach the learner.
import { located } from '../env/errors.ts';
import { PHASES, type SolvedPosition } from '../env/suite.ts';
import { type Accuracy, measureAccuracy, shippedSuite } from '../eval/accuracy.ts';
import { playMatch } from '../eval/arena.ts';
import type { Model } from '../model/model.ts';
import { modelPlayer, type PlayerSource, resolvePlayer } from '../node/player-spec.ts';
import type { Pool } from '../node/pool.ts';
import type { Metrics } from './metrics.ts';
import type { Config } from './schema.ts';

export type Verdict = Pick<
  Metrics,
  Extract<keyof Metrics, `${'arena' | 'search'}_${string}`> | `policy_${(typeof PHASES)[number]}`
>;

function percentages(prefix: string, accuracy: Accuracy): Record<string, number> {
  const measured = PHASES.filter((phase) => accuracy[phase].positions > 0);
  return Object.fromEntries(measured.map((phase) => [`${prefix}_${phase}`, 100 * accuracy[phase].rate]));
}

export class Judge {
  readonly #baseline: PlayerSource;
  readonly #suite: readonly SolvedPosition[];

  constructor(private readonly config: Config) {
    this.#baseline = located('arena.baseline', () => resolvePlayer(config.arena.baseline, { rules: config.rules }));
    this.#suite = shippedSuite(config.rules, 'validation');
  }

  async assess(pool: Pool, model: Model): Promise<Verdict> {
    const { rules, seed, arena } = this.config;
    const searcher = modelPlayer(model, arena.simulations);
    const [match, search, policy] = await Promise.all([
      playMatch(pool, searcher, this.#baseline, { rules, games: arena.games, opening: arena.opening, seed }),
      measureAccuracy(pool, searcher, this.#suite.slice(0, arena.searchPositions)),
      measureAccuracy(pool, modelPlayer(model, 0), this.#suite),
    ]);
    const [arena_low, arena_high] = match.interval;
    return {
      arena_score: match.score,
      arena_low,
      arena_high,
      ...percentages('policy', policy),
      ...percentages('search', search),
    } as Verdict;
  }
}
