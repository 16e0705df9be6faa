// A runner computes a network's heads and gradients in TF.js. runners.ts has one for each kind of engine.

import { encodeStates, STATE_SHAPE } from '../../env/encoding.ts';
import { STATE_WORDS } from '../../env/packed.ts';
import type { MethodName } from '../../mcts/evaluator.ts';
import { type Parameter, sizeOf } from '../../model/graph.ts';
import type { HeadName } from '../../model/loss.ts';
import { parametersOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { softmaxOfThree } from '../webgpu/chances.ts';
import { onWasm, onWebGpu } from './operations.ts';
import * as tf from './tfjs.ts';
import { wasmOperation } from './wasm-operation.ts';

export interface RunInputs {
  readonly parameters: ReadonlyMap<string, tf.Tensor>;
  readonly states: Int32Array;
  readonly slots: number;
}

/** The logits of the policy, not yet masked; those of the value, or one value; and the actions' values, or the logits of their chances. */
export type HeadTensors = Partial<Record<HeadName, tf.Tensor>>;

type Parts = readonly Pick<Parameter, 'name' | 'shape'>[];

/** Call its methods inside `tf.tidy`. */
export interface Runner {
  readonly network: NetworkSettings;
  /** The method whose rows it gives. The graph of `turns` gives a policy and a value, where its kernel scores turns. */
  readonly method: MethodName;
  /** How it wants the flat weights cut, if not into the network's parameters. */
  readonly parts?: Parts;
  /** Gives the heads that an evaluation's row holds. */
  evaluate(inputs: RunInputs): HeadTensors;
  /**
   * By parameter. `ofHeads` gives the gradients of the heads, and may leave out those that are 0. A frozen parameter has,
   * in place of a gradient, how far it should move, times the number of samples.
   */
  gradients(inputs: RunInputs, ofHeads: (heads: HeadTensors) => HeadTensors): Map<string, tf.Tensor>;
}

export function partsOf({ parts, network }: Runner): Parts {
  return parts ?? parametersOf(network);
}

/** On wasm, `tf.split` copies the whole vector for each part. */
const splitOnWasm = wasmOperation('QuartoZeroSplit', (heap, { vector }, { parts }: { parts: Parts }) => {
  let from = heap.addressOf(vector);
  return parts.map(({ shape }) => {
    const part = heap.output([...shape]);
    heap.simd.copy(heap.addressOf(part), from, sizeOf(shape));
    from += 4 * sizeOf(shape);
    return part;
  });
});

/** Cuts a flat vector into a tensor for each parameter. */
export function splitTensor(parts: Parts, vector: tf.Tensor): Map<string, tf.Tensor> {
  const sizes = parts.map(({ shape }) => sizeOf(shape));
  const tensors = onWasm()
    ? splitOnWasm({ vector }, { parts })
    : tf.split(vector, sizes).map((part, index) => tf.reshape(part, [...parts[index].shape]));
  return new Map(parts.map(({ name }, index) => [name, tensors[index]]));
}

/** Joins them again, with zeros for a parameter that is left out. */
export function joinTensors(parts: Parts, tensors: ReadonlyMap<string, tf.Tensor>): tf.Tensor {
  return tf.concat(parts.map(({ name, shape }) => tf.reshape(tensors.get(name) ?? tf.fill([...shape], 0), [-1])));
}

export function stateTensor(states: Int32Array): tf.Tensor {
  const count = states.length / STATE_WORDS;
  return tf.tensor(encodeStates(states, count), [count, ...STATE_SHAPE]);
}

/** The softmax over the last axis of a head. TF.js cannot differentiate it. */
export function softmax(logits: tf.Tensor): tf.Tensor {
  return onWebGpu() && logits.shape.at(-1) === 3 ? softmaxOfThree({ logits }, {})[0] : tf.softmax(logits);
}

/** For TF.js to differentiate: a number whose gradients are those that `ofHeads` gives. */
export function standInLoss(heads: HeadTensors, ofHeads: (heads: HeadTensors) => HeadTensors): tf.Scalar {
  const names = Object.keys(heads) as (keyof HeadTensors)[];
  function gradFunc(_: tf.Tensor, saved: tf.Tensor[]): tf.Tensor[] {
    const found = ofHeads(Object.fromEntries(names.map((name, index) => [name, saved[index]])));
    return names.map((name, index) => found[name] ?? tf.zerosLike(saved[index]));
  }
  return tf.customGrad((...args) => {
    (args[names.length] as tf.GradSaveFunc)(Object.values(heads));
    return { value: tf.scalar(0), gradFunc };
  })(...Object.values(heads));
}
