// The whole seedrandom package would add 4 kB to every page, so only one generator is imported.
import alea from 'seedrandom/lib/alea.js';

/** Gives numbers in [0, 1), like `Math.random`. */
export type Random = () => number;

/** An independent stream for each list of names and numbers, such as `(seed, 'game', 17)`. */
export function createRandom(...seed: readonly (string | number)[]): Random {
  return alea(seed.join('/'));
}

export function randomBelow(random: Random, limit: number): number {
  return Math.floor(random() * limit);
}

export function pick<T>(random: Random, items: readonly T[]): T {
  return items[randomBelow(random, items.length)];
}

export function shuffled<T>(random: Random, items: readonly T[]): T[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = randomBelow(random, last + 1);
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

export function randomNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** For a library that takes its chance from `Math.random`, and has no other way to seed it. */
export function withRandom<T>(random: Random, work: () => T): T {
  const usual = Math.random;
  Math.random = random;
  try {
    return work();
  } finally {
    Math.random = usual;
  }
}
