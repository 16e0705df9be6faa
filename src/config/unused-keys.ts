// The keys that change nothing for a network.

import { METHODS } from '../methods/index.ts';
import { definitionOf } from '../model/network.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { methodDefaults } from './files.ts';
import { isParam, pathsIn } from './keys.ts';
import { valuesOf } from './load.ts';
import { type Config, valueAt } from './schema.ts';

export interface ConfiguredNetwork {
  readonly config: Config;
  readonly network: NetworkSettings;
  /** The params that the network's module looked at. Unknown if it was not run. */
  readonly paramsRead?: readonly string[];
}

export function unusedKeys({ config, network, paramsRead }: ConfiguredNetwork, paths = pathsIn(config)): string[] {
  const read = network.layers ? paramsRead?.map((name) => `network.params.${name}`) : [];
  return [
    ...(network.layers ? ['network.width', 'network.depth'] : []),
    ...paths.filter((path) => isParam(path) && read && !read.includes(path)),
    ...METHODS[definitionOf(network).method].unusedKeys({ ...config, network }),
    ...(config.demonstrations.file === '' ? ['demonstrations.passes'] : []),
  ];
}

/** The unused keys that the config has changed from their defaults. */
export function ignoredKeys(run: ConfiguredNetwork): string[] {
  const defaults = valuesOf(methodDefaults(definitionOf(run.network).method));
  return unusedKeys(run).filter((path) => valueAt(run.config, path) !== valueAt(defaults, path));
}
