// Reads anyone's ONNX model, and checks that it has our input and outputs before anything runs it.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { onnx } from 'onnx-proto';
import { InputError, located, quote } from '../base/errors.ts';
import { ENCODING, STATE_SHAPE } from '../env/encoding.ts';
import { ACTIONS } from '../env/position.ts';
import { parseRules, type Rules } from '../env/rules.ts';
import { loadOnnxSchema } from '../model/formats/onnx-schema.generated.ts';
import { definitionOf } from '../model/network.ts';
import { reasonOf } from '../node/files.ts';

const MAX_MEGABYTES = 1024;
const MAX_BATCH = 4096;
const FLOAT = 1;

/** Plain data, which can go to a worker. */
export interface OnnxFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** Weights that lie beside the model, as PyTorch writes them. */
  readonly externalData: { readonly path: string; readonly data: Uint8Array }[];
  /** The batch size that the model insists on, or else 1. */
  readonly batch: number;
  /** If its metadata names them. */
  readonly rules?: Rules;
  /** Whether it is our export of a network that has a search of its own. */
  readonly hasOwnSearch: boolean;
}

export function isOnnxPath(path: string): boolean {
  return /\.onnx$/i.test(path) && !(existsSync(path) && statSync(path).isDirectory());
}

/** In shared memory, so that no job for a worker copies them. */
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

function decode(bytes: Uint8Array): { graph: onnx.IGraphProto; metadata: Map<unknown, string> } {
  const { ModelProto } = loadOnnxSchema();
  try {
    const { graph, metadataProps } = ModelProto.decode(bytes);
    if (graph) return { graph, metadata: new Map(metadataProps.map(({ key, value }) => [key, value ?? ''])) };
  } catch {
    // Refused below, like a file that holds no graph.
  }
  throw new InputError('it is damaged, or not an ONNX model');
}

/** Gives the tensor's batch size, or 0 if that is open. */
function checkTensor(role: string, tensors: onnx.IValueInfoProto[], name: string, shape: readonly number[]): number {
  const tensor = tensors.find((each) => each.name === name);
  if (!tensor) {
    const names = tensors.map((each) => quote(each.name ?? '')).join(', ') || 'none';
    throw new InputError(`it has no ${role} named "${name}"; its ${role}s are ${names}`);
  }
  const type = tensor.type?.tensorType;
  if (type?.elemType !== FLOAT) throw new InputError(`its ${role} "${name}" must be float32`);
  if (!type.shape) return 0;
  const sizes = (type.shape.dim ?? []).map(({ dimValue }) => Math.max(0, Number(dimValue ?? 0)));
  if (sizes.length !== 1 + shape.length || shape.some((size, axis) => ![0, size].includes(sizes[1 + axis]))) {
    const found = sizes.map((size) => size || '?').join(', ');
    throw new InputError(`its ${role} "${name}" has the shape [${found}], not [batch, ${shape.join(', ')}]`);
  }
  return sizes[0];
}

function checkGraph({ input, output, initializer }: onnx.IGraphProto): number {
  // Older exporters list the weights among the inputs.
  const inputs = (input ?? []).filter(({ name }) => !initializer?.some((weight) => weight.name === name));
  const batch = checkTensor('input', inputs, 'state', STATE_SHAPE);
  const other = inputs.find(({ name }) => name !== 'state');
  if (other) throw new InputError(`it needs the input ${quote(other.name ?? '')}, and a player has only "state"`);
  if (batch > MAX_BATCH) throw new InputError(`its batch size is fixed at ${batch}, and the limit is ${MAX_BATCH}`);
  checkTensor('output', output ?? [], 'policy', [ACTIONS]);
  checkTensor('output', output ?? [], 'value', [3]);
  return batch || 1;
}

function readExternalData({ initializer }: onnx.IGraphProto, folder: string): OnnxFile['externalData'] {
  const entries = (initializer ?? []).flatMap(({ externalData }) => externalData ?? []);
  const names = new Set(entries.filter(({ key }) => key === 'location').map(({ value }) => value ?? ''));
  return [...names].map((name) => {
    if (name !== basename(name)) throw new InputError(`its weights must lie beside it, not in ${quote(name)}`);
    return { path: name, data: readBytes(join(folder, name)) };
  });
}

export function readOnnx(path: string): OnnxFile {
  const bytes = readBytes(path);
  return located(path, () => {
    const { graph, metadata } = decode(bytes);
    const [rules, encoding] = [metadata.get('rules'), metadata.get('encoding')];
    const isOurs = metadata.has('packageVersion') && encoding !== undefined;
    if (isOurs && encoding !== ENCODING) throw new InputError(`it has the unknown encoding ${quote(encoding)}`);
    return {
      path,
      bytes,
      batch: checkGraph(graph),
      externalData: readExternalData(graph, dirname(path)),
      rules: rules === undefined ? undefined : parseRules(rules),
      hasOwnSearch: isOurs && definitionOf({ type: graph.name ?? '' }).method !== 'puct',
    };
  });
}
