// What needs Node and knows nothing of Quarto: threads, files, locks, a local server and a shell. This file is the pool
// of worker threads, which runs the tasks that modules declare with `defineTask`.

import type { MessagePort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { InputError, requireInteger } from '../base/errors.ts';
import { MAX_WORKERS } from '../base/limits.ts';
import { TASK_TIMINGS } from './busy.ts';
import { usableCores } from './cores.ts';
import type { TaskReply, TaskRequest } from './pool-worker.ts';
import type { Task } from './task.ts';

export function defaultWorkers(): number {
  return Math.min(usableCores(), MAX_WORKERS);
}

const FROM_SOURCE = import.meta.url.endsWith('.ts');

/** Threads do not inherit tsx, which runs the source in tests and benchmarks. */
function sourceLoader(): string[] {
  const script = `import { register } from ${JSON.stringify(import.meta.resolve('tsx/esm/api'))}; register();`;
  return ['--import', `data:text/javascript,${encodeURIComponent(script)}`];
}

/** The worker threads that every command shares. Tasks start in the order given, one at a time on each thread. */
export class Pool {
  readonly workers: number;
  /** How long its threads have worked, all together. */
  busySeconds = 0;
  readonly #threads: Piscina<TaskRequest, TaskReply>;

  constructor(workers: number = defaultWorkers()) {
    this.workers = requireInteger('the number of workers', workers, 1, MAX_WORKERS);
    this.#threads = new Piscina({
      filename: new URL(`./pool-worker.${FROM_SOURCE ? 'ts' : 'js'}`, import.meta.url).href,
      execArgv: FROM_SOURCE ? sourceLoader() : [],
      minThreads: 0,
      maxThreads: workers,
      // Threads keep their tables and kernels between tasks.
      idleTimeout: Number.POSITIVE_INFINITY,
      // A thread that sleeps in Atomics.wait would not hear from its child processes.
      atomics: 'disabled',
      recordTiming: false,
    });
  }

  async run<Input, Output>(task: Task<Input, Output>, input: Input, transferList: MessagePort[] = []): Promise<Output> {
    const reply = await this.#threads.run({ address: task.address, input }, { transferList });
    if ('badInput' in reply) throw new InputError(reply.badInput);
    this.busySeconds += reply.timing.busy / 1000;
    TASK_TIMINGS.publish({ ...reply.timing, module: task.address.module });
    return reply.output as Output;
  }

  /** Stops the threads at once; tasks under way are rejected. */
  close(): Promise<void> {
    // Piscina takes a reply that was already on its way for an error, which would end the process.
    this.#threads.on('error', () => {});
    return this.#threads.destroy();
  }
}

export async function withPool<T>(workers: number | undefined, use: (pool: Pool) => Promise<T>): Promise<T> {
  const pool = new Pool(workers);
  try {
    return await use(pool);
  } finally {
    await pool.close();
  }
}
