// Measures a checkpoint. Solver labels are read here, and they never reach the learner.

import { located } from '../base/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Device } from '../device/device.ts';
import { isMistake, PHASES, phaseOf, type SolvedPosition } from '../env/suite.ts';
import { shippedSuite } from '../eval/accuracy/accuracy.ts';
import { DEFAULT_SEED } from '../eval/defaults.ts';
import { playMatch } from '../eval/matches/arena.ts';
import { nthMoveRequest } from '../eval/players/move-request.ts';
import { modelPlayer, type PlayerSource, resolvePlayer } from '../eval/players/player-spec.ts';
import type { Model } from '../model/model.ts';
import { snapshotOf } from '../model/model.ts';
import type { Pool } from '../node/pool.ts';
import type { Metrics } from '../store/run-log.ts';
import { EXAMINE } from './examination.ts';

export type Assessment = Pick<
  Metrics,
  Extract<keyof Metrics, `${'arena' | 'search'}_${string}`> | `policy_${(typeof PHASES)[number]}`
>;

/** One task takes at most this many positions, and about this many simulations in all. */
const TASK_POSITIONS = 250;
const TASK_SIMULATIONS = 5000;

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

async function answersOf(
  device: Device,
  model: Model,
  simulations: number,
  suite: readonly SolvedPosition[],
): Promise<Played[]> {
  const questions = suite.map(({ position }, index) => nthMoveRequest(position, DEFAULT_SEED, index));
  const size = Math.min(TASK_POSITIONS, Math.ceil(TASK_SIMULATIONS / simulations));
  const snapshot = snapshotOf(model);
  const actions = await Promise.all(
    Array.from({ length: Math.ceil(suite.length / size) }, (_, task) =>
      device.run(EXAMINE, { snapshot, simulations, questions: questions.slice(task * size, (task + 1) * size) }),
    ),
  );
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
  async #mistakes(device: Device, model: Model): Promise<Record<string, number>> {
    const { simulations, searchPositions } = this.config.arena;
    const [search, policy] = await Promise.all([
      answersOf(device, model, simulations, this.#suite.slice(0, searchPositions)),
      answersOf(device, model, 0, this.#suite),
    ]);
    return { ...percentMistakes('policy', policy), ...percentMistakes('search', search) };
  }

  async assess(pool: Pool, device: Device, model: Model): Promise<Assessment> {
    const { rules, seed, arena } = this.config;
    const searcher = modelPlayer(model, arena.simulations);
    const [match, mistakes] = await Promise.all([
      playMatch(pool, searcher, this.#baseline, { rules, games: arena.games, opening: arena.opening, seed }),
      this.#mistakes(device, model),
    ]);
    const [arena_low, arena_high] = match.interval;
    return { arena_score: match.score, arena_low, arena_high, ...mistakes } as Assessment;
  }
}
