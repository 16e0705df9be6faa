// Reads anyone's ONNX model, and checks that it has our input and outputs before anything runs it.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { onnx } from 'onnx-proto';
import { InputError, located, quote, unlessRefused } from '../base/errors.ts';
import { ENCODING, STATE_SHAPE } from '../env/encoding.ts';
import { ACTIONS } from '../env/position.ts';
import { parseRules, type Rules } from '../env/rules.ts';
import { type MethodName, ROW_SIZES } from '../mcts/evaluator.ts';
import { loadOnnxSchema } from '../model/formats/onnx-schema.generated.ts';
import { definitionOf } from '../model/network.ts';
import { reasonOf } from '../node/files.ts';
import { inodeOf } from '../node/lock.ts';
import { methodOfOutputs } from '../players/custom-evaluator.ts';

const MAX_MEGABYTES = 1024;
const MAX_BATCH = 4096;
const FLOAT = 1;
export const MENDING = 'see "Mending a model" in docs/data.md';

/** Plain data, which can go to a worker. */
export interface OnnxFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** Weights that lie in files of their own, as PyTorch writes them. */
  readonly externalData: { readonly path: string; readonly data: Uint8Array }[];
  /** The batch size that the model insists on, or else 1. */
  readonly batch: number;
  /** What the model calls each of its tensors. */
  readonly names: Readonly<Record<'state' | 'policy' | 'value', string>> & { readonly actions?: string };
  readonly method: MethodName;
  /** The rules that its metadata names, if any. */
  readonly rules?: Rules;
  /** Whether it is our export of a network whose own search needs more than these outputs give. */
  readonly hasOwnSearch: boolean;
}

export function isOnnxPath(path: string): boolean {
  return /\.onnx$/i.test(path) && !(existsSync(path) && statSync(path).isDirectory());
}

/** Reads a file into shared memory, so that no job for a worker copies it. */
function readBytes(path: string): Uint8Array {
  try {
    if (statSync(path).size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    const bytes = readFileSync(path);
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    shared.set(bytes);
    return shared;
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

function decode(bytes: Uint8Array): onnx.ModelProto & { graph: onnx.IGraphProto } {
  const { ModelProto } = loadOnnxSchema();
  try {
    const model = ModelProto.decode(bytes);
    if (model.graph) return Object.assign(model, { graph: model.graph });
  } catch {
    // Refused below, like a file that holds no graph.
  }
  throw new InputError('it is damaged, or not an ONNX model');
}

/** Gives the tensor's own name, and its batch size, or 0 if that is open. */
function checkTensor(
  role: string,
  tensors: onnx.IValueInfoProto[],
  wanted: string,
  ...shapes: readonly (readonly number[])[]
): { name: string; batch: number } {
  const names = tensors.map((each) => each.name ?? '');
  // TensorFlow's exporters add ":0" to every name.
  const name = [wanted, `${wanted}:0`].find((each) => names.includes(each));
  if (!name) {
    const found = names.map((each) => quote(each)).join(', ') || 'none';
    throw new InputError(`it has no ${role} named "${wanted}"; its ${role}s are ${found}. To rename one, ${MENDING}`);
  }
  const type = tensors[names.indexOf(name)].type?.tensorType;
  if (type?.elemType !== FLOAT) throw new InputError(`its ${role} "${name}" must be float32`);
  if (!type.shape) return { name, batch: 0 };
  const sizes = (type.shape.dim ?? []).map(({ dimValue }) => Math.max(0, Number(dimValue ?? 0)));
  const fits = (shape: readonly number[]): boolean =>
    sizes.length === 1 + shape.length && shape.every((size, axis) => [0, size].includes(sizes[1 + axis]));
  if (!shapes.some(fits)) {
    const found = sizes.map((size) => size || '?').join(', ');
    throw new InputError(
      `its ${role} "${name}" has the shape [${found}], not ${shapes.map((shape) => `[${['batch', ...shape].join(', ')}]`).join(' or ')}`,
    );
  }
  return { name, batch: sizes[0] };
}

function checkGraph({ input, output, initializer }: onnx.IGraphProto): Pick<OnnxFile, 'batch' | 'names' | 'method'> {
  // Older exporters list the weights among the inputs.
  const inputs = (input ?? []).filter(({ name }) => !initializer?.some((weight) => weight.name === name));
  const { name: state, batch } = checkTensor('input', inputs, 'state', STATE_SHAPE);
  const other = inputs.find(({ name }) => name !== state);
  if (other) throw new InputError(`it needs the input ${quote(other.name ?? '')}, and a player has only "state"`);
  if (batch > MAX_BATCH) throw new InputError(`its batch size is fixed at ${batch}, and the limit is ${MAX_BATCH}`);
  const policy = checkTensor('output', output ?? [], 'policy', [ACTIONS]).name;
  const value = checkTensor('output', output ?? [], 'value', [3], [1], []).name;
  // An output of that name and another shape is none of our business.
  const actions = unlessRefused(() => checkTensor('output', output ?? [], 'actions', [ACTIONS, 3]).name);
  return {
    batch: batch || 1,
    names: { state, policy, value, actions },
    method: methodOfOutputs(actions !== undefined),
  };
}

/** A tensor may stand anywhere: among the weights, in a node's attributes, in an inner graph or in a function. */
function locationsIn(part: unknown): string[] {
  if (typeof part !== 'object' || part === null) return [];
  if (!('externalData' in part)) return ArrayBuffer.isView(part) ? [] : Object.values(part).flatMap(locationsIn);
  const entries = (part as onnx.TensorProto).externalData;
  return entries.filter(({ key }) => key === 'location').map(({ value }) => value ?? '');
}

function readExternalData(model: onnx.ModelProto, file: string): OnnxFile['externalData'] {
  return [...new Set(locationsIn(model))].map((path) => {
    if (isAbsolute(path) || path.split(/[\\/]/).includes('..'))
      throw new InputError(`its weights must lie in its own folder, not in ${quote(path)}`);
    // PyTorch names the weights after the model, and writes over them at its next export, whatever copies there are.
    const owner = join(dirname(file), path.replace(/\.data$/, ''));
    if (/\.onnx\.data$/i.test(path) && existsSync(owner) && inodeOf(owner) !== inodeOf(file))
      throw new InputError(
        `its weights are in ${quote(path)}, which belongs to ${owner}. Export with external_data=False`,
      );
    return { path, data: readBytes(join(dirname(file), path)) };
  });
}

export function readOnnx(path: string): OnnxFile {
  const bytes = readBytes(path);
  return located(path, () => {
    const model = decode(bytes);
    const metadata = new Map(model.metadataProps.map(({ key, value }) => [key, value ?? '']));
    const [rules, encoding] = [metadata.get('rules'), metadata.get('encoding')];
    const isOurs = metadata.has('packageVersion') && encoding !== undefined;
    if (isOurs && encoding !== ENCODING) throw new InputError(`it has the unknown encoding ${quote(encoding)}`);
    const tensors = checkGraph(model.graph);
    const exported = isOurs ? definitionOf({ type: model.graph.name ?? '' }).method : tensors.method;
    return {
      path,
      bytes,
      ...tensors,
      externalData: readExternalData(model, path),
      rules: rules === undefined ? undefined : parseRules(rules),
      hasOwnSearch: ROW_SIZES[exported] > ROW_SIZES[tensors.method],
    };
  });
}
