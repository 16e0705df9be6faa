import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../src/config/load.ts';
import type { ConfigInput } from '../src/config/schema.ts';
import { snapshotOf } from '../src/model/model.ts';
import type { Snapshot } from '../src/model/settings.ts';
import { loadModel } from '../src/store/models.ts';
import { SelfPlayJobs } from '../src/train/self-play-jobs.ts';
import { train } from '../src/train/train.ts';

export async function secondsFor(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** Calls of `work` in a second, once it has warmed up. */
export function callsPerSecond(work: () => unknown, seconds = 1): number {
  const rateOver = (milliseconds: number): number => {
    const started = performance.now();
    let calls = 0;
    for (; performance.now() - started < milliseconds; calls++) work();
    return (1000 * calls) / (performance.now() - started);
  };
  rateOver(300 * seconds);
  return rateOver(1000 * seconds);
}

let trained: Promise<Snapshot> | undefined;

export async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'quarto-zero-bench-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The default network after two iterations. Training matters: it decides the zeros and the games' lengths. */
export function benchWeights(): Promise<Snapshot> {
  trained ??= inScratch(async (out) => snapshotOf(loadModel((await train({ iterations: 2 }, { out })).checkpoints)));
  return trained;
}

export async function roundOf(config: ConfigInput): Promise<SelfPlayJobs> {
  return new SelfPlayJobs(loadConfig(config).config, 1, await benchWeights());
}

export function row(label: string, figure: string): void {
  console.log(`  ${label.padEnd(52)} ${figure}`);
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en');
}
