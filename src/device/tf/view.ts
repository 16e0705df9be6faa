// TF.js spends a call on every reshape, so a new shape is only noted until an operation needs it.

import { broadcast, type Shape } from '../../model/graph.ts';
import { onWebGpu } from './fast-operations.ts';
import * as tf from './tfjs.ts';

/** A tensor's numbers under another shape. It lasts as long as the `tf.tidy` that it is used in. */
export class View {
  readonly shape: number[];
  /** The same numbers, in every shape that they have had. */
  readonly #forms: tf.Tensor[];

  constructor(
    readonly stored: tf.Tensor,
    shape: Shape = stored.shape,
    forms: tf.Tensor[] = [stored],
  ) {
    this.shape = tf.util.inferFromImplicitShape([...shape], stored.size);
    this.#forms = forms;
  }

  get tensor(): tf.Tensor {
    return this.as(this.shape);
  }

  /** As a matrix, with the last axis for its columns. */
  get rows(): tf.Tensor {
    return this.as([-1, this.shape[this.shape.length - 1]]);
  }

  as(shape: Shape): tf.Tensor {
    const wanted = tf.util.inferFromImplicitShape([...shape], this.stored.size);
    const known = this.#forms.find((form) => tf.util.arraysEqual(form.shape, wanted));
    return known ?? this.#forms[this.#forms.push(tf.reshape(this.stored, wanted)) - 1];
  }

  reshape(shape: Shape): View {
    return new View(this.stored, shape, this.#forms);
  }

  /** `apply` works on each number alone. */
  map(apply: (x: tf.Tensor) => tf.Tensor): View {
    return new View(apply(this.stored), this.shape);
  }

  /** `apply` works on each pair of numbers alone, and broadcasts. */
  combine(apply: (a: tf.Tensor, b: tf.Tensor) => tf.Tensor, other: View): View {
    const shape = broadcast(this.shape, other.shape);
    const [large, small] = this.stored.size >= other.stored.size ? [this, other] : [other, this];
    const { size, rank } = small.stored;
    if (large.stored.size === tf.util.sizeFromShape([...shape])) {
      const form = large.stored.shape;
      if (size === large.stored.size) return new View(apply(this.as(form), other.as(form)), shape);
      const isRow = rank === 1 && size === small.shape.at(-1) && size === form.at(-1);
      if (rank === 0 || isRow) return new View(apply(this.stored, other.stored), shape);
    }
    return new View(apply(this.tensor, other.tensor));
  }
}

/** 1 where equal, else 0. */
export function equalAsFloat(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  const flags = tf.cast(tf.equal(a, b), 'float32');
  // On WebGPU the cast keeps its integers, which breaks what comes next (TF.js issue 8638).
  return onWebGpu() ? tf.relu(flags) : flags;
}

/** Gives a tensor's numbers, and disposes of it. */
export function readOnce(tensor: tf.Tensor): Promise<Float32Array> {
  return tensor.data<'float32'>().finally(() => tensor.dispose());
}
