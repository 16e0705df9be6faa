// A model as two files, in the layout of TF.js artifacts: checkpoints hold them, and exports build on them.
import { bytesOf, checksumOf } from '../../base/bytes.ts';
import { InputError, quote, requireVersion } from '../../base/errors.ts';
import { ENCODING } from '../../env/encoding.ts';
import { RULE_SETS } from '../../env/rules.ts';
import type { Model, ModelInfo } from '../model.ts';
import { definitionOf, parametersOf, weightCount } from '../network.ts';
import { NETWORKS } from '../networks/index.ts';
import { isOwnLayers, OWN_TYPE } from '../networks/own.ts';
import { MAX_DEPTH, MAX_WIDTH, WIDTH_STEP } from '../settings.ts';

const FORMAT = 'quarto-zero-model';
const FORMAT_VERSION = 1;
/** Only the files of a user's own network have this version, so that earlier releases can read all others. */
const LAYERS_FORMAT_VERSION = 2;

export type ModelFiles = {
  readonly 'model.json': string;
  readonly 'weights.bin': Uint8Array;
};

function featuresVersionOf({ network, rules }: ModelInfo): string | undefined {
  return definitionOf(network).featuresVersion?.(rules);
}

/** `about` tells a person who opens model.json what it is for. */
export function encodeModel({ info, weights }: Model, about?: string): ModelFiles {
  const bytes = bytesOf(weights);
  const specs = parametersOf(info.network).map(({ name, shape }) => ({ name, shape, dtype: 'float32' }));
  const manifest = {
    about,
    format: FORMAT,
    formatVersion: info.network.layers ? LAYERS_FORMAT_VERSION : FORMAT_VERSION,
    generatedBy: `quarto-zero ${info.packageVersion}`,
    userDefinedMetadata: info,
    featuresVersion: featuresVersionOf(info),
    weightsChecksum: checksumOf(bytes),
    // With layers, this makes it a model for tf.loadLayersModel.
    modelTopology: info.network.layers?.topology ?? info.network,
    weightsManifest: [{ paths: ['weights.bin'], weights: specs }],
  };
  return { 'model.json': `${JSON.stringify(manifest, null, 1)}\n`, 'weights.bin': bytes };
}

/** Any JSON may stand where a name or a number should. */
function shown(value: unknown): string {
  return typeof value === 'string' ? quote(value) : String(JSON.stringify(value)).slice(0, 20);
}

function checkInfo(info: Partial<ModelInfo> | undefined): asserts info is ModelInfo {
  if (!info?.network || !info.run || !RULE_SETS.some((rules) => rules === info.rules)) {
    throw new InputError('model.json is damaged: it does not name its rules, network and run');
  }
  const { name, seed, iteration, games } = info.run;
  const isWhole = typeof name === 'string' && [seed, iteration, games].every(Number.isInteger);
  if (!isWhole || typeof info.selfPlayOnly !== 'boolean' || typeof info.packageVersion !== 'string') {
    throw new InputError('model.json is damaged: it does not say how the model was made');
  }
  if (info.encoding !== ENCODING) throw new InputError(`model.json has the unknown encoding ${shown(info.encoding)}`);
  const { type, width, depth, layers } = info.network;
  if (type === OWN_TYPE || layers !== undefined) {
    if (type === OWN_TYPE && isOwnLayers(layers)) return;
    throw new InputError('model.json is damaged: it does not describe the layers of a custom network');
  }
  if (typeof type !== 'string' || !Object.hasOwn(NETWORKS, type))
    throw new InputError(`model.json has the unknown network ${shown(type)}`);
  const widthFits = Number.isInteger(width) && width % WIDTH_STEP === 0 && width > 0 && width <= MAX_WIDTH;
  if (!widthFits || !Number.isInteger(depth) || depth < 1 || depth > MAX_DEPTH) {
    throw new InputError(`model.json is damaged: no network has width ${shown(width)} and depth ${shown(depth)}`);
  }
}

export function decodeModel(json: string, bytes: Uint8Array): Model {
  let manifest: {
    format?: unknown;
    formatVersion?: unknown;
    featuresVersion?: unknown;
    weightsChecksum?: unknown;
    userDefinedMetadata?: ModelInfo;
  } | null;
  try {
    manifest = JSON.parse(json.trim());
  } catch {
    throw new InputError('model.json is damaged: it is not JSON');
  }
  if (manifest?.format !== FORMAT) throw new InputError('model.json is not a quarto-zero model');
  requireVersion('model.json', manifest.formatVersion, FORMAT_VERSION, LAYERS_FORMAT_VERSION);
  const info = manifest.userDefinedMetadata;
  checkInfo(info);
  if (manifest.featuresVersion !== featuresVersionOf(info)) {
    const versions = `version ${shown(manifest.featuresVersion)} of the ${info.network.type} network's features`;
    throw new InputError(
      `model.json was trained with ${versions}, and this quarto-zero has "${featuresVersionOf(info)}"`,
    );
  }
  if (bytes.length !== 4 * weightCount(info.network) || checksumOf(bytes) !== manifest.weightsChecksum) {
    throw new InputError('weights.bin is damaged: it does not match model.json');
  }
  return { info, weights: new Float32Array(new Uint8Array(bytes).buffer) };
}
