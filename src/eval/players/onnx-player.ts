// Any ONNX model as an evaluator. ONNX Runtime is an optional dependency, and is loaded only here.
import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../base/errors.ts';
import { encode, STATE_SHAPE } from '../../env/encoding.ts';
import { parsePosition } from '../../env/notation.ts';
import { ACTIONS, legalActions, type Position } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import { chancesOfValue, type Evaluator } from '../../mcts/evaluator.ts';
import { type CustomPrediction, checkedEvaluator } from '../../players/custom-evaluator.ts';
import { MENDING, type OnnxFile } from '../../store/onnx-file.ts';
import { sum } from '../statistics.ts';

const RUNTIME = 'onnxruntime-web';
/** ONNX Runtime would print the faults that we report, and its warnings. */
const FATAL_ONLY = 4;
/** The positions on which a model shows whether its outputs are logits. Each has many legal actions. */
const PROBES = ['..../..../..../.... 5', '0.../..f./.9../.... -', '3..c/.6../..../a... 1', '.7../2..d/..4./e..8 -'];
/** Room for half-precision floats. */
const TOLERANCE = 0.01;

export function requireOnnxRuntime(): void {
  try {
    createRequire(import.meta.url).resolve(RUNTIME);
  } catch {
    throw new Error(`playing an ONNX model needs ONNX Runtime, which is not installed. Run "npm install ${RUNTIME}"`);
  }
}

/** An outside model need not mask its logits, so only the legal ones count. */
function policyOf(logits: ArrayLike<number>, position: Position): number[] {
  const legal = legalActions(position);
  const top = Math.max(...legal.map((action) => logits[action]));
  const policy = new Array<number>(ACTIONS).fill(0);
  for (const action of legal) policy[action] = Math.exp(logits[action] - top);
  return policy;
}

/** Whether a policy looks like the output of a softmax, masked or not. All zeros count as logits. */
function areChances({ policy }: CustomPrediction, position: Position): boolean {
  const shares = legalActions(position).map((action) => policy[action]);
  const total = sum(shares);
  return shares.every((share) => share >= 0) && total > 0 && total <= 1 + TOLERANCE;
}

function faultOf(error: unknown): string {
  const message = messageOf(error).trim();
  const [, version, newest] = /IR version: (\d+), max supported IR version: (\d+)/.exec(message) ?? [];
  if (version) return `its IR version is ${version}, and ${RUNTIME} reads up to ${newest}. To lower it, ${MENDING}`;
  const [, opset, last] = /Opset (\d+) is under development.* till opset (\d+)/s.exec(message) ?? [];
  return opset ? `its opset is ${opset}; export it with an opset of at most ${last}` : message;
}

function chancesOfActions(logits: Float32Array): Float32Array {
  return logits.slice(0, 3 * ACTIONS).map((logit, at) => {
    const first = at - (at % 3);
    return 1 / sum([0, 1, 2].map((outcome) => Math.exp(logits[first + outcome] - logit)));
  });
}

export async function onnxEvaluator(
  file: OnnxFile,
  rules: Rules,
): Promise<{ evaluator: Evaluator; close(): Promise<void> }> {
  const { path, bytes, batch, names, externalData } = file;
  const { env, InferenceSession, Tensor } = await import('onnxruntime-web');
  // The pool already has a thread for each core.
  env.wasm.numThreads = 1;
  function refuse(error: unknown): never {
    throw new InputError(`ONNX Runtime cannot run ${path}: ${faultOf(error)}`);
  }
  const session = await InferenceSession.create(bytes, { externalData, logSeverityLevel: FATAL_ONLY }).catch(refuse);

  async function outputsFor(position: Position): Promise<CustomPrediction> {
    const planes = encode(position);
    // A batch of a fixed size is filled with copies.
    const states = new Float32Array(batch * planes.length);
    for (let row = 0; row < batch; row++) states.set(planes, row * planes.length);
    const inputs = { [names.state]: new Tensor(states, [batch, ...STATE_SHAPE]) };
    const outputs = await session.run(inputs, [names.policy, names.value, names.actions ?? []].flat()).catch(refuse);
    const [policy, value] = [outputs[names.policy], outputs[names.value]];
    if (policy.size !== batch * ACTIONS || ![batch, batch * 3].includes(value.size)) {
      throw new InputError(
        `${path} gave the shapes [${policy.dims}] and [${value.dims}], not [batch,32] and [batch,3] or [batch,1]`,
      );
    }
    const values = value.data as Float32Array;
    const isScalar = value.size === batch;
    if (isScalar && !(Math.abs(values[0]) <= 1 + TOLERANCE))
      throw new InputError(`${path} gave the value ${values[0]}, which is not from -1 to 1; end it with a tanh`);
    const [win, draw, loss] = isScalar ? chancesOfValue(values[0]) : values;
    const actions = names.actions ? chancesOfActions(outputs[names.actions].data as Float32Array) : undefined;
    return { policy: (policy.data as Float32Array).subarray(0, ACTIONS), win, draw, loss, actions };
  }

  let givesChances = true;
  for (const probe of PROBES.map((text) => parsePosition(text)))
    givesChances &&= areChances(await outputsFor(probe), probe);

  async function evaluate(position: Position): Promise<CustomPrediction> {
    const outputs = await outputsFor(position);
    return givesChances ? outputs : { ...outputs, policy: policyOf(outputs.policy, position) };
  }

  let released: Promise<void> | undefined;
  return {
    evaluator: checkedEvaluator(evaluate, path, rules, names.actions !== undefined),
    close: () => (released ??= session.release()),
  };
}
