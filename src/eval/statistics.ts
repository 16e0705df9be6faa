/** The low and high ends of a 95% confidence interval. */
export type Interval = readonly [number, number];

/** The half width of a 95% interval, in standard errors. */
export const Z = 1.959964;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** 0 for no values. */
export function mean(values: readonly number[]): number {
  return sum(values) / Math.max(1, values.length);
}

/** The sums of some values between 0 and 1. */
export interface Moments {
  readonly count: number;
  readonly total: number;
  readonly squares: number;
}

/**
 * As in Agresti and Coull's interval for a proportion, about two values are added at each end,
 * so that there is a variance even when all values agree.
 */
export function padded({ count, total, squares }: Moments): { count: number; centre: number; variance: number } {
  const added = Z ** 2 / 2;
  const all = count + 2 * added;
  const centre = (total + added) / all;
  return { count: all, centre, variance: (squares + added) / all - centre ** 2 };
}

function intervalOf(moments: Moments): Interval {
  const { count, centre, variance } = padded(moments);
  const margin = Z * Math.sqrt(variance / count);
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)];
}

/** An interval for the mean of independent values between 0 and 1. */
export function meanInterval(values: readonly number[]): Interval {
  return intervalOf({ count: values.length, total: sum(values), squares: sum(values.map((value) => value ** 2)) });
}

/** The distance from a value to the farther end of its interval, which need not be centred on it. */
export function marginOf(value: number, [low, high]: Interval): number {
  return Math.max(value - low, high - value);
}

/** The interval of a percentage of so many independent trials, in points. */
export function percentInterval(percent: number, count: number): Interval {
  const total = (count * percent) / 100;
  const [low, high] = intervalOf({ count, total, squares: total });
  return [100 * low, 100 * high];
}

export function percentMargin(percent: number, count: number): number {
  return marginOf(percent, percentInterval(percent, count));
}

/** The score that a rating difference predicts. */
export function scoreOf(elo: number): number {
  return 1 / (1 + 10 ** (-elo / 400));
}

/** The rating difference that predicts this score; infinite for a score of 0 or 1. */
export function eloOf(score: number): number {
  return 400 * Math.log10(score / (1 - score));
}

/** The mean of `a[i] - b[i]`, where each pair of values between 0 and 1 comes from the same position or game. */
export function pairedDifference(
  a: readonly number[],
  b: readonly number[],
): { difference: number; interval: Interval } {
  const [low, high] = meanInterval(a.map((value, index) => (value - b[index] + 1) / 2));
  return { difference: mean(a) - mean(b), interval: [2 * low - 1, 2 * high - 1] };
}
