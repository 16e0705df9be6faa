// A network of a user's own, as data: the topology of the `tf.LayersModel` that their module returned.
import type { Parameter } from '../graph.ts';

/** Its `type` in a model. In a config, it stands for the layers that the run or its starting model has stored. */
export const OWN_TYPE = 'custom';

export interface OwnLayers {
  /** In the Keras format that `tf.loadLayersModel` reads. */
  readonly topology: object;
  /** In the order of the model's weights. Their spread is 1 for those with weight decay, and otherwise 0. */
  readonly parameters: readonly OwnParameter[];
}

interface OwnParameter extends Parameter {
  /** Set in a frozen layer, where not even the statistics of batch normalisation move. */
  readonly constant?: boolean;
}

export function isModulePath(type: unknown): type is string {
  return typeof type === 'string' && /\.[cm]?[jt]s$/i.test(type);
}

/** The `type` of the models that a config's `network.type` gives. */
export function storedType(type: string): string {
  return isModulePath(type) ? OWN_TYPE : type;
}

/** Whether it has a third output, with each action's chances. */
export function givesChances({ topology }: OwnLayers): boolean {
  return (topology as { config?: { output_layers?: unknown[] } }).config?.output_layers?.length === 3;
}

/** TF.js numbers the layers that have no name through the whole process, so names say nothing. */
function withoutNames({ topology }: OwnLayers): string {
  const names: unknown[] = [];
  const { config } = topology as { config?: unknown };
  JSON.stringify(config, (key, value) => {
    if (key === 'name' && !names.includes(value)) names.push(value);
    return value;
  });
  // A name is referred to only from lists; a layer may well be named as its activation is.
  const isName = (key: string, value: unknown): boolean => (key === 'name' || key === '0') && names.includes(value);
  return JSON.stringify(config, (key, value) => (isName(key, value) ? `#${names.indexOf(value)}` : value));
}

export function haveSameLayers(a: OwnLayers, b: OwnLayers): boolean {
  return withoutNames(a) === withoutNames(b);
}

export function isOwnLayers(layers: Partial<OwnLayers> | undefined): layers is OwnLayers {
  const isLength = (length: number): boolean => Number.isInteger(length) && length > 0;
  return (
    typeof layers?.topology === 'object' &&
    Array.isArray(layers.parameters) &&
    layers.parameters.every(
      (each) => typeof each?.name === 'string' && Array.isArray(each.shape) && each.shape.every(isLength),
    )
  );
}
