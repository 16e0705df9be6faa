// The config and the network of one run. Each key takes the first of: a flag, the user's own files, the value that the
// run has stored, a shipped config, the shape of the model that it starts from, and its method's default.

import { basename, dirname, join } from 'node:path';
import { InputError, quote, unlessRefused } from '../base/errors.ts';
import { isFreeOnResume, learningDifferences } from '../config/differences.ts';
import { isConfig, methodDefaults, readConfig, type WrittenConfig } from '../config/files.ts';
import { KEY_PATHS, type Setting, settingsIn } from '../config/keys.ts';
import { resolveConfig, valuesOf } from '../config/load.ts';
import { type Config, type ConfigInput, namesFile } from '../config/schema.ts';
import { type StoredRun, storedConfig } from '../config/stored.ts';
import type { ConfiguredNetwork } from '../config/unused-keys.ts';
import { definitionOf } from '../model/network.ts';
import { isModulePath, OWN_TYPE, storedType } from '../model/networks/own.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { readManifest, runIterations } from '../store/checkpoint-files.ts';
import { type Keepable, type Provenance, provenanceOf, readDescription } from '../store/run-log.ts';
import { findLogs, locateRun, parseRunName, readNamed } from '../store/run-names.ts';
import { latestModel, type RunFolders, runFolders } from './run.ts';
import { startingModel, startingPath } from './start.ts';

export interface RunChoice {
  /** By default the config's. Without a config, the run of this name resumes with the one that it has stored. */
  readonly name?: string;
  /** The folder that gets checkpoints/NAME and logs/NAME; by default the current one. */
  readonly out?: string;
  /** A run, a checkpoint, an export or `shipped`, whose weights a new run starts from. */
  readonly from?: string;
  /** What else it takes from that checkpoint. */
  readonly keep?: readonly Keepable[];
}

export interface ResolvedRun extends ConfiguredNetwork {
  /** The first weights of a module's network, if the module was run. */
  readonly weights?: Float32Array;
  /** Says where a resumed run keeps other values than a new one would get. */
  readonly warning?: string;
}

export interface RunPlan extends ResolvedRun {
  readonly folders: RunFolders;
}

const MOST_KEYS_NAMED = 3;

function newestProvenance({ checkpoints }: RunFolders): Provenance | undefined {
  for (const iteration of runIterations(checkpoints).reverse()) {
    const provenance = provenanceOf(checkpoints, iteration);
    if (provenance) return provenance;
  }
  return undefined;
}

/** A setting for every key. One that is newer than the run has the schema's default, which is how the run behaved. */
function settingsOfRun(run: StoredRun, folder: string): Setting[] {
  const origin = join(findLogs(folder) ?? folder, 'run.json');
  return settingsIn(valuesOf(settingsIn(storedConfig(run), () => origin, folder)), () => origin);
}

/** What a run with a checkpoint has stored. A run without one has nothing to lose, and starts afresh. */
export function storedSettings(folders: RunFolders): Setting[] {
  const saved = newestProvenance(folders);
  if (!saved) return [];
  // The log has the stopping point of the last start, even if that reached no checkpoint.
  const logged = unlessRefused(() => readDescription(folders.logs));
  return logged
    ? settingsOfRun({ ...saved, config: logged.config }, folders.logs)
    : settingsOfRun(saved, folders.checkpoints);
}

/** The config of the checkpoint that a run starts from, if it is one. Its model, not its config, gives the network. */
function parentSettings(asked: Config): Setting[] {
  const name = namesFile('from', asked.from) ? parseRunName(startingPath(asked), 'best') : undefined;
  const read = (folder: string): [Provenance, string] => [readManifest<Provenance>(folder).details, dirname(folder)];
  const parent = name && unlessRefused(() => readNamed(name, read, () => {}));
  return parent ? settingsOfRun(...parent).filter(({ path }) => !['from', 'keep', 'network.type'].includes(path)) : [];
}

/** A run may have come from anyone, so a program or a module that only it names is never run. */
export function runsCode({ path, value }: Setting): boolean {
  return path === 'arena.baseline'
    ? /^\s*cmd\s*:/i.test(String(value))
    : path === 'network.type' && isModulePath(value);
}

export function untrustedError(runFile: string, what: string): InputError {
  return new InputError(`the stored config runs ${what}. If you trust it, give ${runFile} as the config`);
}

/** The keys under `network` that a starting model settles. */
function shapeOf(parent: NetworkSettings | undefined): Setting[] {
  const shape = settingsIn({ network: parent?.layers ? { type: OWN_TYPE } : parent }, () => '--from');
  return shape.filter(({ path }) => KEY_PATHS.includes(path));
}

/** A module is run here, since only its outputs tell which method's defaults apply. */
async function resolveNetwork(
  asked: readonly Setting[],
  own: readonly Setting[],
  folders: RunFolders,
): Promise<ResolvedRun> {
  const start = valuesOf(asked);
  const parent = start.from === '' || newestProvenance(folders) ? undefined : startingModel(start).info.network;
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
    ? await (await import('./own/network.ts')).buildOwnNetwork(named, seed, earlier, parent && start.from)
    : undefined;
  const network = built?.network ?? earlier;
  if (network) return { ...built, network, config: resolveConfig(settings, definitionOf(network).method) };
  if (isModulePath(named.type)) throw untrustedError(join(folders.logs, 'run.json'), `the module ${named.type}`);
  throw new InputError(
    `network.type "${OWN_TYPE}" stands for the layers of a --from model, and there is none; give a module, such as ./my-network.js`,
  );
}

/** `stored` is empty for a new run. */
export async function resolveRun(
  { shipped, own }: WrittenConfig,
  stored: readonly Setting[],
  folders: RunFolders,
): Promise<ResolvedRun> {
  const resolved = await resolveNetwork([...shipped, ...stored, ...own], own, folders);
  const { config, network } = resolved;
  const ifNew = valuesOf([...methodDefaults(definitionOf(network).method), ...shipped, ...own]);
  const kept = learningDifferences(config, ifNew)
    .filter(({ path }) => stored.length > 0 && (config.from === '' || !path.startsWith('network.')))
    .map(({ path, was }) => `${path}=${was}`);
  if (kept.length === 0) return resolved;
  const more = kept.length > MOST_KEYS_NAMED ? ` and ${kept.length - MOST_KEYS_NAMED} more` : '';
  const named = kept.slice(0, MOST_KEYS_NAMED).join(', ') + more;
  return { ...resolved, warning: `the run keeps its stored ${named}, unlike a new run of this config` };
}

/** Settles what a run will train. It writes nothing. */
export async function planRun(
  source: string | ConfigInput | undefined,
  flags: readonly Setting[],
  { name, out = '.', from, keep }: RunChoice,
): Promise<RunPlan> {
  // A run's name or folder, in the place of a config, stands for its --name and --out.
  const logs = typeof source === 'string' && name === undefined && !isConfig(source) && findLogs(source, out);
  if (logs && basename(dirname(logs)) === 'logs')
    return planRun(undefined, flags, { name: basename(logs), out: dirname(dirname(logs)), from, keep });

  const start = settingsIn(
    { from: namesFile('from', from) ? (locateRun(String(from), '.', out) ?? from) : from, keep },
    ([key]) => `--${key}`,
  );
  const written = readConfig(source ?? 'default', [...flags, ...start]);
  const folders = runFolders(out, name ?? written.name);
  let stored = storedSettings(folders);
  // A name alone also goes on with a run that was stopped before its first checkpoint.
  const isNameAlone =
    source === undefined && name !== undefined && written.own.every(({ path }) => isFreeOnResume(path));
  const begun = isNameAlone && stored.length === 0 && unlessRefused(() => readDescription(folders.logs));
  if (begun) stored = settingsOfRun(begun, folders.logs);
  const inherited = source === undefined && stored.length === 0 ? parentSettings(valuesOf(written.own)) : [];
  const shipped = inherited.length > 0 ? inherited : written.shipped;

  const baseline = [...shipped, ...stored, ...written.own].findLast(({ path }) => path === 'arena.baseline');
  if (baseline && runsCode(baseline) && [...inherited, ...stored].includes(baseline))
    throw untrustedError(baseline.origin, `a program, ${quote(String(baseline.value))}`);
  const { warning, ...resolved } = await resolveRun({ ...written, shipped }, stored, folders);
  const asksForStored = source === undefined && (name !== undefined || resolved.config.from !== '');
  return { ...resolved, folders, warning: asksForStored ? undefined : warning };
}
