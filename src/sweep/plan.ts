// Expands a sweep file into its variants and their trials, with every config checked.
import { statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { InputError, located, locatedAsync, quote } from '../base/errors.ts';
import { MAX_ITERATIONS } from '../base/limits.ts';
import { shippedConfigs } from '../config/files.ts';
import type { Reader } from '../config/idle-keys.ts';
import { PARAMS } from '../config/keys.ts';
import { loadConfig, type Override } from '../config/load.ts';
import { CONFIG_KEYS, type Config, namesFile } from '../config/schema.ts';
import { resolvePlayer } from '../eval/players/player-spec.ts';
import { definitionOf } from '../model/network.ts';
import { isModulePath } from '../model/networks/own.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { readText } from '../node/files.ts';
import { sha256 } from '../node/hash.ts';
import { demonstrationsOf } from '../train/demonstrations.ts';
import { inherit, keptParts, placeOfStart, type StartChoice, startingModel } from '../train/start.ts';
import { readSweepFile, type SweepFile } from './file.ts';
import { extremesOf, gridPoints, type Point, randomPoints, requireFewTrials } from './space.ts';
import { type Readers, readers, requireTrueDifferences } from './true-differences.ts';

const MAX_RUN_STEM = 120;

export interface Variant extends StartChoice {
  readonly name: string;
  readonly config: Config;
  /** Unknown for a module that fails. Its trials say why. */
  readonly reader?: Reader;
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

interface Setup extends StartChoice {
  readonly name?: string;
  readonly base: string;
  readonly set: readonly Override[];
}

/** The config keys in a part of the file, written with dots or as nested sections. */
function overridesIn(sweep: SweepFile, part: object | null | undefined, at: string[], section = ''): Override[] {
  return Object.entries(part ?? {}).flatMap(([key, value]) => {
    const path = section + key;
    const origin = sweep.placeOf([...at, key]);
    if (path === 'seed') throw new InputError(`${origin}: a sweep takes its seeds from "seeds"`);
    const isSection = path === PARAMS || CONFIG_KEYS.some((known) => known.path.startsWith(`${path}.`));
    if (isSection && typeof value === 'object' && !Array.isArray(value)) {
      return overridesIn(sweep, value, [...at, key], `${path}.`);
    }
    return [{ path, value, origin }];
  });
}

function findBase(sweep: SweepFile, base: string | undefined, at: string[]): string | undefined {
  if (base === undefined) return undefined;
  const file = resolve(dirname(sweep.file), base);
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
  const names = shippedConfigs();
  if (names.includes(base.toLowerCase())) return base;
  throw new InputError(
    `${sweep.placeOf(at)}: no config ${quote(base)}: it is neither a file beside the sweep nor one of ${names.join(', ')}`,
  );
}

/** A variant with a `from` of its own keeps only what it says itself. */
function startOf(sweep: SweepFile, variant?: StartChoice | null): StartChoice {
  const { from, keep } =
    variant?.from === undefined ? { from: sweep.from, keep: variant?.keep ?? sweep.keep } : variant;
  return { from: from === undefined ? undefined : placeOfStart(from, dirname(sweep.file)), keep };
}

function setupsOf(sweep: SweepFile): Setup[] {
  const { iterations, minutes, placeOf } = sweep;
  // As on the command line, either limit replaces the config's whole stopping point.
  const stop =
    (iterations ?? minutes) === undefined ? {} : { iterations: iterations ?? MAX_ITERATIONS, minutes: minutes ?? 0 };
  const base = findBase(sweep, sweep.base, ['base']) ?? 'default';
  const set = [...overridesIn(sweep, stop, []), ...overridesIn(sweep, sweep.set, ['set'])];
  const named = Object.entries(sweep.variants ?? {}).map(([name, variant]) => {
    if (!/^[^\p{Cc}]+$/u.test(name)) throw new InputError(`${placeOf(['variants', name])}: name it in one line`);
    return {
      name,
      ...startOf(sweep, variant),
      base: findBase(sweep, variant?.base, ['variants', name, 'base']) ?? base,
      set: [...set, ...overridesIn(sweep, variant?.set, ['variants', name, 'set'])],
    };
  });
  return named.length > 0 ? named : [{ base, set, ...startOf(sweep) }];
}

function pointsOf(sweep: SweepFile): Point[] {
  const grid = overridesIn(sweep, sweep.grid, ['grid']);
  const random = overridesIn(sweep, sweep.random?.keys, ['random', 'keys']);
  const repeated = firstRepeat([...grid, ...random], ({ path }) => path);
  if (repeated) throw new InputError(`${repeated.origin}: ${quote(repeated.path)} is searched twice`);
  // A bad value is refused even if this seed happens not to draw it.
  for (const extreme of random.flatMap(extremesOf)) requireAllowed(extreme);
  const drawn = randomPoints(random, sweep.random?.count ?? 1, sweep.random?.seed ?? 0);
  const crossed = gridPoints(grid);
  requireFewTrials(sweep.file, crossed.length * drawn.length);
  return crossed.flatMap((point) => drawn.map((more) => [...point, ...more]));
}

function requireAllowed(override: Override): void {
  const key = CONFIG_KEYS.find(({ path }) => path === override.path);
  if (!key?.schema.safeParse(override.value).success) loadConfig({}, [override]);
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
  { file }: SweepFile,
  setup: Setup,
  point: Point,
  earlierNetwork: (variant: string) => unknown,
  readerOf: Readers,
): Promise<Variant> {
  const parts = [setup.name ?? [], point.map(({ path, value }) => `${path}=${formatValue(value)}`)].flat();
  const name = parts.join(',') || basename(setup.base, extname(setup.base));
  const overrides = [...setup.set, ...point].map((override) => {
    const { path, value } = override;
    return namesFile(path, value) ? { ...override, value: resolve(dirname(file), value) } : override;
  });
  try {
    const { from, keep } = setup;
    let start: NetworkSettings | undefined;
    const loaded = loadConfig(
      setup.base,
      overrides,
      () => earlierNetwork(name),
      (_, rules) => {
        start = from === undefined ? undefined : startingModel(from, rules, () => {}).info.network;
        return start;
      },
    );
    const reader = await readerOf(loaded.config, start);
    const { config } = reader ? loaded.forMethod(definitionOf(reader.network).method) : loaded;
    return { name, config, reader, from, keep };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${error.message}\n(in the variant ${name} of ${file})`) : error;
  }
}

/** Depends on the name alone, so that variants can be added and reordered between two starts. */
function runStemOf(name: string): string {
  const stem = name.replace(/[^\w=,.+-]/g, '_').slice(0, MAX_RUN_STEM);
  return stem === name ? name : `${stem}-${sha256(name).slice(0, 8)}`;
}

/** The players and files that configs name, each opened once. */
async function requireResources(file: string, variants: readonly Variant[]): Promise<void> {
  const checked = new Set<string>();
  for (const { name, config, reader, ...start } of variants) {
    const { rules, network, arena, demonstrations } = config;
    const key = JSON.stringify([
      rules,
      arena.baseline,
      demonstrations.file,
      start,
      start.from ? network : network.type,
    ]);
    if (checked.has(key)) continue;
    checked.add(key);
    await locatedAsync(`${file}: in the variant ${name}`, async () => {
      located('arena.baseline', () => resolvePlayer(arena.baseline, { rules }));
      await demonstrationsOf({ ...config, network: reader?.network ?? network });
      if (isModulePath(network.type)) located('network.type', () => readText(network.type));
      const kept = keptParts(start);
      if (start.from !== undefined) inherit(start.from, kept, config, () => {});
    });
  }
}

function runOf(variant: string, seed: number): string {
  return `${runStemOf(variant)}-seed${seed}`;
}

/** `networkOf` gives the network of a run that an earlier start of the sweep began. */
export async function planSweep(file: string, networkOf: (run: string) => unknown = () => undefined): Promise<Plan> {
  const sweep = readSweepFile(file);
  if (!(sweep.variants ?? sweep.grid ?? sweep.random ?? sweep.base ?? sweep.from)) {
    throw new InputError(`${file}: nothing to compare; a sweep needs "grid", "random", "variants" or "base"`);
  }
  const seeds = Array.isArray(sweep.seeds) ? sweep.seeds : Array.from({ length: sweep.seeds }, (_, index) => index + 1);
  const [setups, points] = [setupsOf(sweep), pointsOf(sweep)];
  requireFewTrials(file, setups.length * points.length * seeds.length);
  if (new Set(seeds).size < seeds.length) throw new InputError(`${sweep.placeOf(['seeds'])}: a seed is listed twice`);
  const earlierNetwork = (variant: string): unknown =>
    seeds.map((seed) => networkOf(runOf(variant, seed))).find(Boolean);
  const [variants, readerOf]: [Variant[], Readers] = [[], readers()];
  for (const setup of setups)
    for (const point of points) variants.push(await variantOf(sweep, setup, point, earlierNetwork, readerOf));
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
