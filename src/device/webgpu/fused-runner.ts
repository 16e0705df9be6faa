// A whole message-passing network as one registered operation of TF.js's WebGPU back end, with a registered gradient.
// The time there goes into calls, so an operation takes all steps of all layers.

import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { STATE_WORDS } from '../../env/packed.ts';
import type { WinCondition } from '../../env/rules.ts';
import { sizeOf } from '../../model/graph.ts';
import { TokenBatch } from '../../model/message-passing/batch.ts';
import { HEAD_WIDTH } from '../../model/message-passing/layer.ts';
import { pairTrainedLogits, TRAINED_SHAPES, visitOutputs } from '../../model/message-passing/outputs.ts';
import { type Step, stepsOf } from '../../model/message-passing/steps.ts';
import { messagePassingOf } from '../../model/network.ts';
import type { NetworkSettings } from '../../model/settings.ts';
import { gather } from '../tf/operations.ts';
import { ALL_WEIGHTS, flatRunner, type HeadTensors, type Runner, rowsOfHeads } from '../tf/runner.ts';
import * as tf from '../tf/tfjs.ts';
import { FusedProgram } from './fused-program.ts';
import { MOST_POSITIONS } from './fused-shader.ts';
import { type Transfer, webGpuOperation } from './operation.ts';

const MESSAGE_PASSING = 'QuartoZeroMessagePassingShader';
/** A batch that needs more is taken in pieces, so that small cards run what large ones do. */
const MOST_BYTES = 2 ** 30;

interface Piece {
  readonly program: FusedProgram;
}

/** The output holds the live tokens of one head after another. */
function headTransfers({ program }: Piece, heads: readonly Step[], tensor: tf.TensorInfo): Transfer[] {
  const starts = headStarts(program);
  return heads.map((head, index) => ({ ...program.spanOf(head), tensor, start: starts[index] }));
}

/** The last number is where the heads end. */
function headStarts({ steps, batch }: FusedProgram): number[] {
  const starts = [0];
  for (const { kind } of steps.heads) starts.push(starts[starts.length - 1] + HEAD_WIDTH * batch.tokens(kind));
  return starts;
}

const messagePassing = webGpuOperation(MESSAGE_PASSING, (gpu, { weights }, piece: Piece) => {
  const { program } = piece;
  const { heads, weightCount } = program.steps;
  const output = gpu.output([headStarts(program)[heads.length]]);
  gpu.run(program.forward([{ tensor: weights, at: 0, length: weightCount }], headTransfers(piece, heads, output)));
  return [output];
});

/** It goes forward again, rather than hold every layer of every piece on the card. */
const messagePassingGradient = webGpuOperation(`${MESSAGE_PASSING}Gradient`, (gpu, { weights, dy }, piece: Piece) => {
  const { heads, gradients, weightCount } = piece.program.steps;
  const seeds = headTransfers(
    piece,
    heads.map((head) => gradients.get(head) as Step),
    dy,
  );
  const output = gpu.output([weightCount]);
  gpu.run(piece.program.forwardAndBack([{ tensor: weights, at: 0, length: weightCount }, ...seeds], output));
  return [output];
});

tf.registerGradient({
  kernelName: MESSAGE_PASSING,
  inputsToSave: ['weights'],
  gradFunc: (dy, [weights], piece) => ({
    weights: () => messagePassingGradient({ weights, dy: dy as tf.Tensor }, piece as unknown as Piece)[0],
  }),
});

export function webGpuRunner(settings: NetworkSettings, condition: WinCondition, mostBytes = MOST_BYTES): Runner {
  const network = messagePassingOf(settings);
  const steps = stepsOf(network);

  /** A batch is cut in halves, since TF.js keeps a buffer of every size that it has met. */
  function programsFor(states: Int32Array, learns: boolean): FusedProgram[] {
    const program = new FusedProgram(
      steps,
      condition.rules,
      new TokenBatch(states, condition, network.scoresTurns),
      learns,
    );
    const room = Math.min(mostBytes, (tf.backend() as WebGPUBackend).device.limits.maxStorageBufferBindingSize / 2);
    const { positions } = program.batch;
    if (positions === 1 || (4 * program.floats <= room && positions <= MOST_POSITIONS)) return [program];
    const middle = STATE_WORDS * Math.ceil(states.length / STATE_WORDS / 2);
    return [states.subarray(0, middle), states.subarray(middle)].flatMap((half) => programsFor(half, learns));
  }

  /** Stock operations pick each state's outputs from the heads' tokens. Place 0 holds a zero, for those that have none. */
  function headsOfPiece(program: FusedProgram, weights: tf.Tensor, withTurns: boolean): tf.Tensor[] {
    const { batch } = program;
    const shapes = [...TRAINED_SHAPES, ...(withTurns ? [[16, 16, HEAD_WIDTH]] : [])];
    const places = shapes.map((shape) => new Int32Array(batch.positionOf.length * sizeOf(shape)));
    const starts = headStarts(program).map((start) => 1 + start);
    pairTrainedLogits(network, batch, starts, (tensor, at, from) => {
      places[tensor][at] = from;
    });
    function turn(state: number, piece: number, cell: number, from: number): void {
      for (let logit = 0; logit < HEAD_WIDTH; logit++)
        places[3][HEAD_WIDTH * (256 * state + 16 * piece + cell) + logit] = from + logit;
    }
    if (withTurns) visitOutputs(network, batch, starts, { turn });
    const tokens = tf.pad(messagePassing({ weights }, { program })[0], [[1, 0]]);
    return shapes.map((shape, index) =>
      gather(tokens, tf.tensor(places[index], [batch.positionOf.length, ...shape], 'int32'), 0),
    );
  }

  function headsOf(states: Int32Array, weights: tf.Tensor, learns: boolean): HeadTensors {
    const pieces = programsFor(states, learns).map((program) =>
      headsOfPiece(program, weights, !learns && network.scoresTurns),
    );
    const [policy, value, actionValues, turns] = pieces[0].map((_, head) =>
      tf.concat(pieces.map((piece) => piece[head])),
    );
    return { policy, value, actionValues, turns };
  }

  return {
    ...flatRunner(settings, (states, weights) => headsOf(states, weights, true)),
    evaluate: ({ states, parameters }) => rowsOfHeads(headsOf(states, parameters.get(ALL_WEIGHTS) as tf.Tensor, false)),
  };
}
