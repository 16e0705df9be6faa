// One face for the two kinds of network that TF.js runs: our graphs, and layers models of a user's own.

import type { WinCondition } from '../../env/rules.ts';
import { sizeOf, type Term } from '../../model/graph.ts';
import type { Losses } from '../../model/loss.ts';
import { graphOf, kernelOf, type NetworkGraph, type NetworkSettings, parametersOf } from '../../model/network.ts';
import { backendReady } from './backend.ts';
import { runBackward } from './backward.ts';
import { runForward } from './forward.ts';
import { layersRunner } from './layers-runner.ts';
import * as tf from './tfjs.ts';
import { View } from './view.ts';

export interface RunInputs {
  readonly parameters: ReadonlyMap<string, View>;
  readonly states: Int32Array;
  readonly slots: number;
}

/** The logits of the policy, not yet masked, and of the value; and the action values. */
export type Heads = Partial<Record<keyof Losses, tf.Tensor>>;

/** Call its methods inside `tf.tidy`. */
export interface Runner {
  readonly network: NetworkSettings;
  /** The logits of the policy, not yet masked, and of the value. */
  evaluate(inputs: RunInputs): tf.Tensor[];
  /** By parameter. `ofHeads` gives the gradients of the heads, and may leave out those that are 0. */
  gradients(inputs: RunInputs, ofHeads: (heads: Heads) => Heads): Map<string, View>;
}

/** The terms that are trained. A network that scores turns has its score for a value, and nothing else. */
export function headTerms({ score, logits, value, actionValues }: NetworkGraph): [keyof Heads, Term][] {
  return Object.entries(score ? { value: score } : { policy: logits, value, actionValues }) as [keyof Heads, Term][];
}

function graphRunner(network: NetworkSettings, condition: WinCondition): Runner {
  return {
    network,
    evaluate(inputs: RunInputs): tf.Tensor[] {
      const { logits, value } = graphOf(network, condition, inputs.slots);
      // The graph of a network with a kernel is that kernel's reference, so it borrows nothing from it.
      const takesShortcuts = !kernelOf(network);
      const values = runForward([logits, value], { ...inputs, takesShortcuts });
      return [logits, value].map((term) => (values.get(term) as View).tensor);
    },
    gradients(inputs: RunInputs, ofHeads: (heads: Heads) => Heads): Map<string, View> {
      const heads = headTerms(graphOf(network, condition, inputs.slots));
      const values = runForward(
        heads.map(([, term]) => term),
        { ...inputs, takesShortcuts: true },
      );
      const found = ofHeads(Object.fromEntries(heads.map(([name, term]) => [name, values.get(term)?.tensor])));
      const seeds = heads.flatMap(([name, term]): [Term, View][] =>
        found[name] ? [[term, new View(found[name])]] : [],
      );
      return runBackward(values, new Map(seeds));
    },
  };
}

export async function runnerOf(network: NetworkSettings, condition: WinCondition): Promise<Runner> {
  await backendReady();
  return network.layers ? layersRunner(network, network.layers) : graphRunner(network, condition);
}

/** The part of a flat vector that each parameter has. It stays on the device. */
export function splitTensor(network: NetworkSettings, weights: tf.Tensor): Map<string, View> {
  const parameters = parametersOf(network);
  const parts = tf.split(
    weights,
    parameters.map(({ shape }) => sizeOf(shape)),
  );
  return new Map(parameters.map(({ name, shape }, index) => [name, new View(parts[index], shape)]));
}

/** And back, with zeros for a parameter that is left out. */
export function joinTensors(network: NetworkSettings, parts: ReadonlyMap<string, View>): tf.Tensor {
  return tf.concat(
    parametersOf(network).map(({ name, shape }) => parts.get(name)?.as([-1]) ?? tf.fill([sizeOf(shape)], 0)),
  );
}
