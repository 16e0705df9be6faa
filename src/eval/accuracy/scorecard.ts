import { bestValue, PHASES, phaseOf, type SolvedPosition } from '../../env/suite.ts';
import type { CsvRow } from '../../node/csv.ts';
import type { Pool } from '../../node/pool.ts';
import { playMatch } from '../matches/arena.ts';
import type { PlayerSource } from '../players/player-spec.ts';
import { type Interval, mean, meanInterval, pairedDifference } from '../statistics.ts';
import { type Judged, measureAccuracy } from './accuracy.ts';
import { KIND_KEYS, MISTAKE_KINDS } from './mistake-kinds.ts';

export interface Measurement {
  readonly value: number;
  readonly interval: Interval;
  readonly kind: 'score' | 'mistakes' | 'kinds';
  /** The opponent, the phase, or the kind of mistake. */
  readonly subject: string;
  /** One for each opening or position; every player meets the same ones. */
  readonly samples: readonly number[];
}

export interface Scorecard {
  readonly measures: readonly Measurement[];
  readonly millisecondsPerMove: number;
}

export interface ScorecardSettings {
  readonly opponents: readonly PlayerSource[];
  readonly suite: readonly SolvedPosition[];
  readonly games: number;
  readonly opening?: number;
  readonly seed?: number;
}

export async function measureScorecard(
  pool: Pool,
  player: PlayerSource,
  { opponents, suite, ...match }: ScorecardSettings,
  onProgress: (fraction: number, step: string) => void,
): Promise<Scorecard> {
  const stepProgress = (index: number, step: string) => (done: number, total: number) =>
    onProgress((index + done / total) / (opponents.length + 1), step);
  const measures: Measurement[] = [];
  for (const [index, opponent] of opponents.entries()) {
    const options = { ...match, rules: player.rules, onProgress: stepProgress(index, `against ${opponent.name}`) };
    const { score, interval, openingScores } = await playMatch(pool, player, opponent, options);
    measures.push({ kind: 'score', subject: opponent.name, value: score, interval, samples: openingScores });
  }
  const accuracy = await measureAccuracy(pool, player, suite, {
    seed: match.seed,
    onProgress: stepProgress(opponents.length, 'on solved positions'),
  });
  function addRate(kind: Measurement['kind'], subject: string, belongs: (answer: Judged) => boolean): void {
    const samples = accuracy.answers.filter(belongs).map(({ mistake }) => Number(mistake));
    if (samples.length > 0)
      measures.push({ kind, subject, value: mean(samples), interval: meanInterval(samples), samples });
  }
  for (const phase of PHASES) addRate('mistakes', phase, ({ position }) => phaseOf(position) === phase);
  addRate('mistakes', 'all', () => true);
  for (const kind of KIND_KEYS)
    addRate('kinds', kind, ({ action, marks }) => MISTAKE_KINDS[kind]({ action, before: bestValue(marks) }));
  return { measures, millisecondsPerMove: accuracy.millisecondsPerMove };
}

/** Each of a card's measures minus the reference's, with a paired interval. */
export function compareCards(card: Scorecard, reference: Scorecard): Measurement[] {
  return card.measures.map((measure, index) => {
    const { difference, interval } = pairedDifference(measure.samples, reference.measures[index].samples);
    return { ...measure, value: difference, interval };
  });
}

function csvCells(measures: readonly Measurement[], suffix: string): CsvRow {
  return Object.fromEntries(
    measures.flatMap(({ kind, subject, value, interval }) => {
      if (kind === 'kinds') return [];
      const column = `${kind === 'score' ? 'score_vs' : kind}_${subject}${suffix}`;
      const cell = (share: number): number => Number(kind === 'score' ? share.toFixed(4) : (100 * share).toFixed(2));
      return [
        [column, cell(value)],
        [`${column}_low`, cell(interval[0])],
        [`${column}_high`, cell(interval[1])],
      ];
    }),
  );
}

/** Scores from 0 to 1 and mistakes in percent, as in a run's log; with a reference, the differences too. */
export function cardAsCsv(card: Scorecard, reference?: Scorecard): CsvRow {
  return {
    ms_per_move: Number(card.millisecondsPerMove.toPrecision(3)),
    ...csvCells(card.measures, ''),
    ...(reference && csvCells(compareCards(card, reference), '_difference')),
  };
}

function jsonOf(measures: readonly Measurement[]): object {
  const ofKind = (wanted: Measurement['kind']): object =>
    Object.fromEntries(
      measures.flatMap(({ kind, subject, value, interval }) =>
        kind === wanted ? [[subject, { value, interval }]] : [],
      ),
    );
  return { scores: ofKind('score'), mistakes: ofKind('mistakes'), kinds: ofKind('kinds') };
}

/** Scores and mistakes from 0 to 1; with a reference, the differences too. */
export function cardAsJson(card: Scorecard, reference?: Scorecard): object {
  const differences = reference && jsonOf(compareCards(card, reference));
  return { ...jsonOf(card.measures), millisecondsPerMove: card.millisecondsPerMove, differences };
}
