// Measures a checkpoint. Solver labels are read here, and they never reach the learner.
import { located } from '../base/errors.ts';
import type { Config } from '../config/schema.ts';
import { isMistake, PHASES, phaseOf, type SolvedPosition } from '../env/suite.ts';
import { measureAccuracy, shippedSuite } from '../eval/accuracy/accuracy.ts';
import { playMatch } from '../eval/matches/arena.ts';
import { modelPlayer, type PlayerSource, resolvePlayer } from '../eval/players/player-spec.ts';
import type { Model } from '../model/model.ts';
import type { Pool } from '../node/pool.ts';
import type { Metrics } from '../store/run-log.ts';
import { POLICY_ACTIONS } from './policy-task.ts';

export type Assessment = Pick<
  Metrics,
  Extract<keyof Metrics, `${'arena' | 'search'}_${string}`> | `policy_${(typeof PHASES)[number]}`
>;

/** Positions in one batch of the policy's examination. */
const BATCH = 250;

interface Played extends SolvedPosition {
  readonly action: number;
}

function percentMistakes(prefix: string, answers: readonly Played[]): Record<string, number> {
  const columns: Record<string, number> = {};
  for (const phase of PHASES) {
    const inPhase = answers.filter(({ position }) => phaseOf(position) === phase);
    const mistakes = inPhase.filter((answer) => isMistake(answer, answer.action));
    if (inPhase.length > 0) columns[`${prefix}_${phase}`] = (100 * mistakes.length) / inPhase.length;
  }
  return columns;
}

/** What `net:0` plays. The player itself takes one position at a time, which is slow on TF.js. */
async function policyAnswers(pool: Pool, model: Model, suite: readonly SolvedPosition[]): Promise<Played[]> {
  const batches = Array.from({ length: Math.ceil(suite.length / BATCH) }, (_, index) =>
    suite.slice(index * BATCH, (index + 1) * BATCH).map(({ position }) => position),
  );
  const actions = await Promise.all(batches.map((positions) => pool.run(POLICY_ACTIONS, { model, positions })));
  return actions.flat().map((action, index) => ({ ...suite[index], action }));
}

export class Judge {
  readonly #baseline: PlayerSource;
  readonly #suite: readonly SolvedPosition[];

  constructor(private readonly config: Config) {
    this.#baseline = located('arena.baseline', () => resolvePlayer(config.arena.baseline, { rules: config.rules }));
    this.#suite = shippedSuite(config.rules, 'validation');
  }

  /** Percent mistakes by phase, of the network alone and with search. */
  async mistakes(pool: Pool, model: Model): Promise<Record<string, number>> {
    const { simulations, searchPositions } = this.config.arena;
    const [search, policy] = await Promise.all([
      measureAccuracy(pool, modelPlayer(model, simulations), this.#suite.slice(0, searchPositions)),
      policyAnswers(pool, model, this.#suite),
    ]);
    return { ...percentMistakes('policy', policy), ...percentMistakes('search', search.answers) };
  }

  async assess(pool: Pool, model: Model): Promise<Assessment> {
    const { rules, seed, arena } = this.config;
    const searcher = modelPlayer(model, arena.simulations);
    const [match, mistakes] = await Promise.all([
      playMatch(pool, searcher, this.#baseline, { rules, games: arena.games, opening: arena.opening, seed }),
      this.mistakes(pool, model),
    ]);
    const [arena_low, arena_high] = match.interval;
    return { arena_score: match.score, arena_low, arena_high, ...mistakes } as Assessment;
  }
}
