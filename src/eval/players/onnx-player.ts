// Any ONNX model as an evaluator. ONNX Runtime is an optional dependency, and is loaded only here.
import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../base/errors.ts';
import { encode, STATE_SHAPE } from '../../env/encoding.ts';
import { parsePosition } from '../../env/notation.ts';
import { ACTIONS, legalActions, type Position, safeActions } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import { chancesOfValue, type Evaluator } from '../../mcts/evaluator.ts';
import { type CustomEvaluator, type CustomPrediction, checkedEvaluator } from '../../players/custom-evaluator.ts';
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

function softmax(logits: readonly number[]): number[] {
  const weights = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
  return weights.map((weight) => weight / sum(weights));
}

function chancesAfter(actions: ArrayLike<number>, action: number): number[] {
  return [0, 1, 2].map((outcome) => actions[3 * action + outcome]);
}

function sumToOne(chances: readonly number[]): boolean {
  return chances.every((chance) => chance > -TOLERANCE) && Math.abs(sum(chances) - 1) <= TOLERANCE;
}

/** Makes the function that turns a model's outputs into chances. The probes show which outputs are logits. */
function toChances(
  probed: readonly (readonly [CustomPrediction, Position])[],
): (outputs: CustomPrediction, position: Position) => CustomPrediction {
  const policyIsChances = probed.every(([outputs, position]) => areChances(outputs, position));
  const valueIsChances = probed.every(([{ win, draw, loss }]) => sumToOne([win, draw, loss]));
  const actionsAreChances = probed.every(
    ([{ actions }, position]) =>
      !actions || safeActions(position).every((action) => sumToOne(chancesAfter(actions, action))),
  );
  function convert({ policy, actions, ...value }: CustomPrediction, position: Position): CustomPrediction {
    const given = [value.win, value.draw, value.loss];
    const [win, draw, loss] = valueIsChances ? given : softmax(given);
    const after =
      actions && !actionsAreChances
        ? [...new Array(ACTIONS).keys()].flatMap((action) => softmax(chancesAfter(actions, action)))
        : actions;
    return { policy: policyIsChances ? policy : policyOf(policy, position), win, draw, loss, actions: after };
  }
  return convert;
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
    const actions = names.actions ? (outputs[names.actions].data as Float32Array).subarray(0, 3 * ACTIONS) : undefined;
    return { policy: (policy.data as Float32Array).subarray(0, ACTIONS), win, draw, loss, actions };
  }

  const probed: [CustomPrediction, Position][] = [];
  for (const probe of PROBES.map((text) => parsePosition(text))) probed.push([await outputsFor(probe), probe]);
  const convert = toChances(probed);
  const evaluate: CustomEvaluator = async (position) => convert(await outputsFor(position), position);

  let released: Promise<void> | undefined;
  return {
    evaluator: checkedEvaluator(evaluate, path, rules, names.actions !== undefined),
    close: () => (released ??= session.release()),
  };
}
