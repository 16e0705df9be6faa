import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, located } from '../base/errors.ts';
import { parseRules, type Rules } from '../env/rules.ts';
import { decodeExport } from '../model/formats/tfjs-file.ts';
import type { Model } from '../model/model.ts';
import { packagePath } from '../node/package.ts';
import {
  firstIntact,
  MANIFEST,
  type Manifest,
  readChecked,
  readManifest,
  readPart,
  runIterations,
} from './checkpoint-files.ts';
import { isOnnxPath } from './onnx-file.ts';

/** The model in a checkpoint, which is checked against its manifest, or in an export. */
export function readModel(folder: string, manifest?: Manifest<unknown>): Model {
  const [json, weights] = ['model.json', 'weights.bin'].map((name) =>
    manifest ? readChecked(folder, manifest, name) : readPart(folder, name),
  );
  return located(folder, () => decodeExport(json.toString(), weights));
}

function readCheckpointModel(folder: string): Model {
  return readModel(folder, readManifest(folder));
}

function readFromRun(run: string, which: 'best' | 'latest', warn: (message: string) => void): Model {
  const newestFirst = runIterations(run).reverse();
  const told = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!told.has(message)) warn(message);
    told.add(message);
  };
  const bestOf = (folder: string): number => readManifest<{ best: number }>(folder).details.best;
  const wanted = (which === 'best' && firstIntact(run, newestFirst, bestOf, warnOnce)) || newestFirst[0];
  const order = [...newestFirst.filter((each) => each <= wanted), ...newestFirst.filter((each) => each > wanted)];
  const model = firstIntact(run, order, readCheckpointModel, warnOnce);
  if (!model) throw new InputError(`${run} holds no intact quarto-zero checkpoint`);
  return model;
}

/** RUN/best and RUN/latest are there if RUN is. */
export function isThere(path: string): boolean {
  return existsSync(path.replace(/[\\/](latest|best)$/i, ''));
}

function shippedFolder(name: string): string {
  return packagePath('checkpoints', 'shipped', name);
}

/** `path` is a run's checkpoint folder (its best), RUN/best, RUN/latest, RUN/ITERATION, or an export. */
export function loadModel(
  path: string,
  warn: (message: string) => void = (message) => process.emitWarning(message),
): Model {
  const [parent, last] = [dirname(path), basename(path)];
  if (existsSync(join(path, MANIFEST))) return readCheckpointModel(path);
  if (existsSync(join(path, 'model.json'))) return readModel(path);
  if (last === 'model.json' && existsSync(path)) return loadModel(parent, warn);
  if (runIterations(path).length > 0) return readFromRun(path, 'best', warn);
  const onnx = isOnnxPath(path) ? path : join(path, 'model.onnx');
  if (existsSync(onnx)) {
    throw new InputError(`${path} has no model.json; an ONNX model can only be a player, as in "net:200:${onnx}"`);
  }
  if (existsSync(path))
    throw new InputError(`${path} is not a quarto-zero run, checkpoint or tfjs export: it has no model.json`);
  const siblings = runIterations(parent);
  if (siblings.length === 0) {
    const named = [join('checkpoints', path), shippedFolder(path.replace(/:\d+$/, ''))].find(isThere);
    const guess = named ? `. Did you mean ${named}?` : '';
    throw new InputError(`no checkpoint or export at ${path}: no such folder${guess}`);
  }
  const alias = last.toLowerCase();
  if (alias === 'best' || alias === 'latest') return readFromRun(parent, alias, warn);
  throw new InputError(
    `no checkpoint at ${path}: the run has best, latest and iterations ${siblings[0]} to ${siblings.at(-1)}`,
  );
}

export function shippedModel(rules: Rules = 'standard'): Model {
  return readModel(shippedFolder(parseRules(rules)));
}

/** The shipped `relational` model, for the standard rules. */
export function zeroModel(): Model {
  return readModel(shippedFolder('zero'));
}
