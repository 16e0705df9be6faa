// Holds each layer of a user's network against TF.js's plain `cpu` back end, since wasm miscomputes some shapes in silence.

import '@tensorflow/tfjs-backend-cpu';
import { InputError } from '../../base/errors.ts';
import { createRandom, withRandom } from '../../base/random.ts';
import { sizeOf } from '../../model/graph.ts';
import { useBackend } from './backend.ts';
import { describeLayer, layersOf, type TfLayer } from './layer-tree.ts';
import { rebuiltModel } from './layers-runner.ts';
import * as tf from './tfjs.ts';

const BATCH = 2;
/** The largest difference that rounding may make, as a share of a tensor's largest number. */
const TOLERANCE = 1e-3;

interface Trial {
  readonly layer: TfLayer;
  readonly shapes: readonly number[][];
}

/** Missing if the back end cannot compute them, which other checks report. */
type Results = readonly Float32Array[] | undefined;

interface Computed {
  readonly layer: TfLayer;
  readonly outputs: Results;
  readonly gradients: Results;
}

/** Each layer with the shapes of its inputs. Layers that differ only by name are tried once. */
function trialsOf(model: tf.LayersModel): Trial[] {
  const trials = new Map<string, Trial>();
  for (const layer of layersOf(model).filter((each) => each.getClassName() !== 'InputLayer')) {
    for (const { inputTensors } of layer.inboundNodes) {
      const shapes = inputTensors.map(({ shape }) => [BATCH, ...(shape.slice(1) as number[])]);
      const key = JSON.stringify([layer.getClassName(), { ...layer.getConfig(), name: '' }, shapes]);
      if (!trials.has(key)) trials.set(key, { layer, shapes });
    }
  }
  return [...trials.values()];
}

function attempt(compute: () => tf.Tensor[]): Results {
  try {
    return tf.tidy(() => compute().map((tensor) => Float32Array.from(tensor.dataSync())));
  } catch {
    return undefined;
  }
}

/** The layer's outputs and gradients with random weights, since its own may be zeros that hide a fault. */
function runTrial({ layer, shapes }: Trial, seed: number): Computed {
  let drawn = 0;
  const uniform = (shape: number[], low: number, high: number): tf.Tensor =>
    tf.randomUniform(shape, low, high, 'float32', 1000 * seed + drawn++);
  for (const weight of layer.weights) {
    const shape = weight.shape as number[];
    // Vectors are positive, as one may be a variance.
    const reach = 1 / Math.sqrt(sizeOf(shape.slice(0, -1)));
    tf.tidy(() => void weight.write(shape.length > 1 ? uniform(shape, -reach, reach) : uniform(shape, 0.1, 0.5)));
  }
  // An embedding takes no negative input.
  const least = layer.getClassName() === 'Embedding' ? 0 : -1;
  const inputs = shapes.map((shape) => tf.tidy(() => tf.variable(uniform(shape, least, 1))));
  const apply = (training: boolean): tf.Tensor[] =>
    [layer.apply(inputs.length === 1 ? inputs[0] : inputs, { training })].flat() as tf.Tensor[];
  const loss = (): tf.Scalar => tf.addN(apply(true).map((y) => tf.sum(tf.mul(y, uniform(y.shape, -1, 1)))));
  const variables = [...inputs, ...layer.trainableWeights.map((weight) => weight.read() as tf.Variable)];
  const outputs = attempt(() => apply(false));
  const gradients = attempt(() => {
    const { grads } = withRandom(createRandom(seed), () => tf.variableGrads(loss, variables));
    return variables.map((variable) => grads[variable.name] ?? tf.zerosLike(variable));
  });
  tf.dispose(inputs);
  // Here it is the cpu back end that errs, for every image of a batch but the first.
  return { layer, outputs, gradients: layer.getClassName() === 'UpSampling2D' ? undefined : gradients };
}

function differ(found: Results, expected: Results): boolean {
  if (!found || !expected) return false;
  return expected.some((numbers, index) => {
    const room = TOLERANCE * numbers.reduce((most, each) => Math.max(most, Math.abs(each)), TOLERANCE);
    return numbers.some((each, at) => !(Math.abs(each - found[index][at]) <= room));
  });
}

async function runAll(backend: 'cpu' | 'wasm', topology: object, seed: number): Promise<Computed[]> {
  await useBackend(backend);
  // The cpu back end would print an advertisement at its first use.
  if (backend === 'cpu') Reflect.set(tf.backend(), 'firstUse', false);
  return trialsOf(await rebuiltModel(topology)).map((trial) => runTrial(trial, seed));
}

async function faultsWith(topology: object, seed: number): Promise<string[]> {
  const expected = await runAll('cpu', topology, seed).finally(() => useBackend('wasm'));
  return (await runAll('wasm', topology, seed)).flatMap((found, index) =>
    (['outputs', 'gradients'] as const)
      .filter((part) => differ(found[part], expected[index][part]))
      .map((part) => `${describeLayer(found.layer)} gets wrong ${part}`),
  );
}

/** It switches this thread's back end, and leaves it on wasm, so it belongs on a thread of the pool. */
export async function requireAgreementWithCpu(topology: object): Promise<void> {
  const suspected = await faultsWith(topology, 1);
  if (suspected.length === 0) return;
  // By chance, rounding may put one input on the other side of a ReLU's corner, so a fault must show twice.
  const fault = (await faultsWith(topology, 2)).find((each) => suspected.includes(each));
  if (!fault) return;
  throw new InputError(
    `${fault} from TF.js's wasm back end, which trains and plays it. ` +
      'Change its settings, such as the shape of a filter, its stride or its padding',
  );
}
