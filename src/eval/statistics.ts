/** The low and high ends of a 95% confidence interval. */
export type Interval = readonly [number, number];

const Z = 1.959964;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** 0 for no values. */
export function mean(values: readonly number[]): number {
  return sum(values) / Math.max(1, values.length);
}

/**
 * An interval for the mean of independent values between 0 and 1. As in Agresti and Coull's interval for
 * a proportion, about two values are added at each end, so that it has a width even when all values agree.
 */
export function meanInterval(values: readonly number[]): Interval {
  const added = Z ** 2 / 2;
  const count = values.length + 2 * added;
  const centre = (sum(values) + added) / count;
  const variance = (sum(values.map((value) => value ** 2)) + added) / count - centre ** 2;
  const margin = Z * Math.sqrt(variance / count);
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)];
}

/** The rating difference that predicts this score; infinite for a score of 0 or 1. */
export function eloOf(score: number): number {
  return 400 * Math.log10(score / (1 - score));
}

export interface Difference {
  readonly difference: number;
  readonly interval: Interval;
}

/** The mean of `a[i] - b[i]`, where each pair of values between 0 and 1 comes from the same trial. */
export function pairedDifference(a: readonly number[], b: readonly number[]): Difference {
  const [low, high] = meanInterval(a.map((value, index) => (value - b[index] + 1) / 2));
  return { difference: mean(a) - mean(b), interval: [2 * low - 1, 2 * high - 1] };
}
