// A run on disk: its two folders, whether it may be resumed, and the committing of an iteration.

import { existsSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { InputError, messageOf, quote } from '../base/errors.ts';
import { learningDifferences } from '../config/differences.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { ATTRIBUTES } from '../env/rules.ts';
import { isModulePath } from '../model/networks/own.ts';
import { readText, reasonOf, setAside, writeAtomically } from '../node/files.ts';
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
import {
  type ArenaSettings,
  arenaSettingsOf,
  type Metrics,
  provenanceOf,
  type RunStart,
  writeRunLog,
} from '../store/run-log.ts';
import { startRows } from '../store/start-rows.ts';
import { retireEvents, writeEvents } from '../store/tensorboard.ts';
import { conditionAt } from './schedule.ts';
import { keptParts, placeOfStart, type StartChoice, startDifferences } from './start.ts';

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

/** The config with another path for its network's module, if it has one. */
export function withModule<T extends object>(config: T, move: (module: string) => string): T {
  const { network } = config as Partial<Config>;
  return isModulePath(network?.type) ? { ...config, network: { ...network, type: move(network.type) } } : config;
}

function requireSameLearning(folder: string, saved: Checkpoint, config: Config, choice: StartChoice): void {
  // A resume need not repeat them.
  const repeated = { from: choice.from ?? saved.from, keep: choice.keep ?? saved.start?.kept };
  const differences = [...learningDifferences(saved.config, config), ...startDifferences(saved, repeated, config)].map(
    ({ path, was, now }) => `  ${path}: was ${was}, is now ${now}`,
  );
  if (differences.length === 0) return;
  throw new InputError(
    [
      `cannot resume ${folder} with other learning settings:`,
      ...differences,
      'Give --name alone to resume it as it was, or use another --name; --from keeps the weights.',
    ].join('\n'),
  );
}

/** A row of a checkpoint's history. Release 0.1.0 stored no yardstick, though each checkpoint has its config. */
type StoredRow = Metrics & { readonly yardstick?: ArenaSettings };

export class Run {
  history: readonly Metrics[] = [];
  start: RunStart | undefined;
  /** By iteration. */
  readonly #arenaSettings: Record<number, ArenaSettings> = {};

  private constructor(
    readonly folders: RunFolders,
    readonly config: Config,
    private readonly method: string,
    private readonly from: string | undefined,
    private readonly warn: (message: string) => void,
    readonly close: () => void,
  ) {}

  /** Locks the run, and gives the checkpoint to go on from, if there is one. */
  static async open(
    folders: RunFolders,
    { config, method }: Pick<LoadedConfig, 'config' | 'method'>,
    choice: StartChoice,
    warn: (message: string) => void,
  ): Promise<{ run: Run; saved?: Checkpoint }> {
    for (const folder of [folders.checkpoints, folders.logs]) {
      try {
        mkdirSync(folder, { recursive: true });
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
      const from = choice.from === undefined ? undefined : placeOfStart(choice.from);
      const saved = newestCheckpoint(folders.checkpoints, warn);
      if (saved) requireSameLearning(folders.checkpoints, saved, config, choice);
      const run = new Run(folders, config, method.name, saved ? saved.from : from, warn, unlock);
      if (saved) run.#restore(saved);
      setAsideAfter(folders.checkpoints, run.history.length, warn);
      if (!saved) run.#keepOrphanedLog();
      run.start = saved ? saved.start : { kept: keptParts(choice) };
      run.#writeLogs();
      // This keeps other commands from the report. Training can do without it.
      report = await OutputFile.claim(join(folders.logs, 'report.html')).catch(() => undefined);
      return { run, saved };
    } catch (error) {
      unlock();
      throw error;
    }
  }

  get finished(): boolean {
    const { iterations, minutes } = this.config;
    return this.history.length >= iterations || (minutes > 0 && (this.history.at(-1)?.seconds ?? 0) >= 60 * minutes);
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
      this.#sideMatter(() =>
        writeAtomically(join(this.folders.logs, 'games', `${iteration}.txt`), `${records.join('\n')}\n`),
      );
  }

  commit(metrics: Metrics, state: Pick<Checkpoint, 'model' | 'optimizer' | 'replay'>): void {
    const { config, from, start, folders } = this;
    this.history = [...this.history, metrics];
    this.#arenaSettings[metrics.iteration] = arenaSettingsOf(config);
    const history = this.history.map((row): StoredRow => ({ ...row, yardstick: this.#arenaSettings[row.iteration] }));
    makeWayFor(folders.checkpoints, metrics.iteration, this.warn);
    saveCheckpoint(folders.checkpoints, { ...state, config, from, start, history });
    this.#writeLogs();
    this.#sideMatter(() => prune(folders.checkpoints, config.checkpoints, this.history));
  }

  #restore(saved: Checkpoint): void {
    this.history = saved.history.map(({ yardstick, ...row }: StoredRow) => {
      this.#arenaSettings[row.iteration] =
        yardstick ?? arenaSettingsOf((provenanceOf(this.folders.checkpoints, row.iteration) ?? saved).config);
      return row;
    });
  }

  // The log is written whole from the checkpoint's history, so no kill can cut or double a row.
  #writeLogs(): void {
    const { folders, from = null, start, history: rows } = this;
    // As in any config file, so that run.json still finds it once the project has moved.
    const config = withModule(this.config, (module) => relative(folders.logs, module));
    const description = { name: folders.name, packageVersion: VERSION, from, start, method: this.method, config };
    this.#sideMatter(() => writeRunLog(folders.logs, { ...description, rows, arenaSettings: this.#arenaSettings }));
    this.#sideMatter(() => writeEvents(folders.logs, [...startRows(start), ...rows]));
  }

  /** Training needs neither logs nor pruning, and on Windows any program that has a file open can hinder both. */
  #sideMatter(work: () => void): void {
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
    this.#sideMatter(() => retireEvents(aside, logs));
    this.warn(`${logs} had a log but no checkpoint to resume; it is now ${aside}`);
  }
}
