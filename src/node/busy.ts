// How long a thread has worked, as against waited for a device or for other threads.

import { channel } from 'node:diagnostics_channel';
import { performance } from 'node:perf_hooks';
import { threadId } from 'node:worker_threads';

/** A task's time on its thread, in milliseconds. */
export interface TaskTiming {
  readonly thread: number;
  readonly start: number;
  readonly end: number;
  readonly busy: number;
}

/** Every pool publishes each task's `TaskTiming` and `module` here. `npm run bench -- cores` draws them. */
export const TASK_TIMINGS = channel('quarto-zero:timing');

let blocked = 0;

/** Runs a wait that blocks the thread, and keeps its time from being counted as work. */
export function waiting<T>(wait: () => T): T {
  const start = performance.now();
  const result = wait();
  blocked += performance.now() - start;
  return result;
}

/** Milliseconds on a clock that all threads share. */
export function clock(): number {
  return performance.timeOrigin + performance.now();
}

/** Starts to time a task, and returns the function that stops. */
export function startTiming(): () => TaskTiming {
  const worked = (): number => performance.eventLoopUtilization().active - blocked;
  const [start, before] = [clock(), worked()];
  return () => ({ thread: threadId, start, end: clock(), busy: worked() - before });
}
