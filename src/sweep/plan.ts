// Expands a sweep file into its variants and their trials, with every config checked.
import { dirname } from 'node:path';
import { InputError, located, locatedAsync, quote } from '../base/errors.ts';
import { requireValid } from '../config/check.ts';
import { readNamedConfig, type WrittenConfig } from '../config/files.ts';
import { normalized, pathsIn, type Setting, settingsIn, stoppingPoint } from '../config/keys.ts';
import { type Config, valueAt } from '../config/schema.ts';
import { unusedKeys } from '../config/unused-keys.ts';
import { resolvePlayer } from '../eval/players/player-spec.ts';
import { searchNameOf } from '../methods/searches.ts';
import { definitionOf } from '../model/network.ts';
import { sha256 } from '../node/hash.ts';
import { demonstrationsOf } from '../train/demonstrations.ts';
import { runFolders } from '../train/run.ts';
import { type ResolvedRun, resolveRun, runsCode, storedSettings } from '../train/run-config.ts';
import { loadStart } from '../train/start.ts';
import { readSweepFile, type SweepFile } from './file.ts';
import { extremesOf, gridPoints, type Point, randomPoints, requireFewTrials } from './space.ts';

const MAX_RUN_STEM = 120;

export interface Variant extends ResolvedRun {
  readonly name: string;
}

/** One training run: a variant with one seed. */
export interface Trial {
  readonly variant: Variant;
  readonly run: string;
  readonly config: Config;
}

export interface Plan {
  readonly variants: readonly Variant[];
  /** Seed by seed, so that a sweep cut short still compares all variants, and a busy hour hits all alike. */
  readonly trials: readonly Trial[];
}

/** An entry under `variants`, before the grid and the random search multiply it. */
interface VariantEntry {
  readonly name?: string;
  readonly base: WrittenConfig;
  readonly set: readonly Setting[];
}

/** The config keys in the part of the file that is `at` these keys. */
function settingsAt(sweep: SweepFile, part: object | null | undefined, at: string[]): Setting[] {
  const settings = settingsIn(part ?? {}, (keys) => sweep.placeOf([...at, ...keys]), dirname(sweep.file));
  const seed = settings.find(({ path }) => path === 'seed');
  if (seed) throw new InputError(`${seed.origin}: a sweep takes its seeds from "seeds"`);
  return settings;
}

function readBase(sweep: SweepFile, base: string, at: string[]): WrittenConfig {
  return located(sweep.placeOf(at), () => readNamedConfig(base, dirname(sweep.file)));
}

/** A `from` comes with its own `keep`, so a variant that has one keeps only what it says itself. */
function startIn(sweep: SweepFile, part: { from?: unknown; keep?: unknown } | null, at: string[]): Setting[] {
  const { from, keep = from === undefined ? undefined : [] } = part ?? {};
  return settingsAt(sweep, { from, keep }, at);
}

function variantEntries(sweep: SweepFile): VariantEntry[] {
  const base = readBase(sweep, sweep.base ?? 'default', ['base']);
  const set = [
    ...settingsAt(sweep, stoppingPoint(sweep), []),
    ...startIn(sweep, sweep, []),
    ...settingsAt(sweep, sweep.set, ['set']),
  ];
  const named = Object.entries(sweep.variants ?? {}).map(([name, variant]) => {
    if (!/^[^\p{Cc}]+$/u.test(name)) throw new InputError(`${sweep.placeOf(['variants', name])}: name it in one line`);
    return {
      name,
      base: variant?.base === undefined ? base : readBase(sweep, variant.base, ['variants', name, 'base']),
      set: [
        ...set,
        ...startIn(sweep, variant, ['variants', name]),
        ...settingsAt(sweep, variant?.set, ['variants', name, 'set']),
      ],
    };
  });
  return named.length > 0 ? named : [{ base, set }];
}

function pointsOf(sweep: SweepFile): Point[] {
  const grid = settingsAt(sweep, sweep.grid, ['grid']);
  const random = settingsAt(sweep, sweep.random?.keys, ['random', 'keys']);
  const repeated = firstRepeat([...grid, ...random], ({ path }) => path);
  if (repeated) throw new InputError(`${repeated.origin}: ${quote(repeated.path)} is searched twice`);
  // A bad value is refused even if this seed happens not to draw it.
  requireValid(random.flatMap(extremesOf).map((setting) => normalized(setting, dirname(sweep.file))));
  const drawn = randomPoints(random, sweep.random?.count ?? 1, sweep.random?.seed ?? 0);
  const crossed = gridPoints(grid);
  requireFewTrials(sweep.file, crossed.length * drawn.length);
  return crossed.flatMap((point) => drawn.map((more) => [...point, ...more]));
}

function firstRepeat<T>(items: readonly T[], keyOf: (item: T) => unknown): T | undefined {
  const keys = items.map(keyOf);
  return items.find((_, index) => keys.indexOf(keys[index]) < index);
}

/** A module's params may be lists. */
export function formatValue(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

async function variantOf(
  file: string,
  entry: VariantEntry,
  point: Point,
  out: string,
  seeds: number[],
): Promise<Variant> {
  const { base, set } = entry;
  const parts = [entry.name ?? [], point.map(({ path, value }) => `${path}=${formatValue(value)}`)].flat();
  const name = parts.join(',') || base.name;
  const own = [...base.own, ...set, ...point.map((setting) => normalized(setting, dirname(file)))];
  // All seeds of a variant keep the settings that its first trained trial has stored, as a resumed run does.
  const runs = seeds.map((seed) => runFolders(out, runOf(name, seed)));
  const folders = runs.find((run) => storedSettings(run).length > 0) ?? runs[0];
  const stored = storedSettings(folders).filter((setting) => !runsCode(setting) && setting.path !== 'seed');
  try {
    return { ...(await resolveRun({ ...base, own }, stored, folders)), name };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${error.message}\n(in the variant ${name} of ${file})`) : error;
  }
}

/** Variants that differ only in unused keys would train the same weights, and one of them would still win. */
function requireTrueDifferences(file: string, variants: readonly Variant[]): void {
  const paths = pathsIn(...variants.map(({ config }) => config));
  const shown = ({ config, network }: Variant, path: string): string =>
    path === 'search.method'
      ? searchNameOf(definitionOf(network).method, config.search)
      : JSON.stringify(valueAt(config, path));
  const seen = new Map<string, Variant>();
  for (const variant of variants) {
    const { name, network } = variant;
    const unused = unusedKeys(variant, paths);
    const key = JSON.stringify(paths.map((path) => (unused.includes(path) ? '' : shown(variant, path))));
    const twin = seen.get(key) ?? variant;
    seen.set(key, twin);
    const varied = paths.find(
      (path) => formatValue(valueAt(variant.config, path)) !== formatValue(valueAt(twin.config, path)),
    );
    if (varied) {
      throw new InputError(
        `${file}: the ${network.type} network does not read ${quote(varied)} here, so ${twin.name} and ${name} would train the same weights`,
      );
    }
  }
}

/** A trial's name depends on its variant's alone, so that variants can be added and reordered between two starts. */
function runOf(variant: string, seed: number): string {
  const stem = variant.replace(/[^\w=,.+-]/g, '_').slice(0, MAX_RUN_STEM);
  return `${stem === variant ? stem : `${stem}-${sha256(variant).slice(0, 8)}`}-seed${seed}`;
}

/** The players and files that configs name, each opened once. */
async function requireResources(file: string, variants: readonly Variant[]): Promise<void> {
  const checked = new Set<string>();
  for (const { name, config, network } of variants) {
    const { rules, arena, demonstrations, from, keep } = config;
    const key = JSON.stringify([rules, arena.baseline, demonstrations.file, from, keep, config.network]);
    if (checked.has(key)) continue;
    checked.add(key);
    await locatedAsync(`${file}: in the variant ${name}`, async () => {
      located('arena.baseline', () => resolvePlayer(arena.baseline, { rules }));
      await demonstrationsOf({ ...config, network });
      loadStart(config, () => {});
    });
  }
}

/** `out` is the sweep's folder, which may hold the runs of an earlier start. */
export async function planSweep(file: string, out = dirname(file)): Promise<Plan> {
  const sweep = readSweepFile(file);
  if (!(sweep.variants ?? sweep.grid ?? sweep.random ?? sweep.base ?? sweep.from)) {
    throw new InputError(`${file}: nothing to compare; a sweep needs "grid", "random", "variants" or "base"`);
  }
  const seeds = Array.isArray(sweep.seeds) ? sweep.seeds : Array.from({ length: sweep.seeds }, (_, index) => index + 1);
  const [entries, points] = [variantEntries(sweep), pointsOf(sweep)];
  requireFewTrials(file, entries.length * points.length * seeds.length);
  if (new Set(seeds).size < seeds.length) throw new InputError(`${sweep.placeOf(['seeds'])}: a seed is listed twice`);
  const variants: Variant[] = [];
  for (const entry of entries)
    for (const point of points) variants.push(await variantOf(file, entry, point, out, seeds));
  // Some file systems ignore letter case.
  const repeated = firstRepeat(variants, ({ name }) => name.toLowerCase());
  if (repeated) throw new InputError(`${file}: the variant ${repeated.name} is there twice`);
  requireTrueDifferences(file, variants);
  await requireResources(file, variants);
  const trials = seeds.flatMap((seed) =>
    variants.map((variant) => ({
      variant,
      run: runOf(variant.name, seed),
      config: { ...variant.config, seed },
    })),
  );
  return { variants, trials };
}
