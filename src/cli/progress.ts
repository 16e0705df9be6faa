import { SingleBar } from 'cli-progress';

export interface ProgressBar {
  /** `fraction` of the work is done; `status` says more. */
  update(fraction: number, status: string): void;
  /** Prints a line that stays. */
  log(line: string): void;
  stop(): void;
}

const QUIET_START_MS = 1000;
const PLAIN_INTERVAL_MS = 10_000;

/** Progress on standard error: a bar on a terminal, and a plain line now and then in a pipe. Quick work shows none. */
export function startProgress(): ProgressBar {
  const bar = process.stderr.isTTY
    ? new SingleBar({
        format: '{bar} {percentage}% {status}',
        barsize: 16,
        clearOnComplete: true,
        linewrap: true,
        gracefulExit: false,
      })
    : undefined;
  let quietUntil = performance.now() + (bar ? QUIET_START_MS : PLAIN_INTERVAL_MS);
  return {
    update(fraction: number, status: string): void {
      if (performance.now() < quietUntil) return;
      if (!bar) {
        this.log(`${Math.floor(100 * fraction)}% ${status}`);
      } else if (bar.isActive) bar.update(fraction, { status });
      else bar.start(1, fraction, { status });
    },
    log(line: string): void {
      bar?.stop();
      if (!bar) quietUntil = performance.now() + PLAIN_INTERVAL_MS;
      process.stderr.write(`${line}\n`);
    },
    stop: (): void => bar?.stop(),
  };
}
