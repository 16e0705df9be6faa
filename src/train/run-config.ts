// The config of one run, which depends on what the run already holds and on the model that it starts from.

import { join, resolve } from 'node:path';
import { InputError, quote } from '../base/errors.ts';
import { isFreeOnResume } from '../config/differences.ts';
import type { LoadedConfig } from '../config/load.ts';
import { loadConfig, type Override } from '../config/load.ts';
import type { Config, ConfigInput } from '../config/schema.ts';
import type { Rules } from '../env/rules.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { runIterations } from '../store/checkpoint-files.ts';
import { loadModel } from '../store/models.ts';
import { type Provenance, provenanceOf, readDescription } from '../store/run-log.ts';
import { type RunFolders, runFolders, withModule } from './run.ts';
import { type StartChoice, startingModel } from './start.ts';

export interface RunChoice extends StartChoice {
  /** By default the config's. Without a config, the run of this name resumes with the one that it has stored. */
  readonly name?: string;
  /** The folder that gets checkpoints/NAME and logs/NAME; by default the current one. */
  readonly out?: string;
}

export interface RunConfig extends StartChoice, Omit<LoadedConfig, 'name'> {
  readonly folders: RunFolders;
  /** Its `network.type` comes from the run and not from the user, so a module that it names is not run. */
  readonly hasStoredNetwork?: boolean;
}

/** `undefined` for what cannot be read; the run says why when it tries again. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function newestProvenance({ checkpoints }: RunFolders): Provenance | undefined {
  for (const iteration of runIterations(checkpoints).reverse()) {
    const provenance = provenanceOf(checkpoints, iteration);
    if (provenance) return provenance;
  }
  return undefined;
}

export function trainedNetwork({ checkpoints }: RunFolders): NetworkSettings | undefined {
  return attempt(() => loadModel(join(checkpoints, 'latest'), () => {}).info.network);
}

/** A run may have come from anyone, so nothing that it names is run unasked. */
function requireNoProgram({ logs }: RunFolders, config: Config, overrides: readonly Override[]): void {
  const { baseline } = config.arena;
  if (!/^\s*cmd\s*:/i.test(baseline) || overrides.some(({ path }) => path === 'arena.baseline')) return;
  throw new InputError(
    `the stored config runs a program, ${quote(baseline)}. If you trust it, give ${join(logs, 'run.json')} as the config`,
  );
}

function storedConfig(folders: RunFolders, overrides: readonly Override[], choice: StartChoice): RunConfig | undefined {
  const saved = newestProvenance(folders);
  // Before its first checkpoint a run has nothing to lose, and other settings start it afresh.
  if (!saved && (choice.from !== undefined || !overrides.every(({ path }) => isFreeOnResume(path)))) return undefined;
  // The log has the stopping point of the last start, even if that reached no checkpoint.
  const stored = attempt(() => readDescription(folders.logs)) ?? saved;
  if (!stored) return undefined;
  const { config, method, forMethod } = loadConfig(
    withModule(stored.config, (module) => resolve(folders.logs, module)),
    overrides,
  );
  requireNoProgram(folders, config, overrides);
  const { from, keep } = saved ? choice : { from: stored.from ?? undefined, keep: stored.start?.kept };
  return {
    folders,
    config,
    method,
    forMethod,
    from,
    keep,
    hasStoredNetwork: overrides.every(({ path }) => path !== 'network.type'),
  };
}

export function loadRunConfig(
  source: string | ConfigInput | undefined,
  overrides: readonly Override[],
  choice: RunChoice,
): RunConfig {
  const { name, out = '.', from, keep } = choice;
  const stored = source === undefined && name !== undefined && storedConfig(runFolders(out, name), overrides, choice);
  if (stored) return stored;
  const foldersFor = (configName: string): RunFolders => runFolders(out, name ?? configName);
  function startingNetwork(configName: string, rules: Rules): NetworkSettings | undefined {
    const folders = foldersFor(configName);
    if (newestProvenance(folders)?.from !== undefined) return trainedNetwork(folders);
    return from === undefined ? undefined : attempt(() => startingModel(from, rules, () => {}).info.network);
  }
  const earlierNetwork = (configName: string): unknown => trainedNetwork(foldersFor(configName))?.type;
  const loaded = loadConfig(source ?? 'default', overrides, earlierNetwork, startingNetwork);
  return { ...loaded, folders: foldersFor(loaded.name), from, keep };
}
