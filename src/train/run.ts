// A run on disk: its two folders, whether it may be resumed, and the committing of an iteration.

import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, messageOf, quote, unlessRefused } from '../base/errors.ts';
import { learningDifferences } from '../config/differences.ts';
import type { Config } from '../config/schema.ts';
import { portableConfig, storedStart } from '../config/stored.ts';
import { ATTRIBUTES } from '../env/rules.ts';
import type { Model } from '../model/model.ts';
import { makeFolder, readText, reasonOf, setAside, writeAtomically } from '../node/files.ts';
import { lockFolder } from '../node/lock.ts';
import { OutputFile } from '../node/output-file.ts';
import { VERSION } from '../node/package.ts';
import {
  type Checkpoint,
  makeWayFor,
  newestCheckpoint,
  prune,
  saveCheckpoint,
  setAsideAfter,
} from '../store/checkpoint.ts';
import { runIterations } from '../store/checkpoint-files.ts';
import { loadModel } from '../store/models.ts';
import {
  type ArenaSettings,
  arenaSettingsOf,
  type Metrics,
  type Provenance,
  provenanceOf,
  type RunStart,
  writeRunLog,
} from '../store/run-log.ts';
import { startRows } from '../store/start-rows.ts';
import { retireEvents, writeEvents } from '../store/tensorboard.ts';
import { conditionAt } from './schedule.ts';
import { startDifferences } from './start.ts';
import type { JudgedRow } from './trend.ts';

const MAX_NAME_BYTES = 200;

export interface RunFolders {
  readonly name: string;
  readonly checkpoints: string;
  readonly logs: string;
}

export function runFolders(out: string, name: string): RunFolders {
  if (/^\.*$|[/\\\p{Cc}]/u.test(name.trim()) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw new InputError(`the run name ${quote(name)} must be a plain folder name of at most ${MAX_NAME_BYTES} bytes`);
  }
  if (name.toLowerCase() === 'shipped')
    throw new InputError('the name "shipped" is kept for the models that come with the package');
  return { name, checkpoints: join(out, 'checkpoints', name), logs: join(out, 'logs', name) };
}

/** The newest model of a run that is still there and intact. */
export function latestModel({ checkpoints }: RunFolders): Model | undefined {
  return unlessRefused(() => loadModel(join(checkpoints, 'latest'), () => {}));
}

/** The checkpoint that a run goes on from, if it has one. A change of its learning settings is refused. */
export function savedCheckpoint(
  { checkpoints: folder }: RunFolders,
  config: Config,
  warn: (message: string) => void,
): Checkpoint | undefined {
  const saved = newestCheckpoint(folder, warn);
  if (!saved) return undefined;
  const differences = [...learningDifferences(saved.config, config), ...startDifferences(saved, folder, config)].map(
    ({ path, was, now }) => `  ${path}: was ${was}, is now ${now}`,
  );
  if (differences.length === 0) return saved;
  throw new InputError(
    [
      `cannot resume ${folder} with other learning settings:`,
      ...differences,
      'Give --name alone to resume it as it was, or use another --name; --from keeps the weights.',
    ].join('\n'),
  );
}

/** Refuses a run whose checkpoints could not be saved, as on a read-only disk. It makes no folder. */
export function requireWritable({ checkpoints, logs }: RunFolders): void {
  for (const folder of existsSync(logs) ? [checkpoints] : [checkpoints, logs]) {
    let nearest = folder;
    while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
    try {
      if (!statSync(nearest).isDirectory()) throw new Error('a file is in the way');
      accessSync(nearest, constants.W_OK);
    } catch (error) {
      throw new InputError(
        `cannot ${nearest === folder ? 'write to' : 'make'} the folder ${folder}: ${reasonOf(error)}`,
      );
    }
  }
}

/** A row of a checkpoint's history. Its arena settings are stored as `yardstick`, which release 0.1.0 left out. */
type StoredRow = Metrics & JudgedRow & { readonly yardstick?: ArenaSettings };

export class Run {
  history: readonly Metrics[] = [];
  start: RunStart | undefined;
  /** By iteration. */
  readonly #arenaSettings: Record<number, ArenaSettings> = {};
  readonly #wrong: Record<number, string | undefined> = {};

  private constructor(
    readonly folders: RunFolders,
    readonly config: Config,
    private readonly method: string,
    /** As the run's first start gave it, which a resume may spell in another way. */
    private readonly from: string,
    private readonly warn: (message: string) => void,
    readonly close: () => void,
  ) {}

  /** Locks the run. It goes on from `saved`, or else begins, perhaps from a model. */
  static async open(
    folders: RunFolders,
    config: Config,
    method: string,
    saved: Checkpoint | undefined,
    begun: RunStart | undefined,
    warn: (message: string) => void,
  ): Promise<Run> {
    for (const folder of [folders.checkpoints, folders.logs]) {
      try {
        makeFolder(folder);
      } catch (error) {
        throw new InputError(`cannot make the folder ${folder}: ${reasonOf(error)}`);
      }
    }
    const unlockFolder = await lockFolder(folders.checkpoints);
    let report: OutputFile | undefined;
    const unlock = (): void => {
      unlockFolder();
      report?.release();
    };
    try {
      const done = saved?.history.length ?? 0;
      // `saved` was read before the lock was taken.
      const hasLater = (runIterations(folders.checkpoints).at(-1) ?? 0) > done;
      if (hasLater && (newestCheckpoint(folders.checkpoints, () => {})?.history.length ?? 0) > done)
        throw new InputError(`another trainer has just written to ${folders.checkpoints}; start again`);
      const from = saved ? storedStart(saved, folders.checkpoints) : config.from;
      const run = new Run(folders, config, method, from, warn, unlock);
      if (saved) run.#restore(saved);
      setAsideAfter(folders.checkpoints, run.history.length, warn);
      if (!saved) run.#keepOrphanedLog();
      run.start = saved ? saved.start : (begun ?? { kept: [] });
      run.#writeLogs();
      // A finished run commits nothing more, but its retention may have been lowered.
      run.#prune();
      // This keeps other commands from the report. Training can do without it.
      report = await OutputFile.claim(join(folders.logs, 'report.html')).catch(() => undefined);
      return run;
    } catch (error) {
      unlock();
      throw error;
    }
  }

  /** The history, with the positions that each iteration got wrong. */
  get judged(): (Metrics & JudgedRow)[] {
    return this.history.map((row) => ({ ...row, wrong: this.#wrong[row.iteration] }));
  }

  get finished(): boolean {
    return this.endsWith(this.history.at(-1));
  }

  /** Whether the run is over once it has this row. */
  endsWith({ iteration, seconds }: Pick<Metrics, 'iteration' | 'seconds'> = { iteration: 0, seconds: 0 }): boolean {
    const { iterations, minutes } = this.config;
    return iteration >= iterations || (minutes > 0 && seconds >= 60 * minutes);
  }

  recordStart(start: RunStart): void {
    this.start = { ...this.start, ...start };
    this.#writeLogs();
  }

  /** A file for each iteration, so one that is played again after a kill doubles no game. */
  saveRecords(iteration: number, records: readonly string[]): void {
    if (records.length === 0) return;
    if (conditionAt(this.config, iteration).attributes < ATTRIBUTES.length) {
      this.warn(`the games of iteration ${iteration} are not saved: a record cannot hold a curriculum's simpler rules`);
    } else
      this.#warnOnFailure(() =>
        writeAtomically(join(this.folders.logs, 'games', `${iteration}.txt`), `${records.join('\n')}\n`),
      );
  }

  commit(
    metrics: Metrics,
    wrong: string,
    state: Pick<Checkpoint, 'model' | 'optimizer' | 'replay' | 'promoted'>,
  ): void {
    const { config, folders } = this;
    this.history = [...this.history, metrics];
    this.#arenaSettings[metrics.iteration] = arenaSettingsOf(config);
    this.#wrong[metrics.iteration] = wrong;
    const history = this.judged.map((row): StoredRow => ({ ...row, yardstick: this.#arenaSettings[row.iteration] }));
    makeWayFor(folders.checkpoints, metrics.iteration, this.warn);
    saveCheckpoint(folders.checkpoints, { ...state, ...this.#provenance(folders.checkpoints), history });
    this.#writeLogs();
    this.#prune();
  }

  #prune(): void {
    this.#warnOnFailure(() => prune(this.folders.checkpoints, this.config.checkpoints, this.history, !this.finished));
  }

  /** How the run was made, for a file whose paths start at `folder`. */
  #provenance(folder: string): Provenance & { readonly config: Config } {
    const config = portableConfig({ ...this.config, from: this.from }, folder);
    return { config, from: config.from || undefined, start: this.start };
  }

  #restore(saved: Checkpoint): void {
    this.history = saved.history.map(({ yardstick, wrong, ...row }: StoredRow) => {
      this.#wrong[row.iteration] = wrong;
      // Earlier releases stored fewer of these settings, and the iteration's own checkpoint knows the others.
      const older = !yardstick?.policyPositions && provenanceOf(this.folders.checkpoints, row.iteration);
      this.#arenaSettings[row.iteration] = { ...arenaSettingsOf((older || saved).config), ...yardstick };
      return row;
    });
  }

  // The log is written whole from the checkpoint's history, so no kill can cut or double a row.
  #writeLogs(): void {
    const { folders, start, history: rows } = this;
    const { config, from = null } = this.#provenance(folders.logs);
    const description = { name: folders.name, packageVersion: VERSION, from, start, method: this.method, config };
    this.#warnOnFailure(() => writeRunLog(folders.logs, { ...description, rows, arenaSettings: this.#arenaSettings }));
    this.#warnOnFailure(() => writeEvents(folders.logs, [...startRows(start), ...rows]));
  }

  /** Training needs neither logs nor pruning, and on Windows any program that has a file open can hinder both. */
  #warnOnFailure(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.warn(`${messageOf(error)}; training goes on`);
    }
  }

  #keepOrphanedLog(): void {
    const { logs } = this.folders;
    const metrics = join(logs, 'metrics.csv');
    // A run that was stopped in its first iteration leaves a header and nothing to keep.
    if (!existsSync(metrics) || !readText(metrics).trim().includes('\n')) return;
    const aside = setAside(logs, 'old');
    this.#warnOnFailure(() => retireEvents(aside, logs));
    this.warn(`${logs} had a log but no checkpoint to resume; it is now ${aside}`);
  }
}
