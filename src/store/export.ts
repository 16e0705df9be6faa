import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, quote, wrongArgument } from '../base/errors.ts';
import { encodeModel } from '../model/formats/model-file.ts';
import { encodeGraphModel } from '../model/formats/tfjs-graph.ts';
import { type Model, requireModel } from '../model/model.ts';
import { type Files, reasonOf, writeAtomically } from '../node/files.ts';
import { OutputFile } from '../node/output-file.ts';
import { botFiles } from './bot-package.ts';
import { MANIFEST, numbersIn } from './checkpoint-files.ts';
import { counterpart } from './run-log.ts';
import { holdsSite, siteFiles } from './site.ts';

export type ExportFormat = 'tfjs' | 'web' | 'onnx' | 'bot';

export interface ExportOptions {
  /** `tfjs` by default. */
  readonly format?: ExportFormat;
  /** Replaces files that have the export's names and other contents. */
  readonly force?: boolean;
}

async function filesOf(model: Model, format: ExportFormat, folder: string): Promise<Files> {
  switch (format) {
    case 'tfjs':
      // A site's page names its model, so the two are replaced together.
      if (holdsSite(folder)) return siteFiles([model], {}, encodeGraphModel);
      // A custom network's own two files are a layers model.
      return model.info.network.layers ? encodeModel(model) : encodeGraphModel(model);
    case 'web':
      return siteFiles([model]);
    case 'bot':
      return botFiles(model);
    case 'onnx':
      return { 'model.onnx': (await import('../model/formats/onnx.ts')).encodeOnnx(model) };
    default:
      throw new InputError(`unknown format ${quote(String(format))}; use "tfjs", "web", "bot" or "onnx"`);
  }
}

function wouldReplace(path: string, data: string | Uint8Array): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new Error(`${path} is a folder`);
  const bytes = Buffer.from(data);
  return found !== undefined && !(found.isFile() && found.size === bytes.length && readFileSync(path).equals(bytes));
}

function requireFree(files: readonly { path: string; data: Files[string] }[], folder: string, force: boolean): void {
  try {
    const replaced = files.filter(({ path, data }) => wouldReplace(path, data)).map(({ path }) => path);
    if (replaced.length > 0 && !force) {
      throw new Error(`that would overwrite ${replaced.join(', ')}. Choose another folder, or add --force`);
    }
  } catch (error) {
    throw new InputError(`cannot export to ${folder}: ${reasonOf(error)}`);
  }
}

/** Whether the folder holds a run's checkpoints, or is the log folder beside them. */
function isRun(folder: string): boolean {
  const run = counterpart(folder, 'logs', 'checkpoints') ?? folder;
  return numbersIn(run).some((iteration) => existsSync(join(run, String(iteration), MANIFEST)));
}

/** Whether the absolute path is, or lies in, RUN/best, RUN/latest or RUN/N. */
function isInCheckpoint(path: string): boolean {
  const parent = dirname(path);
  return parent !== path && ((/^(best|latest|\d+)$/i.test(basename(path)) && isRun(parent)) || isInCheckpoint(parent));
}

/** An export there would take the place of the run or of one of its checkpoints, or be pruned with one. */
function requireOutsideRuns(folder: string): void {
  if (isRun(folder) || isInCheckpoint(resolve(folder)) || existsSync(join(folder, MANIFEST)))
    throw new InputError(`cannot export to ${folder}: that path names a run or its checkpoint. Choose another folder`);
}

/** Writes a self-contained copy of the model into `folder`, and returns the files' paths. A refusal writes none. */
export async function exportModel(
  model: Model,
  folder: string,
  { format = 'tfjs', force = false }: ExportOptions = {},
): Promise<string[]> {
  requireModel(model);
  if (typeof folder !== 'string') throw wrongArgument(folder, 'a folder', 'it comes after the model');
  if (folder.trim() === '') throw new InputError('the name of the folder to export to is empty');
  requireOutsideRuns(folder);
  const files = Object.entries(await filesOf(model, format, folder)).map(([name, data]) => ({
    path: join(folder, name),
    data,
  }));
  const claimed: OutputFile[] = [];
  try {
    requireFree(files, folder, force);
    for (const { path } of files) claimed.push(await OutputFile.claim(path));
    // Another export may have ended meanwhile.
    requireFree(files, folder, force);
    for (const { path, data } of files) writeAtomically(path, data);
  } finally {
    for (const output of claimed) output.release();
  }
  return files.map(({ path }) => path);
}
