// Runs a user's module, and turns the model that it returns into data. Nothing else ever runs their code.
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../../base/errors.ts';
import { createRandom, withRandom } from '../../base/random.ts';
import {
  requireDistinctWeights,
  requireLogits,
  requireOurShapes,
  requireSameOutputs,
  requireStockLayers,
} from '../../device/tf/layer-checks.ts';
import { layersOf, weightsOfFrozenLayers } from '../../device/tf/layer-tree.ts';
import { rebuiltModel } from '../../device/tf/layers-runner.ts';
import * as tf from '../../device/tf/tfjs.ts';
import { haveSameLayers, OWN_TYPE, type OwnLayers } from '../../model/networks/own.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { readText } from '../../node/files.ts';
import { sha256 } from '../../node/hash.ts';

const TIMEOUT_SECONDS = 60;

type Build = (library: typeof tf) => unknown;
type Params = Readonly<Record<string, unknown>>;

export interface OwnNetwork {
  readonly network: NetworkSettings & { readonly layers: OwnLayers };
  readonly weights: Float32Array;
}

/** When nothing is left that could settle a promise, Node would end without a word. */
async function unlessStuck<T>(work: T | Promise<T>): Promise<T> {
  const ended = new AbortController();
  const { signal } = ended;
  const stuck = Promise.race([
    once(process, 'beforeExit', { signal }).then(() => 'it waits for a promise that never settles'),
    setTimeout(1000 * TIMEOUT_SECONDS, `it still waits after ${TIMEOUT_SECONDS} s`, { signal, ref: false }),
  ]).then((reason) => Promise.reject(new InputError(reason)));
  return Promise.race([work, stuck]).finally(() => ended.abort());
}

async function importBuild(path: string): Promise<(library: typeof tf, params: Params) => unknown> {
  // Node keeps a module by its address, and a program may train again after an edit.
  const address = `${pathToFileURL(path).href}?${sha256(readText(path))}`;
  const exported = await unlessStuck(import(address)).catch((error) => {
    const isEsm = error instanceof SyntaxError && /export|import/.test(error.message);
    throw new InputError(
      `it does not load: ${messageOf(error)}${isEsm ? '. In a CommonJS project, name it .mjs' : ''}`,
    );
  });
  if (typeof exported.default === 'function') return exported.default;
  throw new InputError(
    'its default export must be a function that takes `tf` and `params`, and returns a tf.LayersModel',
  );
}

async function buildModel(build: Build, seed: number): Promise<tf.LayersModel> {
  let model: unknown;
  try {
    model = await unlessStuck(withRandom(createRandom(seed, 'weights'), () => build(tf)));
  } catch (error) {
    throw new InputError(`it failed: ${messageOf(error)}`);
  }
  if (model instanceof tf.LayersModel) return model;
  throw new InputError('it must return a tf.LayersModel, made with the `tf` that it is given');
}

/** A model's own list puts frozen weights last. This order is the same in a rebuilt model, whatever is frozen. */
function weightsInOrder(model: tf.LayersModel): tf.LayerVariable[] {
  return layersOf(model).flatMap(({ weights }) => weights.toSorted((a, b) => a.id - b.id));
}

async function describe(model: tf.LayersModel): Promise<OwnNetwork> {
  requireOurShapes(model);
  requireStockLayers(model);
  requireDistinctWeights(model);
  const topology = JSON.parse(model.toJSON() as string);
  // Its weights have the names that tf.loadLayersModel will look for.
  const rebuilt = await rebuiltModel(topology);
  requireDistinctWeights(rebuilt);
  const [originals, copies] = [model, rebuilt].map(weightsInOrder);
  // The topology does not say which sub-models or single weights are frozen, so that is read from the original.
  const [held, trainable] = [weightsOfFrozenLayers(model), model.trainableWeights];
  const parameters = rebuilt.weights.map((weight) => {
    const name = weight.originalName;
    const original = originals.find((each) => each.originalName === name) ?? originals[copies.indexOf(weight)];
    weight.write(original.read());
    const shape = weight.shape as number[];
    const constant = held.includes(original);
    const frozen = constant || !trainable.includes(original) || !rebuilt.trainableWeights.includes(weight);
    return { name, shape, spread: Number(!frozen && shape.length > 1), frozen, ...(constant && { constant }) };
  });
  if (parameters.every(({ frozen }) => frozen)) throw new InputError('its model has no weights to train');
  requireSameOutputs(model, rebuilt);
  requireLogits(model);
  const weights = tf.tidy(() =>
    tf.concat(rebuilt.getWeights().map((weight) => tf.reshape(weight, [-1]))).dataSync<'float32'>(),
  );
  return { network: { type: OWN_TYPE, width: 0, depth: 0, layers: { topology, parameters } }, weights };
}

async function buildOnce(build: Build, seed: number): Promise<OwnNetwork> {
  const model = await buildModel(build, seed);
  try {
    return await describe(model);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`TF.js fails on its model: ${messageOf(error)}`);
  } finally {
    // The model's own `dispose` throws on a layer that is held twice.
    if (model.built) for (const weight of new Set(model.weights)) weight.dispose();
  }
}

/** The module's network, and the weights that it starts with for this seed. */
export async function networkOfModule(
  path: string,
  seed: number,
  params: Params = {},
): Promise<OwnNetwork & { readonly paramsRead: string[] }> {
  const exported = await importBuild(path);
  const read = new Set<string>();
  function get(target: Params, name: string | symbol): unknown {
    read.add(String(name));
    return Reflect.get(target, name);
  }
  const build: Build = (library) => exported(library, new Proxy(structuredClone(params), { get }));
  const [first, second] = [await buildOnce(build, seed), await buildOnce(build, seed)];
  if (
    haveSameLayers(first.network.layers, second.network.layers) &&
    first.weights.every((weight, at) => weight === second.weights[at])
  )
    return { ...first, paramsRead: [...read] };
  throw new InputError(
    'it gives another model each time, so no seed could repeat a run. Make all layers before any `await`',
  );
}
