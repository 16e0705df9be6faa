// How long an export takes for one position, in the runtime that it is meant for.
import { join } from 'node:path';
import { createEvaluator } from '../device/evaluators.ts';
import { encode, STATE_SHAPE } from '../env/encoding.ts';
import { parsePosition } from '../env/notation.ts';
import { pack } from '../env/packed.ts';
import type { Model } from '../model/model.ts';
import { readPart } from '../store/checkpoint-files.ts';
import { readOnnx } from '../store/onnx-file.ts';
import { hasOnnxRuntime, onnxEvaluator } from './players/onnx-player.ts';

const POSITION = parsePosition('.d../2.89/...4/3... 6');
const [WARM_RUNS, LEAST_MS, MOST_MS] = [30, 150, 1500];

/** The first runs are slow, while the code is compiled. */
async function fastestOf(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (const begun = performance.now(); performance.now() - begun < (times.length < WARM_RUNS ? MOST_MS : LEAST_MS); ) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.reduce((a, b) => Math.min(a, b));
}

/** In this package's own code, as a `bot` or `web` export runs it. */
export async function millisecondsInBot(model: Model): Promise<number> {
  const [evaluator, state] = [await createEvaluator(model), pack(POSITION)];
  return fastestOf(() => evaluator.evaluate(state));
}

/** On the wasm back end. */
export async function millisecondsInTfjs(folder: string): Promise<number> {
  const [tf, { loadGraphModel }, { backendReady }] = await Promise.all([
    import('../device/tf/tfjs.ts'),
    import('@tensorflow/tfjs-converter'),
    import('../device/tf/backend.ts'),
  ]);
  await backendReady();
  const manifest = JSON.parse(String(readPart(folder, 'model.json')));
  const weightData = new Uint8Array(readPart(folder, 'weights.bin')).buffer;
  const files = tf.io.fromMemory({ ...manifest, weightSpecs: manifest.weightsManifest[0].weights, weightData });
  const model = await (manifest.format === 'graph-model' ? loadGraphModel(files) : tf.loadLayersModel(files));
  const state = tf.tensor(encode(POSITION), [1, ...STATE_SHAPE]);
  return fastestOf(() => tf.dispose(model.predict(state)));
}

/** `undefined` without ONNX Runtime. */
export async function millisecondsInOnnx(folder: string, { info }: Model): Promise<number | undefined> {
  if (!hasOnnxRuntime()) return undefined;
  const { evaluator, close } = await onnxEvaluator(readOnnx(join(folder, 'model.onnx')), info.rules);
  return fastestOf(() => evaluator.evaluate(pack(POSITION))).finally(close);
}
