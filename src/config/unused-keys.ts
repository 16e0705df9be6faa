// The keys that change nothing for a network.

import { ATTRIBUTES } from '../env/rules.ts';
import { METHODS } from '../methods/index.ts';
import { definitionOf, engineNameOf } from '../model/network.ts';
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

/** The keys that other keys leave without an effect, under any method. */
function overruledKeys({ iterations, curriculum, search, selfPlay, training, demonstrations, gate }: Config): string[] {
  const { emptyBoardShare, minOpening, temperatureUntil, noiseShare } = selfPlay;
  const fewestPlaced = emptyBoardShare > 0 ? 0 : Math.floor(minOpening / 2);
  const endsInCurriculum = iterations <= (ATTRIBUTES.length - 1) * curriculum.stageIterations;
  const isOverruled = {
    'search.evaluations': search.evaluations >= search.simulations,
    'selfPlay.minOpening': emptyBoardShare === 1,
    'selfPlay.maxOpening': emptyBoardShare === 1,
    'selfPlay.temperature': temperatureUntil <= fewestPlaced,
    'selfPlay.temperatureUntil': selfPlay.temperature === 0,
    'selfPlay.noiseAlpha': noiseShare === 0,
    // A schedule never rises.
    'selfPlay.finalNoiseShare': selfPlay.finalNoiseShare > noiseShare,
    'training.finalLearningRate': training.finalLearningRate > training.learningRate,
    // Demonstrations and the gate wait for the full rules.
    'demonstrations.file': endsInCurriculum,
    'gate.games': endsInCurriculum,
    'demonstrations.passes': demonstrations.file === '',
    'gate.threshold': gate.games === 0,
  };
  return Object.entries(isOverruled).flatMap(([path, is]) => (is ? path : []));
}

export function unusedKeys({ config, network, paramsRead }: ConfiguredNetwork, paths = pathsIn(config)): string[] {
  const read = network.layers ? paramsRead?.map((name) => `network.params.${name}`) : [];
  return [
    ...(network.layers ? ['network.width', 'network.depth'] : []),
    ...(engineNameOf(network) === 'fused' ? [] : ['training.operations']),
    ...paths.filter((path) => isParam(path) && read && !read.includes(path)),
    ...METHODS[definitionOf(network).method].unusedKeys({ ...config, network }),
    ...overruledKeys(config),
  ];
}

/** A warning for each unused key that the config has changed from its default. */
export function unusedKeyWarnings(run: ConfiguredNetwork): string[] {
  const { config, network } = run;
  const defaults = valuesOf(methodDefaults(definitionOf(network).method));
  const where = (path: string): string =>
    overruledKeys(config).includes(path) ? "beside this config's other values" : `on the ${network.type} network`;
  const warnings = unusedKeys(run)
    .filter((path) => valueAt(config, path) !== valueAt(defaults, path))
    .map((path) => `${path} has no effect ${where(path)}`);
  const { simulations, evaluations } = config.search;
  // Whoever asks for a larger search may not know that the method's defaults limit it by another key.
  if (evaluations > 0 && evaluations === defaults.search.evaluations && simulations > defaults.search.simulations)
    warnings.push(
      `search.simulations has little effect while search.evaluations ends a search at ${evaluations}; raise that too`,
    );
  return warnings;
}
