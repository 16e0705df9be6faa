// A few samples and some weights, with which a back end is tried before a run.

import { createRandom } from '../base/random.ts';
import type { FullConfig } from '../config/schema.ts';
import type { Probe } from '../device/agreement.ts';
import { fullGame } from '../env/rules.ts';
import { UNTRAINED_EVALUATORS } from '../mcts/evaluator.ts';
import { methodOf } from '../methods/index.ts';
import { definitionOf, initialWeights } from '../model/network.ts';
import { drawFrom } from '../model/sampling.ts';
import { playGames } from './self-play.ts';

const GAMES = 32;
const SIMULATIONS = 20;
/** Games that start later may be decided at once, and give no samples. */
const LATEST_OPENING = 16;

/** Draws its examples as a batch would. They are of the stages that the run will meet, and cost no evaluation. */
export async function probeOf(config: FullConfig, examples: number): Promise<Probe> {
  const { network } = config;
  const condition = fullGame(config.rules);
  const selfPlay = { ...config.selfPlay, minOpening: Math.min(config.selfPlay.minOpening, LATEST_OPENING) };
  const evaluator = UNTRAINED_EVALUATORS[definitionOf(network).method];
  const settings = { ...config, selfPlay, search: { ...config.search, simulations: SIMULATIONS }, noiseShare: 0 };
  const { samples: words } = await playGames(evaluator, condition, settings, { firstGame: 0, games: GAMES });
  return {
    snapshot: { network, condition, weights: initialWeights(network, createRandom('probe')) },
    samples: drawFrom(words, examples, createRandom('memory'), methodOf(network).groupsSamples),
  };
}
