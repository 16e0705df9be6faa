// Before a run trusts a card and its driver, they must give what wasm gives.

import { ACTIONS } from '../env/position.ts';
import { ILLEGAL_LOGIT } from '../mcts/evaluator.ts';
import { SAMPLE_WORDS, statesOf } from '../model/sample.ts';
import type { Snapshot } from '../model/settings.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import { evaluateWhole } from './tf/evaluator.ts';
import { graphGradients } from './tf/gradients.ts';

/** Rounding can turn a ReLU or a tie, and with it a little of the gradient. A fault is off by far more. */
const TOLERANCE = 0.02;
const NEGLIGIBLE = 1e-4;

/** Some weights and samples, with which a back end is tried before a run. */
export interface Probe {
  readonly snapshot: Snapshot;
  readonly samples: Int32Array;
}

export type MakeProbe = (positions: number) => Promise<Probe>;

type Findings = Partial<Record<'logits' | 'chances' | 'gradients', Float32Array>>;

async function outputsOf({ snapshot, samples }: Probe): Promise<Findings> {
  const rows = await evaluateWhole(snapshot, statesOf(samples));
  const size = (rows.length * SAMPLE_WORDS) / samples.length;
  return {
    logits: rows.filter((_, at) => at % size < ACTIONS).map((logit) => (logit === ILLEGAL_LOGIT ? 0 : logit)),
    chances: rows.filter((_, at) => at % size >= ACTIONS),
  };
}

async function gradientsOf({ snapshot, samples }: Probe): Promise<Findings> {
  return { gradients: (await graphGradients(snapshot, samples, { value: 1, actionValues: 1 }, 'whole')).gradients };
}

const ON_WASM = defineTask(
  import.meta.url,
  // Some layers of a user's own have no gradient there.
  async (probe: Probe): Promise<Findings> => ({
    ...(await outputsOf(probe)),
    ...(await gradientsOf(probe).catch(() => ({}))),
  }),
);

function lengthOf(vector: Float32Array): number {
  return Math.sqrt(vector.reduce((sum, each) => sum + each ** 2, 0));
}

/** Throws unless this thread's back end agrees with wasm. */
export async function requireAgreement(probe: Probe, pool: Pool): Promise<void> {
  const [wanted, outputs, gradients] = await Promise.all([
    pool.run(ON_WASM, probe),
    outputsOf(probe),
    gradientsOf(probe),
  ]);
  for (const [name, found] of Object.entries({ ...outputs, ...gradients })) {
    const right = wanted[name as keyof Findings];
    const off = right ? lengthOf(found.map((each, at) => each - right[at])) / (lengthOf(right) + NEGLIGIBLE) : 0;
    if (!(off < TOLERANCE))
      throw new Error(`its ${name} differ from those of wasm by ${(100 * off).toFixed(0)}%, so nothing was trained`);
  }
}
