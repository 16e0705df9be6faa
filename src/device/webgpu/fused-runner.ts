// A whole message-passing network as one registered operation of TF.js's WebGPU back end, with a registered gradient.
// The time there goes into calls, so an operation takes all steps of all layers, and the heads keep only live tokens.

import { TokenBatch } from '../../model/message-passing/batch.ts';
import { HEAD_WIDTH, type MessagePassing } from '../../model/message-passing/layer.ts';
import { rowSizeOf, writeRows } from '../../model/message-passing/outputs.ts';
import { type Step, type Steps, stepsOf, type Vectors } from '../../model/message-passing/steps.ts';
import { KINDS } from '../../model/message-passing/tokens.ts';
import { messagePassingOf } from '../../model/network.ts';
import { maskIllegal } from '../../model/sample-rows.ts';
import type { Snapshot } from '../../model/settings.ts';
import type { Offload } from '../engine.ts';
import { perBackend } from '../tf/backend.ts';
import { lossesFrom } from '../tf/gradients.ts';
import * as tf from '../tf/tfjs.ts';
import { FusedProgram, type Layout } from './fused-program.ts';
import { FUSED_SHADER } from './fused-shader.ts';
import { crossEntropy } from './loss.ts';
import { card, roundedUp, type Transfer, webGpuOperation } from './operation.ts';
import {
  firstToken,
  type Part,
  type Piece,
  piecesOf,
  type TrainingPart,
  trainingPartOf,
  wholeOf,
  wordsOf,
} from './parts.ts';

const MESSAGE_PASSING = 'QuartoZeroMessagePassingShader';

interface Head {
  readonly step: Step;
  /** Its kind's number in KINDS. */
  readonly kind: number;
  readonly start: number;
  readonly length: number;
}

/** The logits are the live tokens of one head after another. */
function headsOf(steps: Steps, tokensOf: (kind: number) => number): Head[] {
  let end = 0;
  return steps.heads.map((step) => {
    const [kind, start] = [KINDS.indexOf(step.kind), end];
    end += HEAD_WIDTH * tokensOf(kind);
    return { step, kind, start, length: end - start };
  });
}

function lengthOf(heads: readonly Head[]): number {
  return heads.reduce((sum, { length }) => sum + length, 0);
}

interface Pass {
  readonly steps: Steps;
  readonly layout: Layout;
  readonly heads: readonly Head[];
}

function transfersOf({ layout, heads }: Pass, tensor: tf.TensorInfo, vectorsOf: (head: Step) => Vectors): Transfer[] {
  return heads.map(({ step, start, length }) => ({ tensor, at: layout.placeOf(vectorsOf(step)), start, length }));
}

const messagePassing = webGpuOperation(MESSAGE_PASSING, (gpu, { weights }, pass: Pass) => {
  // TF.js keeps a buffer of every size that it has met.
  const logits = gpu.output([roundedUp(lengthOf(pass.heads))]);
  const inputs = [{ tensor: weights, at: 0, length: pass.steps.weightCount }];
  gpu.run({ ...pass.layout, inputs, outputs: transfersOf(pass, logits, (head) => head) });
  return [logits];
});

/** It finds every layer in the shader's memory, so no other pass may come between a pass and its gradient. */
const messagePassingGradient = webGpuOperation(`${MESSAGE_PASSING}Gradient`, (gpu, { dy }, pass: Pass) => {
  const { steps, layout } = pass;
  const gradient = gpu.output([steps.weightCount]);
  gpu.run({
    ...layout,
    words: [],
    inputs: transfersOf(pass, dy, (head) => steps.gradients.get(head) as Step),
    calls: layout.backwardCalls,
    outputs: [{ tensor: gradient, at: layout.gradientAt, length: steps.weightCount }],
  });
  return [gradient];
});

tf.registerGradient({
  kernelName: MESSAGE_PASSING,
  gradFunc: (dy, _, pass) => ({
    weights: () => messagePassingGradient({ dy: dy as tf.Tensor }, pass as unknown as Pass)[0],
  }),
});

interface Compiled {
  readonly network: MessagePassing;
  readonly steps: Steps;
  evaluating?: FusedProgram;
  learning?: FusedProgram;
}

const compiled = new Map<string, Compiled>();

function compiledOf({ network: settings, condition }: Snapshot): Compiled {
  const key = JSON.stringify([settings, condition.rules]);
  if (!compiled.has(key)) {
    const network = messagePassingOf(settings);
    compiled.set(key, { network, steps: stepsOf(network) });
  }
  return compiled.get(key) as Compiled;
}

/** A batch that does not fit is taken in pieces, so that small cards run what large ones do. */
async function passesOf<Of extends Part>(
  snapshot: Snapshot,
  parts: readonly Of[],
  use: 'evaluating' | 'learning',
): Promise<[Piece<Of>, Pass][]> {
  const known = compiledOf(snapshot);
  const { steps } = known;
  const program = known[use] ?? new FusedProgram(steps, snapshot.condition.rules, use === 'learning');
  known[use] = program;
  for (;;) {
    const { mostBytes, mostGroups } = card();
    const pieces = piecesOf(parts.map(wholeOf), (piece) => program.fits(piece, mostBytes, mostGroups));
    const layouts = pieces.map((piece) => program.layOut(piece));
    const hasRoom = await card().reserve(FUSED_SHADER, Math.max(...layouts.map(({ floats }) => floats)));
    // Single positions cannot be cut, so their passes go on to fail with the device's error.
    if (!hasRoom && pieces.some(({ positions }) => positions > 1)) continue;
    return pieces.map((piece, index) => [
      piece,
      { steps, layout: layouts[index], heads: headsOf(steps, (kind) => piece.tokens[kind]) },
    ]);
  }
}

/** The main thread answers by writing the part's logits into memory that it shares with the asker. */
type Request = Part & { readonly logits: Float32Array };

function copyLogits(piece: Piece<Request>, { steps, heads }: Pass, logits: Float32Array): void {
  for (const [index, { part, from, to }] of piece.slices.entries()) {
    const own = headsOf(steps, (kind) => firstToken(part, wholeOf(part).to, kind));
    for (const [head, { kind, start }] of heads.entries()) {
      const [first, end] = [from, to].map((position) => HEAD_WIDTH * firstToken(part, position, kind));
      const at = start + HEAD_WIDTH * piece.shifts[index][kind];
      part.logits.set(logits.subarray(at + first, at + end), own[head].start + first);
    }
  }
}

// The weights that were evaluated last stay on the card.
const loaded = perBackend((): { weights?: Float32Array; tensor?: tf.Tensor } => ({}));

function load(weights: Float32Array): tf.Tensor {
  const last = loaded();
  if (last.weights !== weights) {
    tf.dispose(last.tensor);
    [last.weights, last.tensor] = [weights, card().upload(tf.tensor(weights))];
  }
  return last.tensor as tf.Tensor;
}

export const fusedOffload: Offload<Request, void, TrainingPart> = {
  evaluator(snapshot, ask) {
    const { network, steps } = compiledOf(snapshot);
    let [logits, rows] = [new Float32Array(new SharedArrayBuffer(0)), new Float32Array()];
    return async (states) => {
      const batch = new TokenBatch(states, snapshot.condition, network.scoresTurns);
      const heads = headsOf(steps, (kind) => batch.tokens(KINDS[kind]));
      const floats = batch.positionOf.length * rowSizeOf(network);
      if (logits.length < lengthOf(heads)) logits = new Float32Array(new SharedArrayBuffer(8 * lengthOf(heads)));
      if (rows.length < floats) rows = new Float32Array(floats);
      await ask({ words: wordsOf(batch), logits });
      const written = rows.subarray(0, floats);
      writeRows(
        network,
        batch,
        logits,
        heads.map(({ start }) => start),
        written,
      );
      return maskIllegal(written, states);
    };
  },

  async evaluate(snapshot, requests) {
    const passes = await passesOf(snapshot, requests, 'evaluating');
    const weights = load(snapshot.weights);
    await Promise.all(
      passes.map(([piece, pass]) =>
        card().readOnce(messagePassing({ weights }, pass)[0], (logits) => copyLogits(piece, pass, logits)),
      ),
    );
    return [];
  },

  prepare: (snapshot, samples, lossWeights) =>
    trainingPartOf(compiledOf(snapshot).network, snapshot, samples, lossWeights),

  async differentiate(snapshot, parts, _, gradients) {
    /** Gives the gradient, followed by the three losses. */
    function sumsOf(piece: Piece<TrainingPart>, pass: Pass): tf.Tensor {
      const kept: tf.Tensor[] = [];
      const gradientAt = tf.grad((weights) => {
        const [logits] = messagePassing({ weights }, pass);
        const [total, , losses] = crossEntropy({ logits }, { piece, heads: pass.heads });
        // TF.js disposes of all else that is made while it differentiates.
        kept.push(tf.keep(losses));
        return total;
      });
      try {
        return tf.concat([gradientAt(tf.tensor(snapshot.weights)), ...kept]);
      } finally {
        tf.dispose(kept);
      }
    }
    const passes = await passesOf(snapshot, parts, 'learning');
    const sums = tf.tidy(() =>
      passes.map(([piece, pass]) => tf.tidy(() => sumsOf(piece, pass))).reduce((a, b) => tf.add(a, b)),
    );
    return card().readOnce(sums, (numbers) => {
      gradients.set(numbers.subarray(0, gradients.length));
      return lossesFrom(numbers.subarray(gradients.length));
    });
  },
};
