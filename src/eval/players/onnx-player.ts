// Any ONNX model as a player. ONNX Runtime is an optional dependency, and is loaded only here.
import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../base/errors.ts';
import { encode, STATE_SHAPE } from '../../env/encoding.ts';
import { ACTIONS, legalActions, type Position } from '../../env/position.ts';
import { guidedPlayer, type Opinion } from '../../players/guide.ts';
import type { ExplainingPlayer } from '../../players/search-report.ts';
import type { OnnxFile } from '../../store/onnx-file.ts';

const RUNTIME = 'onnxruntime-web';
/** ONNX Runtime would print the faults that we report, and its warnings. */
const FATAL_ONLY = 4;

export function requireOnnxRuntime(): void {
  try {
    createRequire(import.meta.url).resolve(RUNTIME);
  } catch {
    throw new Error(`playing an ONNX model needs ONNX Runtime, which is not installed. Run "npm install ${RUNTIME}"`);
  }
}

/** An outside model need not mask its logits, so only the legal ones count. */
function policyOf(logits: Float32Array, position: Position): number[] {
  const legal = legalActions(position);
  const top = Math.max(...legal.map((action) => logits[action]));
  const policy = new Array<number>(ACTIONS).fill(0);
  for (const action of legal) policy[action] = Math.exp(logits[action] - top);
  return policy;
}

export async function onnxPlayer(file: OnnxFile, simulations: number): Promise<ExplainingPlayer> {
  const { path, bytes, batch, externalData } = file;
  const { env, InferenceSession, Tensor } = await import('onnxruntime-web');
  // The pool already has a thread for each core.
  env.wasm.numThreads = 1;
  function refuse(error: unknown): never {
    throw new InputError(`ONNX Runtime cannot run ${path}: ${messageOf(error)}`);
  }
  const session = await InferenceSession.create(bytes, { externalData, logSeverityLevel: FATAL_ONLY }).catch(refuse);

  async function evaluate(position: Position): Promise<Opinion> {
    const planes = encode(position);
    // A batch of a fixed size is filled with copies.
    const states = new Float32Array(batch * planes.length);
    for (let row = 0; row < batch; row++) states.set(planes, row * planes.length);
    const state = new Tensor(states, [batch, ...STATE_SHAPE]);
    const { policy, value } = await session.run({ state }, ['policy', 'value']).catch(refuse);
    if (policy.size !== batch * ACTIONS || value.size !== batch * 3) {
      throw new InputError(
        `${path} gave the shapes [${policy.dims}] and [${value.dims}], not [batch,32] and [batch,3]`,
      );
    }
    const [win, draw, loss] = value.data as Float32Array;
    return { policy: policyOf(policy.data as Float32Array, position), win, draw, loss };
  }

  let released: Promise<void> | undefined;
  return { ...guidedPlayer(evaluate, simulations, path), close: () => (released ??= session.release()) };
}
