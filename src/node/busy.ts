// How long a thread has worked, as against waited for a device or for other threads.

import { channel } from 'node:diagnostics_channel';
import { performance } from 'node:perf_hooks';
import { threadId } from 'node:worker_threads';

/** A task's time on its thread, in milliseconds. */
export interface Spell {
  readonly thread: number;
  readonly start: number;
  readonly end: number;
  readonly busy: number;
}

/** Every pool tells of each task here, with its `Spell` and its `module`. `npm run bench -- cores` draws them. */
export const SPELLS = channel('quarto-zero:spell');

let blocked = 0;

/** For a wait that holds the thread, and so looks like work. */
export function waiting<T>(wait: () => T): T {
  const start = performance.now();
  const result = wait();
  blocked += performance.now() - start;
  return result;
}

/** The same on every thread. */
export function clock(): number {
  return performance.timeOrigin + performance.now();
}

/** What it returns ends the spell. */
export function startSpell(): () => Spell {
  const worked = (): number => performance.eventLoopUtilization().active - blocked;
  const [start, before] = [clock(), worked()];
  return () => ({ thread: threadId, start, end: clock(), busy: worked() - before });
}
