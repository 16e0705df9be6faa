// One face for the kinds of network that TF.js runs.

import type { MethodName } from '../../mcts/evaluator.ts';
import { type Parameter, sizeOf } from '../../model/graph.ts';
import type { HeadName } from '../../model/loss.ts';
import { parametersOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { splitVector } from './fast-operations.ts';
import * as tf from './tfjs.ts';
import { View } from './view.ts';

export interface RunInputs {
  readonly parameters: ReadonlyMap<string, View>;
  readonly states: Int32Array;
  readonly slots: number;
}

/** The logits of the policy, not yet masked; those of the value, or one value; and the actions' values, or the logits of their chances. */
export type HeadTensors = Partial<Record<HeadName, tf.Tensor>>;

type Parts = readonly Pick<Parameter, 'name' | 'shape'>[];

/** Call its methods inside `tf.tidy`. */
export interface Runner {
  readonly network: NetworkSettings;
  /** That of its rows, which a kernel may better. */
  readonly method: MethodName;
  /** How it wants the flat weights cut, if not into the network's parameters. */
  readonly parts?: Parts;
  /** The heads that its rows hold. */
  evaluate(inputs: RunInputs): HeadTensors;
  /**
   * By parameter. `ofHeads` gives the gradients of the heads, and may leave out those that are 0. A frozen parameter has,
   * in place of a gradient, how far it should move, times the number of samples.
   */
  gradients(inputs: RunInputs, ofHeads: (heads: HeadTensors) => HeadTensors): Map<string, View>;
}

export function partsOf({ parts, network }: Runner): Parts {
  return parts ?? parametersOf(network);
}

/** The part of a flat vector that each parameter has. It stays on the device. */
export function splitTensor(parameters: Parts, weights: tf.Tensor): Map<string, View> {
  const parts = splitVector(
    weights,
    parameters.map(({ shape }) => sizeOf(shape)),
  );
  return new Map(parameters.map(({ name, shape }, index) => [name, new View(parts[index], shape)]));
}

/** And back, with zeros for a parameter that is left out. */
export function joinTensors(parameters: Parts, parts: ReadonlyMap<string, View>): tf.Tensor {
  return tf.concat(parameters.map(({ name, shape }) => parts.get(name)?.as([-1]) ?? tf.fill([sizeOf(shape)], 0)));
}
