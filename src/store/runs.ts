// Finds the runs in a folder, and sums each up.

import { existsSync, lstatSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError, unlessRefused } from '../base/errors.ts';
import { storedType } from '../model/networks/own.ts';
import { newestCheckpoint } from './checkpoint.ts';
import { MANIFEST, namesIn, runIterations } from './checkpoint-files.ts';
import { matchOfBest } from './closing-match.ts';
import { percentMistakes } from './mistakes.ts';
import { type ArenaSettings, arenaSettingsOf, counterpart, type RunLog, readRunLog } from './run-log.ts';
import { findLogs, findRun } from './run-names.ts';

/** The figures are those of the best checkpoint, and `null` before the first. */
export interface RunSummary {
  readonly name: string;
  readonly network: string;
  readonly rules: string;
  readonly iterations: number;
  readonly seconds: number;
  /** Percent, of `net:0` on the validation suite. */
  readonly mistakes: number | null;
  readonly arena: number | null;
  /** The size of its checkpoints and its logs. */
  readonly bytes: number;
  /** When it last finished an iteration, or else began. */
  readonly updated: string;
  /** What the two figures were measured with, and the interval of the score. */
  readonly measure: { readonly settings: ArenaSettings; readonly interval: readonly [number, number] };
}

/** A run may have lost either folder. */
export interface RunPlaces {
  readonly logs?: string;
  readonly checkpoints?: string;
}

function placesOf(path: string): RunPlaces[] {
  const logs = findLogs(path);
  const checkpoints = findRun(path) ?? (logs && counterpart(logs, 'logs', 'checkpoints'));
  return logs || checkpoints ? [{ logs, checkpoints }] : [];
}

/** The runs of a project, a sweep, or a `logs` or `checkpoints` folder; or the one run that `text` names. */
export function runsIn(text: string): RunPlaces[] {
  const itself = placesOf(text);
  if (itself.length > 0 && !existsSync(join(text, 'logs'))) return itself;
  const folders = ['logs', 'checkpoints'].map((kind) => join(text, kind)).filter(existsSync);
  const runs = (folders.length > 0 ? folders : [text]).flatMap((folder) =>
    namesIn(folder).flatMap((name) => placesOf(join(folder, name))),
  );
  return [...new Map(runs.map((run) => [resolve(run.logs ?? run.checkpoints ?? ''), run])).values()];
}

/** A run that is still going may prune a file meanwhile. */
function bytesIn(path: string): number {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found?.size ?? 0;
  return namesIn(path).reduce((bytes, name) => bytes + bytesIn(join(path, name)), 0);
}

function readHistory({ logs, checkpoints }: RunPlaces): { config: object } & Pick<RunLog, 'rows' | 'arenaSettings'> {
  const log = logs && unlessRefused(() => readRunLog(logs));
  if (log) return log;
  const saved = checkpoints && newestCheckpoint(checkpoints, () => {});
  if (saved) return { config: saved.config, rows: saved.history, arenaSettings: {} };
  throw new InputError(`${logs ?? checkpoints} has neither a log nor a checkpoint that can be read`);
}

export function summaryOf(run: RunPlaces): RunSummary {
  const { config, rows, arenaSettings } = readHistory(run);
  const { network, rules } = config as { network?: { type?: string }; rules?: string };
  const last = rows.at(-1);
  const best = rows.find(({ iteration }) => iteration === last?.best_iteration) ?? last;
  const mistakes = percentMistakes(best ?? {});
  const match = run.logs ? unlessRefused(() => matchOfBest(`${run.logs}`, rows)) : undefined;
  const settings = arenaSettings[best?.iteration ?? 0] ?? arenaSettingsOf(config);
  const folders = [run.logs ?? [], run.checkpoints ?? []].flat();
  const newest = run.checkpoints && runIterations(run.checkpoints).at(-1);
  return {
    name: basename(resolve(folders[0])),
    network: storedType(String(network?.type)),
    rules: String(rules),
    iterations: last?.iteration ?? 0,
    seconds: last?.seconds ?? 0,
    mistakes: Number.isNaN(mistakes) ? null : Number(mistakes.toFixed(4)),
    arena: match?.score ?? best?.arena_score ?? null,
    bytes: folders.reduce((bytes, folder) => bytes + bytesIn(folder), 0),
    updated: statSync(newest ? join(`${run.checkpoints}`, `${newest}`, MANIFEST) : folders[0]).mtime.toISOString(),
    measure: match
      ? {
          settings: { ...settings, baseline: match.baseline, simulations: String(match.simulations) },
          interval: [match.score - match.margin, match.score + match.margin],
        }
      : { settings, interval: [best?.arena_low ?? 0, best?.arena_high ?? 1] },
  };
}
