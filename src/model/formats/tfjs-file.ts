// A tfjs export is a TF.js graph model around a model's own two files: model.json keeps their header under `quartoZero`,
// and weights.bin starts with their weights. Only TF.js reads the graph; this package runs its own code for the network.
import { checksumOf } from '../../base/bytes.ts';
import { InputError, requireVersion } from '../../base/errors.ts';
import type { Model } from '../model.ts';
import { decodeModel, type ModelFiles } from './model-file.ts';

const FORMAT = 'graph-model';
const FORMAT_VERSION = 1;

interface Graph {
  readonly signature: object;
  readonly modelTopology: object;
  /** The name, shape and type of each weight, and then of each constant. */
  readonly specs: readonly object[];
  readonly constants: readonly Uint8Array[];
}

interface Wrapping {
  readonly formatVersion: number;
  /** The checksum of all of weights.bin. */
  readonly checksum: string;
  readonly weightBytes: number;
  readonly header: object;
}

export function wrapInGraph(files: ModelFiles, { signature, modelTopology, specs, constants }: Graph): ModelFiles {
  const { generatedBy, userDefinedMetadata, weightsManifest: _, ...header } = JSON.parse(files['model.json']);
  const parts = [files['weights.bin'], ...constants];
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  const quartoZero: Wrapping = {
    formatVersion: FORMAT_VERSION,
    checksum: checksumOf(bytes),
    weightBytes: parts[0].length,
    header,
  };
  const weightsManifest = [{ paths: ['weights.bin'], weights: specs }];
  const manifest = {
    format: FORMAT,
    generatedBy,
    userDefinedMetadata,
    quartoZero,
    signature,
    modelTopology,
    weightsManifest,
  };
  return { 'model.json': `${JSON.stringify(manifest)}\n`, 'weights.bin': bytes };
}

function parseManifest(json: string): { quartoZero?: Wrapping; userDefinedMetadata?: unknown } {
  try {
    return { ...JSON.parse(json.trim()) };
  } catch {
    // `decodeModel` says what is wrong.
    return {};
  }
}

/** Reads a model's two files, with or without a graph around them. */
export function decodeExport(json: string, bytes: Uint8Array): Model {
  const { quartoZero, userDefinedMetadata } = parseManifest(json);
  if (!quartoZero?.header) return decodeModel(json, bytes);
  const { formatVersion, checksum, weightBytes, header } = quartoZero;
  requireVersion('model.json', formatVersion, FORMAT_VERSION);
  if (checksumOf(bytes) !== checksum) throw new InputError('weights.bin is damaged: it does not match model.json');
  return decodeModel(JSON.stringify({ ...header, userDefinedMetadata }), bytes.subarray(0, weightBytes));
}
