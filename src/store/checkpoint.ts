// What a run stores after each iteration, and what a resume reads back.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bytesOf } from '../base/bytes.ts';
import { InputError } from '../base/errors.ts';
import { encodeModel } from '../model/formats/model-file.ts';
import type { Model } from '../model/model.ts';
import type { OptimizerState } from '../model/optimizer.ts';
import { reasonOf, setAside } from '../node/files.ts';
import { VERSION } from '../node/package.ts';
import {
  firstIntact,
  isIterationOf,
  MANIFEST,
  namesIn,
  numbersIn,
  readChecked,
  readManifest,
  runIterations,
  writeCheckpoint,
} from './checkpoint-files.ts';
import { fewestMistakes } from './mistakes.ts';
import { readModel } from './models.ts';
import type { Metrics, Provenance } from './run-log.ts';
import { parseRunName } from './run-names.ts';

/** Only a resume needs these files, so pruning removes them and keeps the model. */
const RESUME_FILES = ['optimizer.bin', 'replay.bin', 'history.json'];
/** A run with a gate has this one too. */
const GATE_FILE = 'self-play.bin';

export interface Checkpoint extends Provenance {
  readonly model: Model;
  readonly optimizer: OptimizerState;
  readonly replay: Int32Array;
  readonly history: readonly Metrics[];
  /** With a gate, the weights that self-play uses, which may be older than the model's. */
  readonly promoted?: Float32Array;
}

interface Details extends Provenance {
  readonly packageVersion: string;
  readonly iteration: number;
  readonly best: number;
  readonly steps: number;
}

export function saveCheckpoint(
  run: string,
  { model, optimizer, replay, history, promoted, ...provenance }: Checkpoint,
): void {
  const { iteration, best_iteration: best } = history[history.length - 1];
  const details: Details = { packageVersion: VERSION, iteration, best, steps: optimizer.steps, ...provenance };
  writeCheckpoint(join(run, String(iteration)), details, {
    ...encodeModel(model),
    'optimizer.bin': Buffer.concat(
      [optimizer.weights, optimizer.firstMoment, optimizer.secondMoment, optimizer.preconditioners].map(bytesOf),
    ),
    'replay.bin': bytesOf(replay),
    'history.json': JSON.stringify(history),
    ...(promoted && { [GATE_FILE]: bytesOf(promoted) }),
  });
}

function readCheckpoint(folder: string): Checkpoint {
  const manifest = readManifest<Details>(folder);
  const { config, from, start, steps } = manifest.details;
  const model = readModel(folder, manifest);
  // The copy aligns the bytes, which a Buffer need not do.
  const read = (name: string): ArrayBuffer => new Uint8Array(readChecked(folder, manifest, name)).buffer;
  const [vectors, replay, history] = RESUME_FILES.map(read);
  const [weights, firstMoment, secondMoment] = [0, 1, 2].map(
    (index) => new Float32Array(vectors, index * model.weights.byteLength, model.weights.length),
  );
  const preconditioners = new Float32Array(vectors, 3 * model.weights.byteLength);
  return {
    config,
    from,
    start,
    model,
    optimizer: { steps, weights, averaged: model.weights, firstMoment, secondMoment, preconditioners },
    replay: new Int32Array(replay),
    history: JSON.parse(new TextDecoder().decode(history)),
    promoted: GATE_FILE in manifest.checksums ? new Float32Array(read(GATE_FILE)) : undefined,
  };
}

/** The whole checkpoint of a model that `loadModel` found at `path`. */
export function checkpointOf(path: string, { info }: Model): Checkpoint {
  const name = parseRunName(path, 'best') ?? { folder: path };
  // A run that is still going may have a newer `best` or `latest` by now.
  const folder = 'folder' in name ? name.folder : join(name.run, String(info.run.iteration));
  if ([MANIFEST, ...RESUME_FILES].every((file) => existsSync(join(folder, file)))) return readCheckpoint(folder);
  throw new InputError(
    `${folder} holds weights alone. Only a run's newest checkpoints, such as RUN/latest, have a buffer and an optimizer`,
  );
}

function isResumable(folder: string): boolean {
  return namesIn(folder).some((name) => RESUME_FILES.includes(name));
}

/** The newest checkpoint that a run can go on from; `undefined` if it must start from the beginning. */
export function newestCheckpoint(run: string, warn: (message: string) => void): Checkpoint | undefined {
  const newestFirst = runIterations(run).reverse();
  const unpruned = newestFirst.filter((iteration, index) => index === 0 || isResumable(join(run, String(iteration))));
  const checkpoint = firstIntact(run, unpruned, readCheckpoint, warn);
  if (checkpoint || newestFirst.every((iteration) => iteration === 1)) return checkpoint;
  throw new InputError(
    `${run} has no intact state to resume from; start a new run with another --name and --from ${join(run, 'latest')}`,
  );
}

/** Moves the checkpoints after `iteration` out of the way, and keeps them. Those that were pruned have no damage. */
export function setAsideAfter(run: string, iteration: number, warn: (message: string) => void): void {
  const later = runIterations(run).filter((each) => each > iteration);
  const places = later
    .map((each) => join(run, String(each)))
    .map((folder) => setAside(folder, isResumable(folder) ? 'damaged' : 'superseded'));
  if (places.length === 0) return;
  const where = iteration === 0 ? 'its beginning' : `iteration ${iteration}`;
  warn(
    `the run goes back from iteration ${later.at(-1)} to ${where}, and keeps the later ones as ${places.join(', ')}`,
  );
}

/** Something of the user's may have the name that an iteration is about to take. */
export function makeWayFor(run: string, iteration: number, warn: (message: string) => void): void {
  const folder = join(run, String(iteration));
  if (existsSync(folder))
    warn(`${folder} was not this run's iteration ${iteration}; it is now ${setAside(folder, 'copy')}`);
}

interface Retention {
  readonly keepResumable: number;
  readonly keepWeights: number;
}

/** The rows whose checkpoints are still there. */
export function keptRows<Row extends Pick<Metrics, 'iteration'>>(run: string, history: readonly Row[]): Row[] {
  const kept = new Set(numbersIn(run));
  return history.filter(({ iteration }) => kept.has(iteration));
}

export function prune(
  run: string,
  { keepResumable, keepWeights }: Retention,
  history: readonly Metrics[],
  isGoing: boolean,
): void {
  // A resume may go back to any resumable checkpoint, so what was the best then stays too.
  const bests = history.slice(-keepResumable).map((row) => row.best_iteration);
  // If the run decays, `best` will fall back to the checkpoint with the fewest mistakes.
  const earlier = isGoing ? keptRows(run, history.slice(0, 1 - keepResumable)) : [];
  if (earlier.length > 0) bests.push(fewestMistakes(earlier).iteration);
  const faults: string[] = [];
  for (const iteration of numbersIn(run).filter((each) => each <= history.length - keepResumable)) {
    const folder = join(run, String(iteration));
    const goesWhole = keepWeights > 0 && history.length - iteration >= keepWeights && !bests.includes(iteration);
    try {
      if (!(goesWhole || isResumable(folder)) || !isIterationOf(run, iteration)) continue;
      if (goesWhole) rmSync(folder, { recursive: true });
      else for (const name of [...RESUME_FILES, GATE_FILE]) rmSync(join(folder, name), { force: true });
    } catch (error) {
      faults.push(`${folder}: ${reasonOf(error)}`);
    }
  }
  if (faults.length > 0) throw new Error(`cannot prune ${faults[0]}`);
}
