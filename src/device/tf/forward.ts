// Runs a network's graph in TF.js.

import { encodeStates, STATE_SHAPE } from '../../env/encoding.ts';
import { STATE_WORDS } from '../../env/packed.ts';
import { inputsFirst, type Term } from '../../model/graph.ts';
import { perBackend } from './backend.ts';
import { add, gather, matrixProduct } from './fast-operations.ts';
import * as tf from './tfjs.ts';
import { equalAsFloat, View } from './view.ts';

const OF_ONE = { relu: tf.relu, exp: tf.exp, log: tf.log };
const OF_TWO = { add, sub: tf.sub, mul: tf.mul, div: tf.div, min: tf.minimum, equal: equalAsFloat };

export interface GraphInputs {
  readonly states: Int32Array;
  readonly parameters: ReadonlyMap<string, View>;
  readonly takesShortcuts: boolean;
}

// Graphs last as long as the thread, and so do their constants: each goes to the device once.
const constants = perBackend(() => new Map<Term, tf.Tensor>());

function constantOf(term: Term, values: Float32Array): tf.Tensor {
  const tensor = constants().get(term) ?? tf.keep(tf.tensor(values, [...term.shape]));
  constants().set(term, tensor);
  return tensor;
}

export function stateTensor(states: Int32Array): tf.Tensor {
  const count = states.length / STATE_WORDS;
  return tf.tensor(encodeStates(states, count), [count, ...STATE_SHAPE]);
}

export function convolve(x: tf.Tensor, filter: tf.Tensor): tf.Tensor {
  return tf.conv2d(x as tf.Tensor4D, filter as tf.Tensor4D, 1, 'same');
}

function compute(term: Term, inputs: View[], { states, parameters }: GraphInputs): View {
  const { operation, shape } = term;
  const [a, b] = inputs;
  switch (operation.type) {
    case 'state':
      return new View(stateTensor(states));
    case 'shortcut':
      return a ?? new View(tf.tensor(operation.compute(states)), shape);
    case 'constant':
      return new View(constantOf(term, operation.values));
    case 'parameter':
      return parameters.get(operation.parameter.name) as View;
    case 'relu':
    case 'exp':
    case 'log':
      return a.map(OF_ONE[operation.type]);
    case 'gather':
      return new View(gather(a.tensor, tf.cast(b.stored, 'int32'), operation.axis), shape);
    case 'softmax':
      return new View(tf.softmax(a.tensor));
    case 'matMul':
      return new View(matrixProduct(b.shape.length > 2 ? a.tensor : a.rows, b.tensor), shape);
    case 'conv3x3':
      return new View(convolve(a.tensor, b.tensor));
    case 'reshape':
      return a.reshape(shape);
    case 'transpose':
      return new View(tf.transpose(a.tensor, [...operation.order]));
    case 'slice': {
      const starts = shape.map((_, axis) => (axis === operation.axis ? operation.start : 0));
      return new View(tf.slice(a.tensor, starts, [...shape]));
    }
    case 'sum':
      return new View(tf.sum(a.tensor, operation.axis, true));
    case 'max':
      return new View(tf.max(a.tensor, operation.axis, true));
    case 'concat':
      return new View(
        tf.concat(
          inputs.map(({ tensor }) => tensor),
          operation.axis,
        ),
      );
    default:
      return a.combine(OF_TWO[operation.type], b);
  }
}

/** The value of every term that the outputs need, each after its inputs. Call it inside `tf.tidy`. */
export function runForward(outputs: readonly Term[], inputs: GraphInputs): Map<Term, View> {
  const values = new Map<Term, View>();
  const fromKernel = (term: Term): boolean => term.operation.type === 'shortcut' && inputs.takesShortcuts;
  for (const term of inputsFirst(outputs, fromKernel)) {
    const known = fromKernel(term) ? [] : term.inputs.map((input) => values.get(input) as View);
    values.set(term, compute(term, known, inputs));
  }
  return values;
}
