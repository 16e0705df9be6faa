// What quarto-zero keeps on disk: checkpoints, run logs, game records, datasets and exports. Every stored format has a
// version. This file opens a model by its path, or one that ships with the package.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, located, wrongArgument } from '../base/errors.ts';
import { parseRules, type Rules } from '../env/rules.ts';
import { decodeExport } from '../model/formats/tfjs-file.ts';
import type { Model } from '../model/model.ts';
import { packagePath } from '../node/package.ts';
import { MANIFEST, type Manifest, readChecked, readManifest, readPart, runIterations } from './checkpoint-files.ts';
import { isOnnxPath } from './onnx-file.ts';
import { findLogs, findRun, parseRunName, readNamed } from './run-names.ts';

/** The model in a checkpoint, which is checked against its manifest, or in an export. */
export function readModel(folder: string, manifest?: Manifest<unknown>): Model {
  const [json, weights] = ['model.json', 'weights.bin'].map((name) =>
    manifest ? readChecked(folder, manifest, name) : readPart(folder, name),
  );
  return located(folder, () => decodeExport(json.toString(), weights));
}

function shippedFolder(name: string): string {
  return packagePath('checkpoints', 'shipped', name);
}

/** Says why a path names no model. */
function noModelAt(path: string): string {
  const onnx = isOnnxPath(path) ? path : join(path, 'model.onnx');
  if (existsSync(onnx)) return `${path} has no model.json; an ONNX model can only be a player, as in "net:200:${onnx}"`;
  if (findLogs(path)) return `the run ${path} has no checkpoint`;
  if (existsSync(path)) return `${path} is not a quarto-zero run, checkpoint or tfjs export: it has no model.json`;
  const siblings = runIterations(findRun(dirname(path)) ?? dirname(path));
  if (siblings.length > 0)
    return `no checkpoint at ${path}: the run has best, latest and iterations ${siblings[0]} to ${siblings.at(-1)}`;
  const shipped = shippedFolder(basename(path).replace(/:\d+$/, ''));
  const guess = existsSync(shipped) ? `. Did you mean ${shipped}?` : '';
  return `no checkpoint or export at ${path}: no such folder${guess}`;
}

/** `path` is a run (its best) by its name or either folder, RUN/best, RUN/latest, RUN/ITERATION, or an export. */
export function loadModel(
  path: string,
  warn: (message: string) => void = (message) => process.emitWarning(message),
): Model {
  if (typeof path !== 'string') throw wrongArgument(path, 'a path', 'name a run, a checkpoint or an export');
  const name = parseRunName(path, 'best');
  if (!name) throw new InputError(noModelAt(path));
  if ('folder' in name && !existsSync(join(name.folder, MANIFEST))) return readModel(name.folder);
  return readNamed(name, (folder) => readModel(folder, readManifest(folder)), warn);
}

export function shippedModel(rules: Rules = 'standard'): Model {
  return readModel(shippedFolder(parseRules(rules)));
}

/** The shipped `gnn` model, which `zero:N` plays. */
export function zeroModel(rules: Rules = 'standard'): Model {
  return readModel(shippedFolder(rules === 'standard' ? 'zero' : 'zero-advanced'));
}
