// A few samples and some weights, with which a back end is tried before a run.

import { createRandom } from '../base/random.ts';
import type { FullConfig } from '../config/schema.ts';
import type { Probe } from '../device/agreement.ts';
import { fullGame } from '../env/rules.ts';
import { FLAT_EVALUATOR } from '../mcts/evaluator.ts';
import { initialWeights } from '../model/network.ts';
import { drawFrom } from '../model/sampling.ts';
import { playGames } from './self-play.ts';

const GAMES = 32;
const SIMULATIONS = 20;

/** The positions are of the stages that the run will meet, and cost no evaluation. */
export async function probeOf(config: FullConfig, positions: number): Promise<Probe> {
  const { network } = config;
  const condition = fullGame(config.rules);
  const settings = { ...config, search: { ...config.search, simulations: SIMULATIONS }, noiseShare: 0 };
  const { samples: words } = await playGames(FLAT_EVALUATOR, condition, settings, { firstGame: 0, games: GAMES });
  return {
    snapshot: { network, condition, weights: initialWeights(network, createRandom('probe')) },
    samples: drawFrom(words, positions, createRandom('memory')),
  };
}
