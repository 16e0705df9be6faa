// What a run's `net:0` mistakes show: its best checkpoint, its gains, and a collapse. All checkpoints meet the
// same positions, so they are compared position by position.

import { mean, pairedDifference, percentMargin, sum, Z } from '../eval/statistics.ts';
import { fewestMistakes, percentMistakes, WHOLE_SUITE } from '../store/mistakes.ts';
import type { Metrics, MetricsRow } from '../store/run-log.ts';

/** `wrong` has a bit for each position that the checkpoint got wrong. Releases before 0.4.0 did not keep it. */
export type JudgedRow = MetricsRow & { readonly wrong?: string };

/** Fewer iterations than this show no trend. */
const LEAST_SPAN = 10;
/** A long run's trend is fitted to this many rows, evenly spaced. */
const MOST_ROWS = 200;
const COLLAPSE_ITERATIONS = 3;
const COLLAPSE_POINTS = 10;

/** The bits in hexadecimal, after a 1 that keeps their leading zeros. */
export function packBits(bits: readonly boolean[]): string {
  return BigInt(`0b1${bits.map(Number).join('')}`).toString(16);
}

function unpackBits(packed: string): number[] {
  return Array.from(BigInt(`0x${packed}`).toString(2).slice(1), Number);
}

/** How many points fewer mistakes `now` has than `before`, position by position, with its 95% margin. */
function pairedGain(before: string, now: string): { gain: number; margin: number } {
  const [first, second] = [before, now].map(unpackBits);
  // A resume may have changed the size of the sample, which always starts with the same positions.
  const { difference, interval } = pairedDifference(first.slice(0, second.length), second.slice(0, first.length));
  return { gain: 100 * difference, margin: 50 * (interval[1] - interval[0]) };
}

/** The gain since the run's start, if the start's answers were kept. */
export function totalGain(start: string | undefined, now: string): Pick<Metrics, 'total_gain' | 'total_gain_margin'> {
  if (start === undefined) return {};
  const { gain, margin } = pairedGain(start, now);
  return { total_gain: gain, total_gain_margin: margin };
}

/** How many standard errors fewer mistakes `a` makes than `b`. */
function leadOf(a: JudgedRow, b: JudgedRow): number {
  if (a.wrong !== undefined && b.wrong !== undefined) {
    const { gain, margin } = pairedGain(b.wrong, a.wrong);
    return (Z * gain) / margin;
  }
  const margins = [a, b].map((row) =>
    percentMargin(percentMistakes(row), row.wrong === undefined ? WHOLE_SUITE : unpackBits(row.wrong).length),
  );
  return (Z * (percentMistakes(b) - percentMistakes(a))) / Math.hypot(...margins);
}

/** The luckiest of many equal checkpoints leads by about the root of 2 ln(count) standard errors, so the bar rises. */
function isClearlyBetter(leader: JudgedRow, other: JudgedRow, count: number): boolean {
  return leadOf(leader, other) > Math.sqrt(Z ** 2 + 2 * Math.log(count));
}

/** The newest iteration, unless the one with the fewest mistakes among the `candidates` is clearly better. */
export function bestIteration(history: readonly JudgedRow[], candidates: readonly JudgedRow[] = history): number {
  const newest = history[history.length - 1];
  const leader = fewestMistakes([...candidates, newest]);
  return (leader !== newest && isClearlyBetter(leader, newest, history.length - 1) ? leader : newest).iteration;
}

function standardError(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length);
}

/** The points of mistakes that a fitted line loses over the second half of the run, if that starts at `first` or later. */
export function recentGain(
  history: readonly JudgedRow[],
  first: number,
): Pick<Metrics, 'recent_gain' | 'recent_gain_margin'> {
  const since = Math.floor(history.length / 2);
  const span = history.length - since;
  if (since < Math.max(first, LEAST_SPAN)) return {};
  const rows = history.slice(since - 1).filter((_, index) => (span - index) % Math.ceil(span / MOST_ROWS) === 0);
  const answers = rows.map(({ wrong = '1' }) => unpackBits(wrong));
  const positions = answers[answers.length - 1].length;
  if (answers.some((bits) => bits.length !== positions)) return {};

  const middle = mean(rows.map(({ iteration }) => iteration));
  const offsets = rows.map(({ iteration }) => iteration - middle);
  const spread = sum(offsets.map((offset) => offset ** 2));
  const slopes = answers[0].map((_, at) => sum(offsets.map((offset, row) => offset * answers[row][at])) / spread);
  const slope = mean(slopes);
  const rates = answers.map(mean);
  const level = mean(rates);
  const residuals = rates.map((rate, row) => (rate - level - slope * offsets[row]) ** 2);
  // The positions are a sample, and so are the checkpoints, whose strength varies about the line.
  const error = Math.max(standardError(slopes), Math.sqrt(sum(residuals) / (rows.length - 2) / spread));
  // Even where no answer has changed, up to 3 in so many others may have.
  return { recent_gain: -100 * span * slope, recent_gain_margin: 100 * Math.max(Z * span * error, 3 / positions) };
}

/** The run's best row from iteration `first` on, if the newest rows have all lost much of its lead over `chance`. */
export function collapsedFrom(history: readonly JudgedRow[], first: number, chance: number): JudgedRow | undefined {
  const rows = history.slice(first - 1);
  if (rows.length <= COLLAPSE_ITERATIONS) return undefined;
  const peak = fewestMistakes(rows);
  // A run that began strong, from a model or from demonstrations, often loses much before its own games restore it.
  const share = isClearlyBetter(peak, rows[0], rows.length) ? 0.5 : 0.8;
  const least = percentMistakes(peak);
  const limit = least + Math.max(COLLAPSE_POINTS, share * (chance - least));
  const recent = rows.slice(-COLLAPSE_ITERATIONS);
  const isFarWorse = (row: JudgedRow): boolean =>
    percentMistakes(row) > limit && isClearlyBetter(peak, row, history.length);
  const isRecovering = isClearlyBetter(recent[recent.length - 1], recent[0], 1);
  return recent.every(isFarWorse) && !isRecovering ? peak : undefined;
}
