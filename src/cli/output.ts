import type { OnProgress } from '../eval/distribute.ts';
import type { Interval } from '../eval/statistics.ts';
import { type ProgressBar, startProgress } from './progress.ts';

export function warn(message: string): void {
  process.stderr.write(`quarto-zero: warning: ${message}\n`);
}

export function print(...lines: readonly string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** For output of any length: waits for a slow reader, rather than let the lines pile up in memory. */
export function printPatiently(line: string): Promise<void> {
  // The callback comes even when the reader has left, as a "drain" event would not.
  return new Promise((resolve) => process.stdout.write(`${line}\n`, () => resolve()) && resolve());
}

/** Writes to standard error what is not the command's result. */
export function note(...lines: readonly string[]): void {
  process.stderr.write(`${lines.join('\n')}\n`);
}

export function formatInterval([low, high]: Interval, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`;
}

export function formatPercent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function formatScore(score: number): string {
  return score.toFixed(3);
}

export function formatElo(elo: number): string {
  const whole = Math.round(elo);
  return `${whole >= 0 ? '+' : '-'}${Number.isFinite(whole) ? Math.abs(whole) : 'inf'}`;
}

/** Users' text for a line of output, which control characters would break, or take over. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function formatMilliseconds(milliseconds: number): string {
  return milliseconds >= 100 ? milliseconds.toFixed(0) : milliseconds.toPrecision(2 + Number(milliseconds >= 10));
}

export async function withProgressBar<T>(work: (progress: ProgressBar) => Promise<T>): Promise<T> {
  const progress = startProgress();
  try {
    return await work(progress);
  } finally {
    progress.stop();
  }
}

export function counting(progress: ProgressBar, things: string): OnProgress {
  return (done, total) => progress.update(done / total, `${done} of ${total} ${things}`);
}
