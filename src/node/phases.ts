// Lets any number of threads work through one list of items, in phases: an item starts once every item of the
// earlier phases has ended. No thread has a share of its own, so one that comes late, or never, holds up nobody.

import { waiting } from './busy.ts';

const NEXT = 0;
/** This counter is in another cache line than `NEXT`, so that threads do not contend for it. */
const DONE = 32;
const FAILED = 33;
/** A phase mostly ends sooner than a sleeping thread would wake. */
const SPINS = 20_000;
const NAP_MS = 100;

export type Counters = Int32Array<SharedArrayBuffer>;

function createCounters(): Counters {
  return new Int32Array(new SharedArrayBuffer(4 * (FAILED + 1)));
}

function itemsDone(counters: Counters): number {
  return Atomics.load(counters, DONE);
}

/** Waits until `count` items have ended. It gives false if another thread has failed. */
function awaitItems(counters: Counters, count: number): boolean {
  for (let spins = 0, done = itemsDone(counters); done < count; done = itemsDone(counters)) {
    if (Atomics.load(counters, FAILED)) return false;
    if (++spins > SPINS) Atomics.wait(counters, DONE, done, NAP_MS);
  }
  return true;
}

export interface WorkPhase {
  readonly items: number;
  work(item: number, pass: number): void;
}

/** Works until no item is left to start, going through all the phases `passes` times. */
export function shareWork(counters: Counters, passes: number, phases: readonly WorkPhase[]): void {
  const perPass = phases.reduce((sum, { items }) => sum + items, 0);
  try {
    for (let next = Atomics.add(counters, NEXT, 1); next < passes * perPass; next = Atomics.add(counters, NEXT, 1)) {
      let [phase, item] = [0, next % perPass];
      for (; item >= phases[phase].items; phase++) item -= phases[phase].items;
      if (itemsDone(counters) < next - item && !waiting(() => awaitItems(counters, next - item))) return;
      phases[phase].work(item, Math.floor(next / perPass));
      if (Atomics.add(counters, DONE, 1) + 1 === next - item + phases[phase].items) Atomics.notify(counters, DONE);
    }
  } catch (error) {
    Atomics.store(counters, FAILED, 1);
    throw error;
  }
}

const PROGRESS_MS = 200;

/** Runs work that has this many items in all, and reports the share of them that is done. */
export async function withProgress(
  items: number,
  onProgress: (share: number) => void,
  work: (counters: Counters) => Promise<unknown>,
): Promise<void> {
  const counters = createCounters();
  const timer = setInterval(() => onProgress(itemsDone(counters) / Math.max(1, items)), PROGRESS_MS);
  await work(counters).finally(() => clearInterval(timer));
}
