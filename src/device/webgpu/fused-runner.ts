// Runs a message-passing network on WebGPU. The time there goes into calls, so all its layers are one operation, and their gradients another.

import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { STATE_WORDS } from '../../env/packed.ts';
import type { Rules } from '../../env/rules.ts';
import type { MessagePassing } from '../../model/message-passing/layer.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { headsOf, seedsOf } from '../tf/fused-runner.ts';
import type { HeadTensors, RunInputs, Runner } from '../tf/runner.ts';
import * as tf from '../tf/tfjs.ts';
import { FusedProgram } from './fused-program.ts';
import { MOST_POSITIONS } from './fused-shader.ts';
import { webGpuOperation } from './operation.ts';
import { type Step, type Steps, stepsOf } from './steps.ts';

/** A batch that needs more is taken in pieces, so that small cards run what large ones do. */
const MOST_BYTES = 2 ** 30;
const ALL = 'all';

interface Piece {
  readonly steps: Steps;
  readonly program: FusedProgram;
  /** The number of its first position in the batch. */
  readonly first: number;
  readonly gradient?: { readonly at: number; readonly length: number };
}

const runHeads = webGpuOperation('QuartoZeroMessagePassing', (gpu, { weights }, { steps, program }: Piece) => {
  const outputs = steps.heads.map((head) => {
    const span = program.spanOf(head);
    return { ...span, tensor: gpu.output([span.length / head.width, head.width]) };
  });
  gpu.run(program.with([{ tensor: weights, at: 0, length: steps.weightCount }], outputs));
  return outputs.map(({ tensor }) => tensor);
});

/** It goes forward again, rather than hold every layer of every piece on the card. */
const runGradient = webGpuOperation('QuartoZeroMessagePassingGradient', (gpu, inputs, piece: Piece) => {
  const { steps, program, first, gradient } = piece as Required<Piece>;
  const seeds = steps.heads.map((head, index) => {
    const span = program.spanOf(steps.gradients.get(head) as Step);
    return { ...span, tensor: inputs[index], start: (first * span.length) / program.positions };
  });
  const tensor = gpu.output([gradient.length]);
  const weights = { tensor: inputs.weights, at: 0, length: steps.weightCount };
  gpu.run(program.with([weights, ...seeds], [{ ...gradient, tensor }]));
  return [tensor];
});

export function webGpuRunner(
  network: NetworkSettings,
  messagePassing: MessagePassing,
  rules: Rules,
  mostBytes = MOST_BYTES,
): Runner {
  const steps = stepsOf(messagePassing);

  /** Halves, since TF.js keeps a buffer of every size that it has met. */
  function piecesOf(states: Int32Array, goesBack: boolean, first = 0): Piece[] {
    const program = new FusedProgram(steps, rules, states);
    const gradient = goesBack ? program.goBack() : undefined;
    const room = Math.min(mostBytes, (tf.backend() as WebGPUBackend).device.limits.maxStorageBufferBindingSize / 2);
    const count = 2 ** Math.ceil(Math.log2(Math.max((4 * program.floats) / room, program.positions / MOST_POSITIONS)));
    if (count <= 1 || program.positions === 1) return [{ steps, program, first, gradient }];
    const size = Math.ceil(program.positions / count);
    return Array.from({ length: Math.ceil(program.positions / size) }, (_, piece) => piece * size).flatMap((start) =>
      piecesOf(states.subarray(start * STATE_WORDS, (start + size) * STATE_WORDS), goesBack, first + start),
    );
  }

  const weightsOf = ({ parameters }: RunInputs): tf.Tensor => parameters.get(ALL) as tf.Tensor;

  function evaluate(inputs: RunInputs): HeadTensors {
    const found = piecesOf(inputs.states, false).map((piece) => runHeads({ weights: weightsOf(inputs) }, piece));
    return headsOf(steps.heads.map((_, head) => tf.concat(found.map((heads) => heads[head]))));
  }

  return {
    network,
    method: 'questions',
    parts: [{ name: ALL, shape: [steps.weightCount] }],
    evaluate,
    gradients(inputs: RunInputs, ofHeads: (heads: HeadTensors) => HeadTensors): Map<string, tf.Tensor> {
      const given = {
        ...seedsOf(ofHeads(evaluate(inputs))),
        weights: weightsOf(inputs),
      } as unknown as tf.NamedTensorMap;
      const parts = piecesOf(inputs.states, true).map((piece) => runGradient(given, piece)[0]);
      return new Map([[ALL, parts.reduce((sum, part) => tf.add(sum, part))]]);
    },
  };
}
