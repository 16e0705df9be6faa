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

const trained = new Map<string, Promise<Snapshot>>();

export async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'quarto-zero-bench-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A shipped config's network after two iterations. Training matters: it decides the zeros and the games' lengths. */
export function benchWeights(name = 'default'): Promise<Snapshot> {
  const config = { extends: name, iterations: 2, arena: { closingGames: 0 } };
  const snapshot =
    trained.get(name) ?? inScratch(async (out) => snapshotOf(loadModel((await train(config, { out })).checkpoints)));
  trained.set(name, snapshot);
  return snapshot;
}

export async function jobsOf(config: ConfigInput): Promise<SelfPlayJobs> {
  return new SelfPlayJobs(loadConfig(config).config, 1, await benchWeights(config.extends));
}

export function row(label: string, figure: string): void {
  console.log(`  ${label.padEnd(52)} ${figure}`);
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en');
}
