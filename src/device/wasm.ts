// Every thread of the pool computes for itself: with the network's kernel, or with TF.js on its wasm back end.

import { kernelOf } from '../model/network.ts';
import type { Pool } from '../node/pool.ts';
import type { Backend } from './backend.ts';
import type { Device } from './device.ts';
import { KernelSteps } from './kernel-steps.ts';
import { inShards } from './shard.ts';
import { TensorSteps } from './tf/steps.ts';

export function wasmDevice(backend: Backend, pool: Pool): Device {
  return {
    backend,
    leastBatch: 1,
    run: (task, input) => pool.run(task, input),
    stepper: (student, state) =>
      kernelOf(student.network)?.takesSteps
        ? new KernelSteps(student, state, pool)
        : new TensorSteps(student, state, inShards(student, pool)),
  };
}
