// The keys that change nothing for a network.

import { METHODS } from '../methods/index.ts';
import { PUCT_KEYS } from '../methods/search-keys.ts';
import { definitionOf } from '../model/network.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { defaultOf } from './defaults.ts';
import { isParam, PARAMS, pathsIn } from './keys.ts';
import { type Config, valueAt } from './schema.ts';

export interface Reader {
  readonly network: NetworkSettings;
  /** The params that its module looked at, if that was run. */
  readonly paramsRead?: readonly string[];
}

export function unreadKeys(config: Config, { network, paramsRead }: Reader, paths = pathsIn(config)): string[] {
  const { method } = definitionOf(network);
  const { idleKeys, searches } = METHODS[method];
  const search = config.search.method === 'auto' ? searches[0] : config.search.method;
  const read = network.layers ? paramsRead?.map((name) => `${PARAMS}.${name}`) : [];
  return [
    ...new Set([
      ...(network.layers ? ['network.width', 'network.depth'] : []),
      ...paths.filter((path) => isParam(path) && read && !read.includes(path)),
      ...(searches.length === 1 ? ['search.method'] : []),
      ...(search === 'puct' ? [] : PUCT_KEYS.map((key) => `search.${key}`)),
      // Only AdamW is in a kernel that takes whole steps.
      ...idleKeys.filter((path) => path !== 'training.shards' || config.training.optimizer === 'adamw'),
      ...(network.layers && method === 'puct' ? ['training.actionValueWeight'] : []),
      ...(config.demonstrations.file === '' ? ['demonstrations.passes'] : []),
    ]),
  ];
}

/** Those that the config sets all the same. */
export function idleKeys(config: Config, reader: Reader = { network: config.network }): string[] {
  const { method } = definitionOf(reader.network);
  return unreadKeys(config, reader).filter((path) => valueAt(config, path) !== defaultOf(method, path));
}
