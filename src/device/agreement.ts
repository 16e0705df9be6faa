// Before a run trusts a card and its driver, they must give what wasm gives: outputs, each parameter's gradient and a step.

import { createRandom, randomNormal } from '../base/random.ts';
import { ACTIONS } from '../env/position.ts';
import { ILLEGAL_LOGIT } from '../mcts/evaluator.ts';
import { sizeOf } from '../model/graph.ts';
import { mapWeights, splitWeights } from '../model/network.ts';
import { freshState } from '../model/optimizer.ts';
import { SAMPLE_WORDS, statesOf } from '../model/sample.ts';
import type { Snapshot } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { LearnerSettings, OffloadName } from './engine.ts';
import { evaluateHere, OFFLOADS } from './offload.ts';
import { TensorStepper } from './stepper.ts';

/** Rounding can turn a ReLU, and so a little of a gradient, or the sign of a tiny gradient, and so a weight's first step. */
const TOLERANCES = { outputs: 0.02, gradient: 0.1, step: 0.3 };
/** A gradient that should be 0 is all rounding, so every parameter may be off by this share of the whole gradient too. */
const NEGLIGIBLE_SHARE = 1e-5;
const NEGLIGIBLE = 1e-6;
export const CHECKED_EXAMPLES = 12;
const NOISE = 0.4;
const LEAST_ROWS = 16;
const STEP = { batchSize: 4, shards: 1 };
const LOSS_WEIGHTS = { value: 1, actionValues: 1 };

/** Some weights and samples, with which a back end is tried before a run. */
export interface Probe {
  readonly snapshot: Snapshot;
  readonly samples: Int32Array;
}

export type MakeProbe = (examples: number) => Promise<Probe>;

/** In new weights the biases are 0 and most layers nearly so, which would hide most faults. */
function withNoise({ snapshot, samples }: Probe): Probe {
  const random = createRandom('noise');
  const spreads = mapWeights(snapshot.network, ({ shape, frozen }) =>
    frozen ? 0 : NOISE / Math.sqrt(Math.max(LEAST_ROWS, sizeOf(shape.slice(0, -1)))),
  );
  const weights = snapshot.weights.map((weight, at) => weight + spreads[at] * randomNormal(random));
  return { snapshot: { ...snapshot, weights }, samples };
}

type Computing = Probe & { readonly offload: OffloadName };

async function outputsOf({ snapshot, samples, offload }: Computing): Promise<Record<string, Float32Array>> {
  const rows = await evaluateHere(OFFLOADS[offload], snapshot, statesOf(samples));
  const size = (rows.length * SAMPLE_WORDS) / samples.length;
  return {
    logits: rows.filter((_, at) => at % size < ACTIONS).map((logit) => (logit === ILLEGAL_LOGIT ? 0 : logit)),
    chances: rows.filter((_, at) => at % size >= ACTIONS),
  };
}

async function gradientsOf({ snapshot, samples, offload }: Computing): Promise<Float32Array> {
  const { prepare, differentiate } = OFFLOADS[offload];
  const gradients = new Float32Array(snapshot.weights.length);
  await differentiate(snapshot, [prepare(snapshot, samples, LOSS_WEIGHTS)], LOSS_WEIGHTS, gradients);
  return gradients;
}

const OUTPUTS = defineTask(import.meta.url, outputsOf);
const GRADIENTS = defineTask(import.meta.url, gradientsOf);

function lengthOf(vector: Float32Array): number {
  return Math.sqrt(vector.reduce((sum, each) => sum + each ** 2, 0));
}

/** For each kind of result, the largest distance from that of wasm, as a share of its length. */
type Differences = Record<keyof typeof TOLERANCES, number>;

/** Throws unless this thread's back end agrees with wasm. */
export async function requireAgreement(
  settings: LearnerSettings,
  offload: OffloadName,
  plain: Probe,
  pool: Pool,
): Promise<Differences> {
  const largest: Differences = { outputs: 0, gradient: 0, step: 0 };
  function requireClose(
    kind: keyof Differences,
    what: string,
    found: Float32Array,
    right: Float32Array,
    slack = NEGLIGIBLE,
  ): void {
    const share = lengthOf(found.map((each, at) => each - right[at])) / (lengthOf(right) + slack / TOLERANCES[kind]);
    largest[kind] = Math.max(largest[kind], share);
    if (!(share <= TOLERANCES[kind]))
      throw new Error(`its ${what} differ from those of wasm by ${(100 * share).toFixed(0)}%`);
  }

  const probe = withNoise(plain);
  const { network, condition, weights } = probe.snapshot;
  const [here, onWasm] = [
    { ...probe, offload },
    { ...probe, offload: 'stock' as const },
  ];
  const [wantedOutputs, outputs, wanted, gradients] = await Promise.all([
    pool.run(OUTPUTS, onWasm),
    outputsOf(here),
    // Some layers of a user's own have no gradient on wasm.
    pool.run(GRADIENTS, onWasm).catch((error) => (network.layers ? undefined : Promise.reject(error))),
    gradientsOf(here),
  ]);
  for (const [name, found] of Object.entries(outputs)) requireClose('outputs', name, found, wantedOutputs[name]);
  if (!wanted) return largest;
  const [found, slack] = [splitWeights(network, gradients), NEGLIGIBLE + NEGLIGIBLE_SHARE * lengthOf(wanted)];
  for (const [name, right] of splitWeights(network, wanted))
    requireClose('gradient', `gradients of "${name}"`, found.get(name) as Float32Array, right, slack);

  async function stepWith(used?: OffloadName): Promise<Float32Array> {
    const small = { network, rules: settings.rules, training: { ...settings.training, ...STEP } };
    const stepper = new TensorStepper(small, freshState(weights), pool, used);
    const replay = { words: probe.samples, oldest: 0, size: probe.samples.length / SAMPLE_WORDS };
    await stepper.learn({ replay, steps: 1, learningRate: 1, condition, seed: 'check' }, () => {});
    return stepper.state().weights.map((weight, at) => weight - weights[at]);
  }
  requireClose('step', "optimizer's steps", await stepWith(offload), await stepWith());
  return largest;
}
