// The config and the network of one run. Each key takes the first of: a flag, the user's own files, the value that the
// run has stored, a shipped config, the shape of the model that it starts from, and its method's default.

import { join } from 'node:path';
import { InputError, quote, unlessRefused } from '../base/errors.ts';
import { isFreeOnResume } from '../config/differences.ts';
import { readConfig, type WrittenConfig } from '../config/files.ts';
import { KEY_PATHS, type Setting, settingsIn } from '../config/keys.ts';
import { resolveConfig, valuesOf } from '../config/load.ts';
import type { ConfigInput } from '../config/schema.ts';
import type { ConfiguredNetwork } from '../config/unused-keys.ts';
import { definitionOf } from '../model/network.ts';
import { isModulePath, OWN_TYPE, storedType } from '../model/networks/own.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { runIterations } from '../store/checkpoint-files.ts';
import { type Provenance, provenanceOf, readDescription } from '../store/run-log.ts';
import { latestModel, type RunFolders, runFolders } from './run.ts';
import { type StartChoice, startingModel } from './start.ts';

export interface RunChoice extends StartChoice {
  /** By default the config's. Without a config, the run of this name resumes with the one that it has stored. */
  readonly name?: string;
  /** The folder that gets checkpoints/NAME and logs/NAME; by default the current one. */
  readonly out?: string;
}

export interface ResolvedRun extends ConfiguredNetwork {
  /** The first weights of a module's network, if the module was run. */
  readonly weights?: Float32Array;
}

export interface RunPlan extends ResolvedRun, StartChoice {
  readonly folders: RunFolders;
}

function newestProvenance({ checkpoints }: RunFolders): Provenance | undefined {
  for (const iteration of runIterations(checkpoints).reverse()) {
    const provenance = provenanceOf(checkpoints, iteration);
    if (provenance) return provenance;
  }
  return undefined;
}

/** A setting for every key. One that is newer than the run has the schema's default, which is how the run behaved. */
function settingsOfStored({ logs }: RunFolders, config: object): Setting[] {
  const placeOf = (): string => join(logs, 'run.json');
  return settingsIn(valuesOf(settingsIn(config, placeOf, logs)), placeOf);
}

/** What a run with a checkpoint has stored. A run without one has nothing to lose, and starts afresh. */
export function storedSettings(folders: RunFolders): Setting[] {
  const saved = newestProvenance(folders);
  // The log has the stopping point of the last start, even if that reached no checkpoint.
  return saved ? settingsOfStored(folders, (unlessRefused(() => readDescription(folders.logs)) ?? saved).config) : [];
}

/** A run may have come from anyone, so a program or a module that only it names is never run. */
export function runsCode({ path, value }: Setting): boolean {
  return path === 'arena.baseline'
    ? /^\s*cmd\s*:/i.test(String(value))
    : path === 'network.type' && isModulePath(value);
}

export function untrustedError({ logs }: RunFolders, what: string): InputError {
  return new InputError(
    `the stored config runs ${what}. If you trust it, give ${join(logs, 'run.json')} as the config`,
  );
}

/** The keys under `network` that a starting model settles. */
function shapeOf(parent: NetworkSettings | undefined): Setting[] {
  const shape = settingsIn({ network: parent?.layers ? { type: OWN_TYPE } : parent }, () => '--from');
  return shape.filter(({ path }) => KEY_PATHS.includes(path));
}

/** A module is run here, since only its outputs tell which method's defaults apply. */
export async function resolveRun(
  { shipped, own }: WrittenConfig,
  stored: readonly Setting[],
  folders: RunFolders,
  from: string | undefined,
): Promise<ResolvedRun> {
  const asked = [...shipped, ...stored, ...own];
  const startsFromModel = from !== undefined && !newestProvenance(folders);
  const parent = startsFromModel ? startingModel(from, valuesOf(asked).rules, () => {}).info.network : undefined;
  const settings = [...shapeOf(parent), ...asked];
  const { seed, network: named } = valuesOf(settings);

  if (storedType(named.type) !== OWN_TYPE) {
    const config = resolveConfig(settings, definitionOf(named).method);
    const { params: _, ...network } = config.network;
    return { config, network };
  }
  const earlier = parent ?? latestModel(folders)?.info.network;
  const runsModule = isModulePath(named.type) && own.some(({ path }) => path === 'network.type');
  // TF.js is slow to load, and a plan needs it only for a module.
  const built = runsModule
    ? await (await import('./own/network.ts')).buildOwnNetwork(named, seed, earlier, parent && from)
    : undefined;
  const network = built?.network ?? earlier;
  if (network) return { ...built, network, config: resolveConfig(settings, definitionOf(network).method) };
  if (isModulePath(named.type)) throw untrustedError(folders, `the module ${named.type}`);
  throw new InputError(
    `network.type "${OWN_TYPE}" stands for the layers of a --from model, and there is none; give a module, such as ./my-network.js`,
  );
}

/** Settles what a run will train. It writes nothing. */
export async function planRun(
  source: string | ConfigInput | undefined,
  flags: readonly Setting[],
  choice: RunChoice,
): Promise<RunPlan> {
  const written = readConfig(source ?? 'default', flags);
  const folders = runFolders(choice.out ?? '.', choice.name ?? written.name);
  let [stored, { from, keep }] = [storedSettings(folders), choice];
  // A name alone also goes on with a run that was stopped before its first checkpoint.
  const isNameAlone =
    source === undefined && choice.name !== undefined && !from && flags.every(({ path }) => isFreeOnResume(path));
  const begun = isNameAlone && stored.length === 0 && unlessRefused(() => readDescription(folders.logs));
  if (begun) {
    [from, keep] = [begun.from ?? undefined, begun.start?.kept];
    stored = settingsOfStored(folders, begun.config);
  }
  const baseline = [...stored, ...written.own].findLast(({ path }) => path === 'arena.baseline');
  if (baseline && stored.includes(baseline) && runsCode(baseline))
    throw untrustedError(folders, `a program, ${quote(String(baseline.value))}`);
  return { ...(await resolveRun(written, stored, folders, from)), folders, from, keep };
}
