// One self-play game: a random opening, then noise, search and an action at each root, and last the samples.

import { createRandom, type Random, randomBelow } from '../base/random.ts';
import type { Config } from '../config/schema.ts';
import { randomOpening } from '../env/opening.ts';
import { pack, packedEmptyCells, playPacked, STATE_WORDS, unpack } from '../env/packed.ts';
import { formatRecord } from '../env/record.ts';
import type { Rules, WinCondition } from '../env/rules.ts';
import type { Coroutine } from '../mcts/coroutine.ts';
import type { MethodName } from '../mcts/evaluator.ts';
import { sampleDirichlet, sampleIndex } from '../mcts/noise.ts';
import { bestOption, improvedPolicy, type PolicyTarget } from '../mcts/results.ts';
import { withTree } from '../mcts/spare-trees.ts';
import type { Tree } from '../mcts/tree.ts';
import { METHODS } from '../methods/index.ts';

/** All that a self-play game depends on, besides its number and the network. */
export interface GameSettings extends Pick<Config, 'seed' | 'search' | 'selfPlay' | 'targets'> {
  /** The scheduled share of noise in the root priors. */
  readonly noiseShare: number;
}

function startingState(rules: Rules, settings: Config['selfPlay'], random: Random): Int32Array {
  const { emptyBoardShare, minOpening, maxOpening } = settings;
  const length = random() < emptyBoardShare ? 0 : minOpening + randomBelow(random, maxOpening - minOpening + 1);
  const { start, actions } = randomOpening(rules, length, random);
  const state = pack(start);
  for (const action of actions) playPacked(state, 0, action);
  return state;
}

export interface PlayedGame {
  readonly samples: Int32Array;
  /** It starts after the random opening, which the search did not choose. */
  readonly record?: string;
}

function choose(tree: Tree, selfPlay: Config['selfPlay'], policy: PolicyTarget, random: Random): number {
  const { nodes, root } = tree;
  const { temperature, temperatureUntil } = selfPlay;
  const options = tree.options();
  const placed = 16 - packedEmptyCells(nodes.states, root * STATE_WORDS);
  if (nodes.isProven(root) || temperature === 0 || placed >= temperatureUntil) return bestOption(options).choice;
  const weights = improvedPolicy(options, policy).map((weight) => weight ** (1 / temperature));
  return options[sampleIndex(weights, random)].choice;
}

/** One self-play game. Games are numbered through the whole run. */
export function playGame(
  name: MethodName,
  condition: WinCondition,
  settings: GameSettings,
  number: number,
): Coroutine<PlayedGame> {
  const { seed, search, selfPlay, targets } = settings;
  const [simulations, evaluations] = [search.simulations, search.evaluations || search.simulations];
  const method = METHODS[name];
  const random = createRandom(seed, 'game', number);
  const start = startingState(condition.rules, selfPlay, random);
  const kind = { name: JSON.stringify([name, search]), condition, strategy: () => method.strategy(search) };
  return withTree(kind, start, function* (tree) {
    const { nodes } = tree;
    const played = [tree.root];
    const actions: number[] = [];
    tree.noiseShare = settings.noiseShare;
    while (nodes.choices[tree.root] !== 0) {
      if (method.selfPlaySearch || !nodes.isProven(tree.root))
        sampleDirichlet(tree.noise, nodes.choices[tree.root], selfPlay.noiseAlpha, random);
      yield* method.selfPlaySearch?.(tree, simulations, evaluations, random) ?? tree.search(simulations, evaluations);
      // A survey's visits say nothing of an action's worth.
      const choice = choose(tree, selfPlay, method.selfPlaySearch ? 'values' : targets.policy, random);
      actions.push(tree.actionOf(choice));
      tree.advance(choice);
      played.push(tree.root);
    }
    const record = selfPlay.saveRecords ? formatRecord({ start: unpack(condition.rules, start), actions }) : undefined;
    return { samples: method.samplesOf({ tree, played, random }, targets), record };
  });
}
