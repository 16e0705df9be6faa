// Runs a network of a user's own, rebuilt from its topology: none of their code is needed.

import './wasm-convolution.ts';
import './wasm-pooling.ts';
import { bytesOf, checksumOf } from '../../base/bytes.ts';
import { InputError, messageOf } from '../../base/errors.ts';
import { createRandom, withRandom } from '../../base/random.ts';
import { STATE_WORDS } from '../../env/packed.ts';
import { definitionOf } from '../../model/network.ts';
import type { OwnLayers } from '../../model/networks/own.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { perBackend } from './backend.ts';
import { isBatchNormalization, type TfLayer, withInnerLayers } from './layer-tree.ts';
import { type HeadTensors, type LossOfHeads, type RunInputs, type Runner, rowsOfHeads, stateTensor } from './runner.ts';
import * as tf from './tfjs.ts';

const models = perBackend(() => new Map<string, Promise<tf.LayersModel>>());

/** One for each topology, back end and thread. It holds the weights that were run last. */
export function rebuiltModel(topology: object): Promise<tf.LayersModel> {
  const json = JSON.stringify(topology);
  // Its first weights are never read, and orthogonal ones are slow to make and print a warning.
  const quick = (key: string, value: unknown): unknown =>
    key === 'class_name' && value === 'Orthogonal' ? 'Zeros' : value;
  // Given nothing but a topology, TF.js fetches nothing.
  const model =
    models().get(json) ??
    tf.models.modelFromJSON({ modelTopology: JSON.parse(json, quick) }).catch((error) => {
      throw new InputError(
        `TF.js cannot rebuild the network from its topology: ${messageOf(error).split(/\. |\n/)[0]}`,
      );
    });
  models().set(json, model);
  return model;
}

/** Frozen batch normalisation uses its stored statistics in training too, and leaves them as they are. TF.js's would not. */
function holdStatistics(model: tf.LayersModel, parameters: OwnLayers['parameters']): void {
  const constants = model.weights.filter((_, index) => parameters[index].constant);
  for (const layer of withInnerLayers(model).filter(isBatchNormalization)) {
    const { call } = Object.getPrototypeOf(layer) as TfLayer;
    const isHeld = !layer.trainable || constants.includes(layer.weights[0]);
    layer.call = (inputs, options) => call.call(layer, inputs, isHeld ? { ...options, training: false } : options);
  }
}

export async function layersRunner(network: NetworkSettings): Promise<Runner> {
  const { topology, parameters } = network.layers as OwnLayers;
  const model = await rebuiltModel(topology);
  const { weights } = model;
  if (JSON.stringify(weights.map(({ shape }) => shape)) !== JSON.stringify(parameters.map(({ shape }) => shape)))
    throw new InputError('model.json is damaged: its weights do not fit its layers');
  function load(inputs: RunInputs): tf.Tensor {
    for (const [index, { name }] of parameters.entries())
      weights[index].write(inputs.parameters.get(name) as tf.Tensor);
    return stateTensor(inputs.states);
  }
  function headsOf(state: tf.Tensor, training: boolean): HeadTensors {
    const [policy, value, actionValues] = model.apply(state, { training }) as tf.Tensor[];
    return { policy, value, ...(actionValues && { actionValues }) };
  }
  /** Batch normalisation moves its statistics, which are frozen weights, as it runs. */
  function shiftsOf({ parameters: before, states }: RunInputs): [string, tf.Tensor][] {
    return parameters.flatMap(({ name, frozen }, index): [string, tf.Tensor][] => {
      if (!frozen) return [];
      const shift = tf.sub(weights[index].read(), before.get(name) as tf.Tensor);
      return [[name, tf.mul(shift, states.length / STATE_WORDS)]];
    });
  }
  return {
    network,
    method: definitionOf(network).method,
    evaluate: (inputs) => rowsOfHeads(headsOf(load(inputs), false)),
    gradients(inputs: RunInputs, lossOf: LossOfHeads): Map<string, tf.Tensor> {
      const state = load(inputs);
      // Networks with one topology share the model, and may differ in what is frozen.
      holdStatistics(model, parameters);
      const learned = parameters.flatMap(({ name, frozen }, index) =>
        frozen ? [] : [{ name, variable: weights[index].read() as tf.Variable }],
      );
      // Dropout follows from the samples, and so is the same on any thread.
      const { grads } = withRandom(createRandom(checksumOf(bytesOf(inputs.states))), () =>
        tf.variableGrads(
          () => lossOf(headsOf(state, true)),
          learned.map(({ variable }) => variable),
        ),
      );
      const found = learned.flatMap(({ name, variable }): [string, tf.Tensor][] =>
        grads[variable.name] ? [[name, grads[variable.name]]] : [],
      );
      return new Map([...found, ...shiftsOf(inputs)]);
    },
  };
}
