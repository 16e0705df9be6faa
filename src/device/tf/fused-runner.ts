// A whole message-passing network as one registered operation of TF.js's wasm back end, with a registered gradient.
// It reads the state tensor and the flat weights, so `tf.variableGrads` differentiates it like any other operation.

import { decodeStates } from '../../env/encoding.ts';
import type { WinCondition } from '../../env/rules.ts';
import type { TokenBatch } from '../../model/message-passing/batch.ts';
import { FusedNetwork } from '../../model/message-passing/fused.ts';
import { type HeadStarts, pairTrainedLogits, rowSizeOf, TRAINED_SHAPES } from '../../model/message-passing/outputs.ts';
import { messagePassingOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { fusedCrossEntropy } from './cross-entropy.ts';
import { ownOperation } from './operations.ts';
import { ALL_WEIGHTS, flatRunner, type HeadTensors, type Runner, stateTensor } from './runner.ts';
import * as tf from './tfjs.ts';
import { numbersOf, outputOf } from './wasm-tensors.ts';

const MESSAGE_PASSING = 'QuartoZeroMessagePassing';

/** Each call has an object of its own, which TF.js hands on to the gradient. */
interface Call {
  readonly fused: FusedNetwork;
}

/** TF.js would copy activations that it saved, so they stay in the network's heap until another call needs that. */
const lastCalls = new WeakMap<FusedNetwork, { call: Call; batch: TokenBatch; starts: HeadStarts }>();

function goForward({ state, weights }: tf.NamedTensorInfoMap, call: Call): { batch: TokenBatch; starts: HeadStarts } {
  const { fused } = call;
  const last = lastCalls.get(fused);
  if (last?.call === call) return last;
  fused.load(numbersOf(weights), weights?.dataId);
  const batch = fused.batchOf(decodeStates(numbersOf(state)));
  const made = { call, batch, starts: fused.forward(batch) };
  lastCalls.set(fused, made);
  return made;
}

const messagePassing = ownOperation('wasm', MESSAGE_PASSING, (inputs, call: Call) => {
  const { batch, starts } = goForward(inputs, call);
  const heads = TRAINED_SHAPES.map((shape) => outputOf([batch.positionOf.length, ...shape]));
  const [floats, logits] = [call.fused.heap.floats(), heads.map((head) => numbersOf(head).fill(0))];
  pairTrainedLogits(call.fused.network, batch, starts, (tensor, at, from) => {
    logits[tensor][at] = floats[from];
  });
  return heads;
});

const messagePassingGradient = ownOperation('wasm', `${MESSAGE_PASSING}Gradient`, (inputs, call: Call) => {
  const { fused } = call;
  const { batch } = goForward(inputs, call);
  const gradient = fused.backward(batch, (starts) => {
    const [floats, given] = [fused.heap.floats(), TRAINED_SHAPES.map((_, head) => numbersOf(inputs[head]))];
    pairTrainedLogits(fused.network, batch, starts, (tensor, at, from) => {
      floats[from] += given[tensor][at];
    });
  });
  const output = outputOf([gradient.length]);
  numbersOf(output).set(gradient);
  return [output];
});

tf.registerGradient({
  kernelName: MESSAGE_PASSING,
  inputsToSave: ['state', 'weights'],
  gradFunc: (dy, [state, weights], call) => ({
    weights: () => messagePassingGradient({ ...(dy as object), state, weights }, call as unknown as Call)[0],
  }),
});

/** Evaluation takes a few positions at a time, and gives an evaluator's rows at once. */
const messagePassingRows = ownOperation('wasm', `${MESSAGE_PASSING}Rows`, ({ state, weights }, { fused }: Call) => {
  const rows = outputOf([(state as tf.TensorInfo).shape[0], rowSizeOf(fused.network)]);
  lastCalls.delete(fused);
  fused.load(numbersOf(weights), weights?.dataId);
  fused.evaluate(decodeStates(numbersOf(state)), numbersOf(rows));
  return [rows];
});

/** The network as a differentiable function of the state tensor and the flat weights. */
export function fusedHeads(fused: FusedNetwork, state: tf.Tensor, weights: tf.Tensor): HeadTensors {
  const [policy, value, actionValues] = messagePassing({ state, weights }, { fused });
  return { policy, value, actionValues };
}

export function fusedRunner(network: NetworkSettings, condition: WinCondition): Runner {
  const fused = new FusedNetwork(messagePassingOf(network), condition);
  function heapEnd(states: Int32Array): number {
    lastCalls.delete(fused);
    fused.forward(fused.batchOf(states));
    return fused.heap.borrow(0);
  }
  return {
    ...flatRunner(network, (states, weights) => fusedHeads(fused, stateTensor(states), weights)),
    crossEntropy: fusedCrossEntropy,
    heapBytes: (states) => heapEnd(states) - heapEnd(new Int32Array()),
    evaluate: ({ states, parameters }) =>
      messagePassingRows(
        { state: stateTensor(states), weights: parameters.get(ALL_WEIGHTS) as tf.Tensor },
        { fused },
      )[0],
  };
}
