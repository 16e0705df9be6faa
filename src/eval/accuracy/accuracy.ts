// Counts a player's mistakes on a suite of solved positions.

import { type Position, piecesPlaced, sensibleActions } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import { isMistake, PHASE_PIECES, type Phase, parseSuiteLine, phaseOf, type SolvedPosition } from '../../env/suite.ts';
import { readLines } from '../../node/files.ts';
import { packagePath } from '../../node/package.ts';
import type { Pool } from '../../node/pool.ts';
import { DEFAULT_SEED } from '../defaults.ts';
import { type Contestant, distribute, type OnProgress } from '../distribute.ts';
import { type MoveRequest, nthMoveRequest, type TimedMove } from '../players/move-request.ts';
import { type Interval, mean, meanInterval, sum } from '../statistics.ts';

export interface MistakeRate {
  readonly positions: number;
  readonly mistakes: number;
  /** The share of mistakes, from 0 to 1; 0 without positions. */
  readonly rate: number;
  readonly interval: Interval;
  /** The rate to expect from `safe`, which takes a win at once or else a random safe action. */
  readonly chance: number;
}

export interface Judged extends SolvedPosition {
  readonly action: number;
  readonly mistake: boolean;
}

export interface Accuracy extends Readonly<Record<Phase, MistakeRate>> {
  /** The positions before the early phase. */
  readonly opening: MistakeRate;
  /** Positions outside the phases count here too. */
  readonly all: MistakeRate;
  readonly millisecondsPerMove: number;
  /** In the order of the suite. */
  readonly answers: readonly Judged[];
}

/**
 * Training logs the validation suite and chooses `best` by it; the test suite is for final figures. The sharp one
 * holds the positions that `champion` steers into.
 */
export const SHIPPED_SUITES = ['test', 'sharp', 'validation'] as const;

const shipped = new Map<string, readonly SolvedPosition[]>();

export function shippedSuite(rules: Rules, name: (typeof SHIPPED_SUITES)[number]): readonly SolvedPosition[] {
  const path = packagePath('data', `${name}-${rules}.tsv`);
  const suite = shipped.get(path) ?? readLines(path, (line) => parseSuiteLine(line, rules));
  shipped.set(path, suite);
  return suite;
}

/** Training judges every checkpoint on the same positions, so their chances are kept. */
const chances = new WeakMap<Position, number>();

export function chanceOfMistake(solved: SolvedPosition): number {
  const { position } = solved;
  const chance =
    chances.get(position) ?? mean(sensibleActions(position).map((action) => Number(isMistake(solved, action))));
  chances.set(position, chance);
  return chance;
}

/** The percent of mistakes to expect from `safe` in the first so many positions of the suite that judges a run. */
export function chancePercent(rules: Rules, positions: number): number {
  return 100 * mean(shippedSuite(rules, 'validation').slice(0, positions).map(chanceOfMistake));
}

function rateOf(answers: readonly Judged[]): MistakeRate {
  const mistakes = answers.map(({ mistake }) => Number(mistake));
  return {
    positions: answers.length,
    mistakes: sum(mistakes),
    rate: mean(mistakes),
    interval: meanInterval(mistakes),
    chance: mean(answers.map(chanceOfMistake)),
  };
}

/** Counts the mistakes of whatever `choose` stands for. It is given the positions, and never their labels. */
export async function judgeSuite(
  suite: readonly SolvedPosition[],
  choose: (requests: readonly MoveRequest[]) => Promise<readonly TimedMove[]>,
  seed: number = DEFAULT_SEED,
): Promise<Accuracy> {
  const moves = await choose(suite.map(({ position }, index) => nthMoveRequest(position, seed, index)));
  const answers = moves.map(({ action }, at) => ({ ...suite[at], action, mistake: isMistake(suite[at], action) }));
  const later = moves.filter(({ isFirst }) => !isFirst);
  const inPhase = (phase: Phase): MistakeRate => rateOf(answers.filter(({ position }) => phaseOf(position) === phase));
  return {
    opening: rateOf(answers.filter(({ position }) => piecesPlaced(position) < PHASE_PIECES.early[0])),
    early: inPhase('early'),
    middle: inPhase('middle'),
    late: inPhase('late'),
    all: rateOf(answers),
    millisecondsPerMove: mean((later.length > 0 ? later : moves).map((move) => move.milliseconds)),
    answers,
  };
}

/** Judges any player, one position at a time on each of the pool's workers. */
export function measureAccuracy(
  pool: Pool,
  player: Contestant,
  suite: readonly SolvedPosition[],
  { seed, onProgress }: { readonly seed?: number; readonly onProgress?: OnProgress } = {},
): Promise<Accuracy> {
  return judgeSuite(suite, (requests) => distribute(pool, 'timedMove', [player], requests, onProgress), seed);
}
