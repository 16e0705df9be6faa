// Variants that differ only in keys that their network does not read would train the same weights, and one would still win.

import { InputError, quote } from '../base/errors.ts';
import { type Reader, unreadKeys } from '../config/idle-keys.ts';
import { pathsIn } from '../config/keys.ts';
import { type Config, valueAt } from '../config/schema.ts';
import { isModulePath, OWN_TYPE } from '../model/networks/own.ts';
import type { NetworkSettings } from '../model/settings.ts';
import type { StartChoice } from '../train/start.ts';

export type Readers = (config: Config, start?: NetworkSettings) => Promise<Reader | undefined>;

async function runModule({ type, params }: Config['network']): Promise<Reader> {
  await (await import('../device/tf/backend.ts')).backendReady();
  const { network, paramsRead } = await (await import('../train/own/module.ts')).networkOfModule(type, 1, params);
  return { network, paramsRead };
}

/** Runs each module once for each of its params. */
export function readers(): Readers {
  const known = new Map<string, Promise<Reader | undefined>>();
  return async ({ network }, start) => {
    if (network.type === OWN_TYPE) return start && { network: start, paramsRead: [] };
    if (!isModulePath(network.type)) return { network };
    const key = JSON.stringify([network.type, network.params]);
    if (!known.has(key))
      known.set(
        key,
        runModule(network).catch(() => undefined),
      );
    return known.get(key);
  };
}

interface Variant extends StartChoice {
  readonly name: string;
  readonly config: Config;
  readonly reader?: Reader;
}

export function requireTrueDifferences(file: string, variants: readonly Variant[]): void {
  const paths = pathsIn(...variants.map(({ config }) => config));
  const shown = (config: Config, path: string): string => JSON.stringify(valueAt(config, path));
  const seen = new Map<string, Variant>();
  for (const variant of variants) {
    const { name, config, reader, from, keep } = variant;
    const unread = reader ? unreadKeys(config, reader, paths) : [];
    const key = JSON.stringify([from, keep, paths.map((path) => (unread.includes(path) ? '' : shown(config, path)))]);
    const twin = seen.get(key) ?? variant;
    seen.set(key, twin);
    const idle = unread.find((path) => shown(config, path) !== shown(twin.config, path));
    if (idle) {
      throw new InputError(
        `${file}: the ${reader?.network.type} network does not read ${quote(idle)} here, so ${twin.name} and ${name} would train the same weights`,
      );
    }
  }
}
