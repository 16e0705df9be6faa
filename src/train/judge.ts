// Measures a checkpoint in a match and on the validation suite. The learner never sees the suite's labels.

import { located } from '../base/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Engine } from '../device/engine.ts';
import { PHASES, type Phase, type SolvedPosition } from '../env/suite.ts';
import { type Accuracy, judgeSuite, shippedSuite } from '../eval/accuracy/accuracy.ts';
import { batchedMoves } from '../eval/accuracy/batched-moves.ts';
import { distribute } from '../eval/distribute.ts';
import { type MatchOptions, playMatch, summarizeMatch } from '../eval/matches/arena.ts';
import type { ScoredGame } from '../eval/matches/game.ts';
import { modelPlayer, type PlayerSource, resolvePlayer } from '../eval/players/player-spec.ts';
import { marginOf } from '../eval/statistics.ts';
import type { Model } from '../model/model.ts';
import type { Pool } from '../node/pool.ts';
import { sharedCopy } from '../node/task.ts';
import type { ClosingMatch } from '../store/closing-match.ts';
import type { Metrics } from '../store/run-log.ts';
import { identityOf } from './start.ts';
import { packBits } from './trend.ts';

const CLOSING_MARGIN = 0.05;
/** The closing match looks at its margin after every so many games. */
const CLOSING_STEP = 40;

export interface Assessment {
  readonly columns: Pick<Metrics, Extract<keyof Metrics, `${'arena' | 'search'}_${string}`> | `policy_${Phase}`>;
  /** A bit for each position in which `net:0` made a mistake. */
  readonly wrong: string;
}

/** The columns of metrics.csv that give the percent of mistakes in each phase. */
function columnsOf(prefix: string, accuracy: Accuracy): object {
  const percent = (phase: Phase): number => (100 * accuracy[phase].mistakes) / accuracy[phase].positions;
  const measured = PHASES.filter((phase) => accuracy[phase].positions > 0);
  return Object.fromEntries(measured.map((phase) => [`${prefix}_${phase}`, percent(phase)]));
}

/** Each iteration has its own openings, so that its luck is its own, and the scores of several can be pooled. */
export function matchOptions({ rules, seed, arena }: Config, games: number, { info }: Model): MatchOptions {
  return { rules, games, opening: arena.opening, seed: seed + info.run.iteration };
}

export class Judge {
  readonly #baseline: PlayerSource;
  readonly #suite: readonly SolvedPosition[];

  constructor(private readonly config: Config) {
    this.#baseline = located('arena.baseline', () => resolvePlayer(config.arena.baseline, { rules: config.rules }));
    this.#suite = shippedSuite(config.rules, 'validation');
  }

  async assess(pool: Pool, engine: Engine, given: Model): Promise<Assessment> {
    const { arena } = this.config;
    const model = { ...given, weights: sharedCopy(given.weights) };
    const searcher = modelPlayer(model, arena.simulations);
    const accuracy = (simulations: number, positions: number): Promise<Accuracy> =>
      judgeSuite(this.#suite.slice(0, positions), (requests) => batchedMoves(engine, model, simulations, requests));
    const [match, search, policy] = await Promise.all([
      playMatch(pool, searcher, this.#baseline, matchOptions(this.config, arena.games, model)),
      accuracy(arena.simulations, arena.searchPositions),
      accuracy(0, arena.policyPositions),
    ]);
    const [arena_low, arena_high] = match.interval;
    const mistakes = { ...columnsOf('policy', policy), ...columnsOf('search', search) };
    return {
      columns: { arena_score: match.score, arena_low, arena_high, ...mistakes } as Assessment['columns'],
      wrong: packBits(policy.answers.map(({ mistake }) => mistake)),
    };
  }

  /** Plays the baseline until the score is known well enough. `earlier` is kept if it is such a match already. */
  async closingMatch(
    pool: Pool,
    model: Model,
    earlier: ClosingMatch | undefined,
    onProgress: (share: number) => void,
  ): Promise<ClosingMatch> {
    const { rules, seed } = this.config;
    const { baseline, simulations, opening, closingGames } = this.config.arena;
    const { iteration, weightsChecksum } = identityOf(model);
    const terms = { iteration, weightsChecksum, baseline, simulations, opening };
    const isEnough = ({ games, margin }: ClosingMatch): boolean => margin <= CLOSING_MARGIN || games >= closingGames;
    const isSame = Object.entries(terms).every(([key, value]) => earlier?.[key as keyof ClosingMatch] === value);
    if (earlier && isSame && isEnough(earlier)) return earlier;

    const players = [modelPlayer(model, simulations), this.#baseline];
    for (const played: ScoredGame[] = []; ; ) {
      const length = Math.min(CLOSING_STEP, closingGames - played.length);
      const pairings = Array.from({ length }, (_, index) => ({ rules, opening, seed, game: played.length + index }));
      played.push(...(await distribute(pool, 'game', players, pairings)));
      const { games, wins, draws, losses, score, interval } = summarizeMatch(played);
      const match = { ...terms, games, wins, draws, losses, score, margin: marginOf(score, interval) };
      if (isEnough(match)) return match;
      onProgress(Math.max(games / closingGames, (CLOSING_MARGIN / match.margin) ** 2));
    }
  }
}
