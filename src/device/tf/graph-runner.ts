// Runs one of our graphs in the stock operations of TF.js, which also differentiates it.

import './wasm-convolution.ts';
import type { WinCondition } from '../../env/rules.ts';
import { inputsFirst, LEAST_FLOAT, type Term } from '../../model/graph.ts';
import { definitionOf, graphOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { perBackend } from './backend.ts';
import { equalAsFloat, gather, matMul, maxAlong, sumAlong } from './operations.ts';
import { type HeadTensors, type LossOfHeads, type RunInputs, type Runner, rowsOfHeads, stateTensor } from './runner.ts';
import * as tf from './tfjs.ts';

const OF_ONE = { relu: tf.relu, exp: tf.exp, log: tf.log, softmax: tf.softmax };
const OF_TWO = { add: tf.add, sub: tf.sub, mul: tf.mul, div: tf.div, equal: equalAsFloat };

// Graphs last as long as the thread, and so do their constants: each goes to the device once.
const constants = perBackend(() => new Map<Term, tf.Tensor>());

function constantOf(term: Term, values: Float32Array): tf.Tensor {
  const tensor = constants().get(term) ?? tf.keep(tf.tensor(values, [...term.shape]));
  constants().set(term, tensor);
  return tensor;
}

function compute(term: Term, inputs: tf.Tensor[], { states, parameters }: RunInputs): tf.Tensor {
  const { operation } = term;
  const shape = [...term.shape];
  const [a, b] = inputs;
  switch (operation.type) {
    case 'state':
      return stateTensor(states);
    case 'shortcut':
      return a ?? tf.reshape(tf.tensor(operation.compute(states)), shape);
    case 'constant':
      return constantOf(term, operation.values);
    case 'parameter':
      return parameters.get(operation.parameter.name) as tf.Tensor;
    case 'relu':
    case 'exp':
    case 'log':
    case 'softmax':
      return OF_ONE[operation.type](a);
    case 'min': {
      // Clipping is far faster on wasm than a minimum that broadcasts.
      const [, { operation: limit, shape: limits }] = term.inputs;
      const isNumber = limit.type === 'constant' && limits.length === 0;
      return isNumber ? tf.clipByValue(a, LEAST_FLOAT, limit.values[0]) : tf.minimum(a, b);
    }
    case 'gather':
      return gather(a, b, operation.axis);
    case 'matMul':
      if (a.rank === b.rank) return matMul(a, b);
      return tf.reshape(matMul(tf.reshape(a, [-1, b.shape[0]]), b), shape);
    case 'conv3x3':
      return tf.conv2d(a as tf.Tensor4D, b as tf.Tensor4D, 1, 'same');
    case 'reshape':
      return tf.reshape(a, shape);
    case 'transpose':
      return tf.transpose(a, [...operation.order]);
    case 'slice':
      return tf.slice(a, shape.map(() => 0).with(operation.axis, operation.start), shape);
    case 'sum':
      return sumAlong(a, operation.axis);
    case 'max':
      return maxAlong(a, operation.axis);
    case 'concat':
      return tf.concat(inputs, operation.axis);
    default:
      return OF_TWO[operation.type](a, b);
  }
}

/** Only training takes shortcuts, so that an evaluation can be the reference for a kernel. */
function runForward(
  heads: Partial<Record<keyof HeadTensors, Term>>,
  inputs: RunInputs,
  takesShortcuts: boolean,
): HeadTensors {
  const values = new Map<Term, tf.Tensor>();
  const isShortcut = (term: Term): boolean => takesShortcuts && term.operation.type === 'shortcut';
  for (const term of inputsFirst(Object.values(heads), isShortcut)) {
    const known = isShortcut(term) ? [] : term.inputs.map((input) => values.get(input) as tf.Tensor);
    values.set(term, compute(term, known, inputs));
  }
  return Object.fromEntries(Object.entries(heads).map(([name, term]) => [name, values.get(term)]));
}

export function graphRunner(network: NetworkSettings, condition: WinCondition): Runner {
  // Turns are scored by a kernel alone; their graph gives the policy and the value that follow.
  const givesChances = graphOf(network, condition).actionValues.shape.length > 2;
  return {
    network,
    method: givesChances ? definitionOf(network).method : 'puct',
    evaluate(inputs: RunInputs): tf.Tensor {
      const { logits: policy, value, actionValues, turns } = graphOf(network, condition, inputs.slots);
      const heads = { policy, value, ...(givesChances && { actionValues }), ...(turns && { turns }) };
      return rowsOfHeads(runForward(heads, inputs, false));
    },
    gradients(inputs: RunInputs, lossOf: LossOfHeads): Map<string, tf.Tensor> {
      const { trained, logits: policy, value, actionValues } = graphOf(network, condition, inputs.slots);
      const names = [...inputs.parameters.keys()];
      const byName = (tensors: tf.Tensor[]): Map<string, tf.Tensor> =>
        new Map(names.map((name, index) => [name, tensors[index]]));
      const loss = (...tensors: tf.Tensor[]): tf.Scalar =>
        lossOf(
          runForward(trained ?? { policy, value, actionValues }, { ...inputs, parameters: byName(tensors) }, true),
        );
      return byName(tf.grads(loss)([...inputs.parameters.values()]));
    },
  };
}
