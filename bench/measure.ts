import { weightedOf } from '../src/model/model.ts';
import type { Weighted } from '../src/model/network.ts';
import { shippedModel } from '../src/node/models.ts';
import { loadConfig } from '../src/train/config.ts';
import { Round } from '../src/train/round.ts';
import type { ConfigInput } from '../src/train/schema.ts';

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

/** The shipped model has the default network. Trained weights matter: they decide the zeros and the games' lengths. */
export function benchWeights(): Weighted {
  return weightedOf(shippedModel('standard'));
}

export function roundOf(config: ConfigInput): Round {
  return new Round(loadConfig(config).config, 1, benchWeights());
}

export function row(label: string, figure: string): void {
  console.log(`  ${label.padEnd(52)} ${figure}`);
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en');
}

export function verdict(met: boolean, target: string): string {
  return `(${target}: ${met ? 'met' : 'MISSED'})`;
}
