// The gradients of a network's graph. TF.js's own take three times the calls, count each tie of a maximum in
// full, and need operations that wasm lacks; the tests hold these to them.

import type { Term } from '../../model/graph.ts';
import { flip, matrixProduct, onWasm, reluGradient } from './fast-operations.ts';
import { convolve } from './forward.ts';
import * as tf from './tfjs.ts';
import { equalAsFloat, View } from './view.ts';

function padding(rank: number, around: (axis: number) => [number, number] | false): [number, number][] {
  return Array.from({ length: rank }, (_, axis) => around(axis) || [0, 0]);
}

function imageGradient(filter: View, dy: View, shape: number[]): tf.Tensor {
  // On wasm, only the forward convolution is fast.
  if (onWasm()) return convolve(dy.tensor, flip(tf.reverse(filter.tensor, [0, 1])));
  return tf.conv2dTranspose(
    dy.tensor as tf.Tensor4D,
    filter.tensor as tf.Tensor4D,
    shape as tf.Tensor4D['shape'],
    1,
    'same',
  );
}

function filterGradient(x: View, dy: View, filterShape: number[]): tf.Tensor {
  if (!onWasm()) {
    const settings = { strides: 1, pad: 'same', dataFormat: 'NHWC', filterShape };
    return tf.engine().runKernel(tf.Conv2DBackpropFilter, { x: x.tensor, dy: dy.tensor }, settings);
  }
  const padded = tf.pad(
    x.tensor,
    padding(4, (axis) => (axis === 1 || axis === 2) && [1, 1]),
  );
  const seenAtEachCell = [0, 1, 2].flatMap((row) =>
    [0, 1, 2].map((column) => tf.slice(padded, [0, row, column, 0], [-1, 4, 4, -1])),
  );
  return matrixProduct(new View(tf.concat(seenAtEachCell, 3)).rows, dy.rows, 'first');
}

/** Sums over the axes along which an input of this shape was broadcast. */
function unbroadcast(dy: View, shape: number[]): View {
  const axes = tf.backend_util.getReductionAxes(shape, dy.shape).filter((axis) => dy.shape[axis] > 1);
  if (axes.length === 0) return dy.reshape(shape);
  const isBias = shape.length === 1 && shape[0] > 1;
  return new View(isBias ? tf.sum(dy.rows, 0) : tf.sum(dy.tensor, axes), shape);
}

/** The gradient of one input, perhaps still broadcast, from the gradient `dy` of the term's value `y`. */
function gradientOf({ operation }: Term, index: number, inputs: View[], y: View, dy: View): View {
  const [a, b] = inputs;
  const first = index === 0;
  const { shape } = inputs[index];
  const times = (factor: View): View => dy.combine(tf.mul, factor);
  switch (operation.type) {
    case 'add':
      return dy;
    case 'sub':
      return first ? dy : dy.map(tf.neg);
    case 'mul':
      return times(first ? b : a);
    case 'div':
      return (first ? dy : times(y).map(tf.neg)).combine(tf.div, b);
    case 'min': {
      const ofFirst = times(y.combine(equalAsFloat, a));
      return first ? ofFirst : dy.combine(tf.sub, ofFirst);
    }
    case 'relu':
      return new View(reluGradient(dy.stored, y.as(dy.stored.shape)), shape);
    case 'exp':
      return times(y);
    case 'log':
      return dy.combine(tf.div, a);
    case 'softmax':
      return y.combine(tf.mul, dy.combine(tf.sub, new View(tf.sum(times(y).tensor, -1, true))));
    case 'matMul': {
      const matrices = (view: View): tf.Tensor => (b.shape.length > 2 ? view.tensor : view.rows);
      if (first) return new View(matrixProduct(matrices(dy), b.tensor, 'second'), shape);
      return new View(matrixProduct(matrices(a), matrices(dy), 'first'), shape);
    }
    case 'conv3x3':
      return new View(first ? imageGradient(b, dy, shape) : filterGradient(a, dy, shape), shape);
    case 'reshape':
      return dy.reshape(shape);
    case 'transpose':
      return new View(tf.transpose(dy.tensor, tf.backend_util.getUndoAxesPermutation([...operation.order])));
    case 'slice': {
      const { axis, start } = operation;
      const rest = shape[axis] - start - y.shape[axis];
      const around = padding(shape.length, (each) => each === axis && [start, rest]);
      return new View(tf.pad(dy.tensor, around));
    }
    case 'sum':
      return new View(tf.tile(dy.tensor, shape.map(() => 1).with(operation.axis, shape[operation.axis])));
    case 'max': {
      // Symmetric positions are full of ties, which share the gradient.
      const reached = a.combine(equalAsFloat, y);
      return reached.combine(tf.mul, dy.combine(tf.div, new View(tf.sum(reached.tensor, operation.axis, true))));
    }
    case 'concat': {
      const { axis } = operation;
      const start = inputs.slice(0, index).reduce((length, input) => length + input.shape[axis], 0);
      return new View(tf.slice(dy.tensor, shape.map(() => 0).with(axis, start), shape));
    }
    case 'gather':
      if (!first || operation.axis !== 0) break;
      return new View(tf.scatterND(tf.cast(b.as([-1, 1]), 'int32'), dy.as([-1, ...shape.slice(1)]), shape));
  }
  throw new Error(`"${operation.type}" has no gradient for its input ${index + 1}`);
}

function termsWithWeights(inputsFirst: Iterable<Term>): Set<Term> {
  const found = new Set<Term>();
  for (const term of inputsFirst) {
    const { type } = term.operation;
    if (type === 'parameter' || (type !== 'equal' && term.inputs.some((input) => found.has(input)))) found.add(term);
  }
  return found;
}

/** From the values of `runForward` and the gradients of some of them: those of the parameters, by name. */
export function runBackward(values: ReadonlyMap<Term, View>, seeds: ReadonlyMap<Term, View>): Map<string, View> {
  const learned = termsWithWeights(values.keys());
  const gradients = new Map(seeds);
  const ofParameters = new Map<string, View>();
  for (const [term, y] of [...values].reverse()) {
    const dy = gradients.get(term);
    if (!dy) continue;
    if (term.operation.type === 'parameter') ofParameters.set(term.operation.parameter.name, dy);
    const inputs = term.inputs.map((input) => values.get(input) as View);
    for (const [index, input] of term.inputs.entries()) {
      if (!learned.has(input)) continue;
      const part = unbroadcast(gradientOf(term, index, inputs, y, dy), inputs[index].shape);
      gradients.set(input, gradients.get(input)?.combine(tf.add, part) ?? part);
    }
  }
  return ofParameters;
}
