// What a network of a user's own must be like. Each refusal names the layer at fault.

import { InputError, messageOf } from '../../base/errors.ts';
import { STATE_SHAPE } from '../../env/encoding.ts';
import { ACTIONS } from '../../env/position.ts';
import type { Shape } from '../../model/graph.ts';
import type { OwnLayers } from '../../model/networks/own.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { describeLayer, isBatchNormalization, layersOf, type TfLayer, withInnerLayers } from './layer-tree.ts';
import { rebuiltModel } from './layers-runner.ts';
import * as tf from './tfjs.ts';

const OUTPUTS = [
  { name: 'first', meaning: 'policy logits', shapes: [`[${ACTIONS}]`] },
  { name: 'second', meaning: 'value logits, or one value', shapes: ['[3]', '[1]'] },
  { name: 'third', meaning: "logits of each action's chances", shapes: [`[${ACTIONS}, 3]`] },
];
const PROBE_BATCH = 8;
const STOCK_LAYERS = new Set(Object.keys(tf.layers).map((name) => name.toLowerCase()));

function shown({ shape }: tf.SymbolicTensor): string {
  return `[${shape.slice(1).map(String).join(', ')}]`;
}

export function requireOurShapes({ inputs, outputs }: tf.LayersModel): void {
  const wanted = `[${STATE_SHAPE.join(', ')}]`;
  if (inputs.length !== 1 || shown(inputs[0]) !== wanted)
    throw new InputError(
      `its model must have one input of shape ${wanted}, not ${inputs.map(shown).join(' and ') || 'none'}`,
    );
  if (inputs[0].shape[0] !== null)
    throw new InputError(`${describeLayer(inputs[0].sourceLayer)} must leave the batch size open`);
  if (outputs.length < 2 || outputs.length > OUTPUTS.length) {
    throw new InputError(
      'its model must have two outputs or three: 32 policy logits; 3 value logits or 1 value; and perhaps [32, 3] logits ' +
        `of each action's chances, not ${outputs.map(shown).join(' and ')}`,
    );
  }
  for (const [index, output] of outputs.entries()) {
    const { name, meaning, shapes } = OUTPUTS[index];
    if (!shapes.includes(shown(output)))
      throw new InputError(
        `its ${name} output must be ${shapes.join(' or ')} ${meaning}, but ${describeLayer(output.sourceLayer)} gives ${shown(output)}`,
      );
  }
}

/** Of a layer, or of a layer or a cell that it wraps. */
function faultInConfig(className: string, config: unknown): string | undefined {
  if (className.startsWith('Random')) return 'cannot train repeatably: it keeps a generator of its own';
  for (const [key, value] of Object.entries(typeof config === 'object' ? { ...config } : {})) {
    if (!value) continue;
    if (key === 'stateful') return `cannot train repeatably with "${key}"`;
    if (/(Regularizer|Constraint)$/.test(key))
      return `has a ${key}, which training would ignore; see training.weightDecay`;
    const inner = faultInConfig((value as { className?: string }).className?.replace(/^Random.*/, '') ?? '', value);
    if (inner) return inner;
  }
  return undefined;
}

function faultInAxis(layer: TfLayer): string | undefined {
  if (!isBatchNormalization(layer)) return undefined;
  const last = layer.inboundNodes[0].inputTensors[0].shape.length - 1;
  if ([-1, last].includes(layer.getConfig().axis as number)) return undefined;
  return "must normalise the last axis, since TF.js's CPU back ends get any other wrong; use tf.layers.permute first";
}

export function requireStockLayers(model: tf.LayersModel): void {
  const { classNameMap } = tf.serialization.SerializationMap.getMap();
  for (const layer of layersOf(model)) {
    const className = layer.getClassName() ?? '';
    const isStock = STOCK_LAYERS.has(className.toLowerCase()) && classNameMap[className]?.[0] === layer.constructor;
    const fault = isStock
      ? (faultInConfig(className, layer.getConfig()) ?? faultInAxis(layer))
      : 'is not one of tf.layers, so a checkpoint could not be opened without your code';
    if (fault) throw new InputError(`${describeLayer(layer)} ${fault}`);
  }
}

/** TF.js saves a layer once for each model or wrapper that holds it, and finds weights by their names. */
export function requireDistinctWeights(model: tf.LayersModel): void {
  const { weights } = model;
  const shared = weights.find((weight, index) => weights.indexOf(weight) < index);
  const layers = layersOf(model).filter((layer) => layer.weights.length > 0);
  const twin = shared
    ? withInnerLayers(model).findLast((layer) => layer.weights.includes(shared))
    : layers.find((layer, index) => layers.findIndex(({ name }) => name === layer.name) < index);
  if (!twin) return;
  throw new InputError(
    `${describeLayer(twin)} is shared with a sub-model or a wrapper, or has the name of another layer, so TF.js could ` +
      'not load its export. To share weights, apply one layer, or one whole sub-model, several times in the same model',
  );
}

/** From 0 to 1, which an embedding takes too. */
function probeInput(shape: Shape): tf.Tensor {
  return tf.randomUniform([PROBE_BATCH, ...shape], 0, 1, 'float32', 1);
}

function outputsOf(layer: TfLayer, inputs: tf.Tensor[]): tf.Tensor[] {
  return [layer.apply(inputs.length === 1 ? inputs[0] : inputs)].flat() as tf.Tensor[];
}

/** Tries each layer alone, to tell which is to blame for `error`. */
function blame(
  model: tf.LayersModel,
  error: unknown,
  attempt: (layer: TfLayer, inputs: tf.Tensor[]) => unknown,
): [string, string] {
  const causeOf = (thrown: unknown): string => messageOf(thrown).split('\n')[0];
  for (const layer of layersOf(model)) {
    if (layer.getClassName() === 'InputLayer') continue;
    const shapes = layer.inboundNodes[0].inputTensors.map(({ shape }) => shape.slice(1) as Shape);
    try {
      tf.tidy(() => void attempt(layer, shapes.map(probeInput)));
    } catch (thrown) {
      if (causeOf(thrown) === causeOf(error)) return [describeLayer(layer), causeOf(error)];
    }
  }
  return ['its model', causeOf(error)];
}

function requireWorks(
  model: tf.LayersModel,
  what: string,
  attempt: (layer: TfLayer, inputs: tf.Tensor[]) => unknown,
): void {
  try {
    tf.tidy(() => void attempt(model, [probeInput(STATE_SHAPE)]));
  } catch (error) {
    const [culprit, cause] = blame(model, error, attempt);
    throw new InputError(`${culprit} cannot ${what}: ${cause}`);
  }
}

function differ(a: readonly tf.Tensor[], b: readonly tf.Tensor[]): boolean {
  return a.some((each, index) => !(tf.max(tf.abs(tf.sub(each, b[index]))).dataSync()[0] < 1e-4));
}

function requireRowsApart(layer: TfLayer, inputs: tf.Tensor[]): void {
  const firstRows = (tensors: tf.Tensor[]): tf.Tensor[] => tensors.map((tensor) => tf.slice(tensor, 0, 1));
  if (differ(firstRows(outputsOf(layer, inputs)), outputsOf(layer, firstRows(inputs))))
    throw new Error('its output depends on the rest of the batch, or is not a number');
}

/** On wasm, where every network is judged and played. */
export function requireSameOutputs(model: tf.LayersModel, rebuilt: tf.LayersModel): void {
  requireWorks(model, 'run on the wasm back end, which plays all matches', outputsOf);
  requireWorks(model, 'train repeatably', requireRowsApart);
  const changed = tf.tidy(() => {
    const state = [probeInput(STATE_SHAPE)];
    return differ(outputsOf(model, state), outputsOf(rebuilt, state));
  });
  if (changed) throw new InputError('its model gives other outputs once TF.js has saved and loaded it');
}

/** A softmax gives shares of 1, or of 2 if each half of the policy has its own. */
function areChances(row: readonly number[]): boolean {
  const total = row.reduce((sum, each) => sum + each);
  return row.every((each) => each >= 0 && each <= 1) && [1, 2].some((whole) => Math.abs(total - whole) < 1e-3);
}

/** Told from the outputs, since a softmax may lie anywhere. */
export function requireLogits(model: tf.LayersModel): void {
  const found = tf.tidy(() =>
    outputsOf(model, [probeInput(STATE_SHAPE)]).map(
      (rows) => tf.reshape(rows, [-1, rows.shape.at(-1) as number]).arraySync() as number[][],
    ),
  );
  for (const [index, { name, meaning }] of OUTPUTS.slice(0, found.length).entries()) {
    if (found[index][0].length === 1 || !found[index].every(areChances)) continue;
    const culprit = describeLayer(model.outputs[index].sourceLayer);
    throw new InputError(`its ${name} output must be ${meaning}, but ${culprit} gives chances; leave out the softmax`);
  }
}

/** Throws unless TF.js can differentiate the network on this thread's back end. */
export async function requireTrainable({ layers }: NetworkSettings, { name }: { name: string }): Promise<void> {
  const model = await rebuiltModel((layers as OwnLayers).topology);
  const advice = name === 'wasm' ? ' (try --backend webgpu or native; see docs/gpu.md)' : '';
  requireWorks(model, `train on the ${name} back end${advice}`, (layer, inputs) => {
    const weights = layer.trainableWeights.map((weight) => weight.read() as tf.Variable);
    // Training takes no gradient of the state, but a layer alone may owe one to the layers before it.
    const given = layer === model ? [] : inputs.map((input) => tf.variable(input));
    try {
      const total = (): tf.Scalar => tf.addN(outputsOf(layer, given.length > 0 ? given : inputs).map((y) => tf.sum(y)));
      tf.variableGrads(total, [...weights, ...given]);
    } finally {
      tf.dispose(given);
    }
  });
}
