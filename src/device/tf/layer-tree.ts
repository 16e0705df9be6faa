// Walks a user's model, whose layers may be sub-models or wrap other layers.

import { quote } from '../../base/errors.ts';
import * as tf from './tfjs.ts';

export type TfLayer = tf.layers.Layer;

export function describeLayer(layer: TfLayer): string {
  return `the layer ${quote(layer.name)} (${layer.getClassName() ?? layer.constructor.name})`;
}

/** The layers that the model and its sub-models apply. */
export function layersOf(model: tf.LayersModel): TfLayer[] {
  return model.layers.flatMap((layer) => (layer instanceof tf.LayersModel ? layersOf(layer) : [layer]));
}

/** The layer, and then all that it holds: a model's layers, or the one inside a wrapper such as `timeDistributed`. */
export function withInnerLayers(layer: TfLayer): TfLayer[] {
  const inner = layer instanceof tf.LayersModel ? layer.layers : [(layer as { layer?: TfLayer }).layer ?? []].flat();
  return [layer, ...inner.flatMap(withInnerLayers)];
}

export function isBatchNormalization(layer: TfLayer): boolean {
  return layer.getClassName() === 'BatchNormalization';
}

/** The weights of every layer that is frozen, or lies inside one that is. They include the state that it holds. */
export function weightsOfFrozenLayers(model: tf.LayersModel): tf.LayerVariable[] {
  // A wrapper's `trainable` is that of its inner layer, and only the private field keeps what it was made with.
  const isFrozen = (layer: TfLayer): boolean => !layer.trainable || Reflect.get(layer, 'trainable_') === false;
  // Batch normalisation may also be frozen weight by weight.
  const hasFrozenWeights = (layer: TfLayer): boolean => layer.weights.length > 2 && layer.trainableWeights.length === 0;
  return withInnerLayers(model)
    .filter((layer) => isFrozen(layer) || (isBatchNormalization(layer) && hasFrozenWeights(layer)))
    .flatMap(({ weights }) => weights);
}
