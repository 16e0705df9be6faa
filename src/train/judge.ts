// Measures a checkpoint in a match and on the validation suite. The learner never sees the suite's labels.

import { located } from '../base/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Engine } from '../device/engine.ts';
import { PHASES, type SolvedPosition } from '../env/suite.ts';
import { judgeSuite, type MistakeRate, shippedSuite } from '../eval/accuracy/accuracy.ts';
import { batchedMoves } from '../eval/accuracy/batched-moves.ts';
import { playMatch } from '../eval/matches/arena.ts';
import { modelPlayer, type PlayerSource, resolvePlayer } from '../eval/players/player-spec.ts';
import type { Model } from '../model/model.ts';
import type { Pool } from '../node/pool.ts';
import type { Metrics } from '../store/run-log.ts';

export type Assessment = Pick<
  Metrics,
  Extract<keyof Metrics, `${'arena' | 'search'}_${string}`> | `policy_${(typeof PHASES)[number]}`
>;

export class Judge {
  readonly #baseline: PlayerSource;
  readonly #suite: readonly SolvedPosition[];

  constructor(private readonly config: Config) {
    this.#baseline = located('arena.baseline', () => resolvePlayer(config.arena.baseline, { rules: config.rules }));
    this.#suite = shippedSuite(config.rules, 'validation');
  }

  /** The columns of metrics.csv that give the percent of mistakes in each phase. */
  async #mistakes(
    prefix: string,
    engine: Engine,
    model: Model,
    simulations: number,
    positions: number,
  ): Promise<object> {
    const accuracy = await judgeSuite(this.#suite.slice(0, positions), (requests) =>
      batchedMoves(engine, model, simulations, requests),
    );
    const percent = ({ mistakes, positions }: MistakeRate): number => (100 * mistakes) / positions;
    const measured = PHASES.filter((phase) => accuracy[phase].positions > 0);
    return Object.fromEntries(measured.map((phase) => [`${prefix}_${phase}`, percent(accuracy[phase])]));
  }

  async assess(pool: Pool, engine: Engine, model: Model): Promise<Assessment> {
    const { rules, seed, arena } = this.config;
    const searcher = modelPlayer(model, arena.simulations);
    const [match, search, policy] = await Promise.all([
      playMatch(pool, searcher, this.#baseline, { rules, games: arena.games, opening: arena.opening, seed }),
      this.#mistakes('search', engine, model, arena.simulations, arena.searchPositions),
      this.#mistakes('policy', engine, model, 0, arena.policyPositions),
    ]);
    const [arena_low, arena_high] = match.interval;
    return { arena_score: match.score, arena_low, arena_high, ...policy, ...search } as Assessment;
  }
}
