// A back end that only the main thread may load. The pool's threads run the trees, and send it their positions.

import { MessageChannel } from 'node:worker_threads';
import { trainingKernelOf } from '../model/network.ts';
import type { Pool } from '../node/pool.ts';
import type { Backend } from './backend.ts';
import type { Device } from './device.ts';
import type { Evaluate } from './exchange.ts';
import { Exchange } from './exchange.ts';
import { evaluateWhole } from './tf/evaluator.ts';
import { TensorSteps, wholeBatch } from './tf/steps.ts';

export interface Feeding {
  readonly evaluate: Evaluate;
  readonly leastBatch: number;
  /** More than one if the back end works while this thread and the trees do. */
  readonly lanes: number;
}

/** A call is dear on the binding, however few positions it has. */
export const NATIVE_FEEDING: Feeding = { evaluate: evaluateWhole, leastBatch: 256, lanes: 1 };

export function mainThreadDevice(backend: Backend, pool: Pool, { evaluate, leastBatch, lanes }: Feeding): Device {
  const exchanges = Array.from({ length: lanes }, () => new Exchange(evaluate));
  return {
    backend,
    leastBatch,
    async run(task, input) {
      // A kernel on every thread is faster than any back end.
      if (trainingKernelOf(input.snapshot.network)) return pool.run(task, input);
      const channels = exchanges.map(() => new MessageChannel());
      for (const [lane, { port1 }] of channels.entries()) exchanges[lane].serve(port1, input.snapshot);
      const ports = channels.map(({ port2 }) => port2);
      try {
        return await pool.run(task, { ...input, ports }, ports);
      } finally {
        for (const { port1 } of channels) port1.close();
      }
    },
    describe: ({ network }) => (trainingKernelOf(network) ? 'its own SIMD kernel and TF.js' : 'TF.js'),
    stepper: (student, state) => new TensorSteps(student, state, wholeBatch(student)),
  };
}
