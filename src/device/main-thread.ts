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

/** A call is dear there, however few positions it has. */
const LEAST_BATCH = 256;

export function mainThreadDevice(backend: Backend, pool: Pool, evaluate: Evaluate = evaluateWhole): Device {
  const exchange = new Exchange(evaluate);
  return {
    backend,
    leastBatch: LEAST_BATCH,
    async run(task, input) {
      // A kernel on every thread is faster than any back end.
      if (trainingKernelOf(input.weighted.network)) return pool.run(task, input);
      const { port1, port2: port } = new MessageChannel();
      exchange.serve(port1, input.weighted);
      try {
        return await pool.run(task, { ...input, port }, [port]);
      } finally {
        port1.close();
      }
    },
    describe: ({ network }) => (trainingKernelOf(network) ? 'its own SIMD kernel and TF.js' : 'TF.js'),
    stepper: (student, state) => new TensorSteps(student, state, wholeBatch(student)),
  };
}
