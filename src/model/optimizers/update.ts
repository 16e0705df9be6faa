// One step of the optimizer, parameter by parameter, so that threads can share it. Matrices take Muon's or SOAP's step if
// the settings ask for one, and all else takes AdamW's. TF.js's own Adam has no weight decay, and cannot be restored exactly.

import { type Parameter, sizeOf } from '../graph.ts';
import { Heap } from '../message-passing/simd.ts';
import { parametersOf } from '../network.ts';
import {
  BETA_1,
  BETA_2,
  EPSILON,
  type OptimizerSettings,
  type OptimizerState,
  type StepFactors,
} from '../optimizer.ts';
import type { NetworkSettings } from '../settings.ts';
import { copyRows, Matrix, paddedLength } from './matrix.ts';
import { muonDirection } from './muon.ts';
import { soapDirection, soapStateSize } from './soap.ts';

/** Muon leaves thin matrices, such as those of the heads, to AdamW. SOAP leaves those whose bases would cost too much. */
const TAKES_MATRIX = {
  adamw: (): boolean => false,
  muon: (rows: number, columns: number): boolean => Math.min(rows, columns) >= 16,
  soap: (rows: number, columns: number): boolean => Math.min(rows, columns) > 1 && Math.max(rows, columns) <= 512,
};
/** Smaller gradients count as 0, since their products would be subnormal floats, which are slow. */
const NEGLIGIBLE = 1e-15;

/** A parameter as a matrix, whose rows are all that it reads, with its place in the flat vectors. */
export interface ParameterSlice extends Parameter {
  readonly start: number;
  readonly rows: number;
  readonly columns: number;
  readonly optimizer: OptimizerSettings['optimizer'];
  /** Where its part of the preconditioners starts and ends. */
  readonly state: readonly [number, number];
}

export function slicesOf(network: NetworkSettings, settings: OptimizerSettings): ParameterSlice[] {
  let [end, stateEnd] = [0, 0];
  return parametersOf(network).map((parameter) => {
    const { shape, spread, isTable, frozen } = parameter;
    const [start, stateStart, rows, columns] = [end, stateEnd, sizeOf(shape.slice(0, -1)), shape.at(-1) ?? 1];
    const isTaken = spread > 0 && !isTable && !frozen && TAKES_MATRIX[settings.optimizer](rows, columns);
    const optimizer = isTaken ? settings.optimizer : 'adamw';
    end += rows * columns;
    if (optimizer === 'soap') stateEnd += soapStateSize(paddedLength(rows), paddedLength(columns));
    return { ...parameter, start, rows, columns, optimizer, state: [stateStart, stateEnd] };
  });
}

let heap: Heap | undefined;

/** Copies a parameter's part of a flat vector into this thread's heap. */
function load({ start, rows, columns }: ParameterSlice, vector: Float32Array): Matrix {
  heap ??= new Heap();
  return new Matrix(
    heap,
    paddedLength(rows),
    paddedLength(columns),
    vector.subarray(start, start + rows * columns),
    columns,
  );
}

function save({ start, rows, columns }: ParameterSlice, vector: Float32Array, matrix: Matrix): void {
  copyRows(vector.subarray(start), columns, matrix.floats, matrix.columns, rows);
}

/** Adds a parameter's part of each shard's gradient to the first one's, in their order, and gives the sum's squared norm. */
export function sumShards(slice: ParameterSlice, [total, ...others]: readonly Float32Array[]): number {
  heap?.release();
  const sum = load(slice, total);
  for (const other of others) {
    const part = load(slice, other);
    sum.blend(1, part, 1).heap.release(part.address);
  }
  save(slice, total, sum);
  return slice.frozen ? 0 : sum.squaredNorm();
}

export interface Update extends StepFactors {
  readonly step: number;
  readonly samples: number;
  readonly weightDecay: number;
}

function directionOf(
  slice: ParameterSlice,
  gradient: Matrix,
  state: OptimizerState,
  { step, unbiased }: Update,
): Matrix {
  if (slice.optimizer === 'soap') return soapDirection(gradient, state.preconditioners.subarray(...slice.state), step);
  const first = load(slice, state.firstMoment);
  if (slice.optimizer === 'muon') {
    first.blend(BETA_1, gradient, 1 - BETA_1).heap.simd.flush(first.address, first.size, NEGLIGIBLE);
    save(slice, state.firstMoment, first);
    // Nesterov's momentum looks a step ahead.
    return muonDirection(first.blend(BETA_1, gradient, 1 - BETA_1));
  }
  const second = load(slice, state.secondMoment);
  gradient.heap.simd.adam(
    gradient.address,
    first.address,
    second.address,
    gradient.size,
    BETA_1,
    BETA_2,
    EPSILON,
    unbiased,
  );
  save(slice, state.firstMoment, first);
  save(slice, state.secondMoment, second);
  return gradient;
}

/** Changes the parameter's part of the state in place. `gradients` is the sum over a batch. */
export function updateSlice(
  slice: ParameterSlice,
  gradients: Float32Array,
  state: OptimizerState,
  update: Update,
): void {
  const { scale, rate, averagingShare, samples, weightDecay } = update;
  heap?.release();
  const [weights, gradient] = [load(slice, state.weights), load(slice, gradients)];
  // A frozen parameter has, in place of a gradient, how far it should move.
  if (slice.frozen) weights.blend(1, gradient, 1 / samples);
  else {
    gradient.blend(scale).heap.simd.flush(gradient.address, gradient.size, NEGLIGIBLE);
    weights.blend(1 - (slice.spread > 0 ? rate * weightDecay : 0), directionOf(slice, gradient, state, update), -rate);
  }
  save(slice, state.weights, weights);
  // Written as a difference, the average of a weight that stays is exactly that weight.
  const averaged = load(slice, state.averaged);
  save(slice, state.averaged, averaged.blend(1, weights.blend(1, averaged, -1), averagingShare));
}
