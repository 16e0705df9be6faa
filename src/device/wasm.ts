// Every thread of the pool computes for itself: with the network's kernel, or with TF.js on its wasm back end.

import { kernelOf, trainingKernelOf } from '../model/network.ts';
import type { Pool } from '../node/pool.ts';
import type { Backend } from './backend.ts';
import type { Device, Student } from './device.ts';
import { KernelSteps } from './kernel-steps.ts';
import { inShards } from './shard.ts';
import { TensorSteps } from './tf/steps.ts';

function stepsInKernel({ network, training }: Student): boolean {
  return kernelOf(network)?.takesSteps === true && training.optimizer === 'adamw';
}

export function wasmDevice(backend: Backend, pool: Pool): Device {
  return {
    backend,
    leastBatch: 1,
    run: (task, input) => pool.run(task, input),
    describe(student: Student): string {
      if (stepsInKernel(student)) return 'its own SIMD kernel, not TF.js';
      return trainingKernelOf(student.network) ? 'its own SIMD kernel and TF.js' : 'TF.js';
    },
    stepper: (student, state) =>
      stepsInKernel(student)
        ? new KernelSteps(student, state, pool)
        : new TensorSteps(student, state, inShards(student, pool)),
  };
}
