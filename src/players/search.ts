// The players that search with an evaluator. A move is a coroutine, so that many can share one batch of evaluations.

import { requireInteger } from '../base/errors.ts';
import { MAX_SIMULATIONS } from '../base/limits.ts';
import type { Random } from '../base/random.ts';
import { pack } from '../env/packed.ts';
import { type Position, sensibleActions } from '../env/position.ts';
import { fullGame, type Rules } from '../env/rules.ts';
import { mapPosition, randomSymmetry, type Symmetry } from '../env/symmetry.ts';
import { type Coroutine, runBatched, runOne } from '../mcts/coroutine.ts';
import type { Evaluator, MethodName } from '../mcts/evaluator.ts';
import { sampleDirichlet } from '../mcts/noise.ts';
import { type Prediction, predictionOf } from '../mcts/prediction.ts';
import { withTree } from '../mcts/spare-trees.ts';
import type { SearchStrategy, Tree } from '../mcts/tree.ts';
import { METHODS } from '../methods/index.ts';
import type { SearchSettings } from '../methods/method.ts';
import { searchingMethod } from '../methods/searches.ts';
import { bestAction, EXPLAIN, type ExplainingPlayer, readSearch, type SearchReport } from './search-report.ts';

const NOISE_ALPHA = 0.8;
const PREDICTED_AT_ONCE = 256;
const PLAY_SETTINGS: SearchSettings = {
  exploration: 1.5,
  pruneUnsafe: true,
  proofs: true,
  transpositions: true,
  backup: 'best',
  competes: true,
};

export function evaluationOf(method: MethodName, position: Position): Coroutine<Float32Array> {
  return METHODS[method].predict(fullGame(position.rules), pack(position));
}

function favouriteOf(logits: Float32Array, position: Position): number {
  return sensibleActions(position).reduce((best, action) => (logits[action] > logits[best] ? action : best));
}

/** How one player's search differs from the usual. */
export type PlayerSettings = Partial<Omit<SearchSettings, 'competes'>>;

export interface Search {
  readonly simulations: number;
  readonly settings?: PlayerSettings;
  /** The share of Dirichlet noise at the root. */
  readonly noise?: number;
  /** A user's rules of selection and backup, which replace those of PUCT. */
  readonly ownRules?: (settings: SearchSettings) => SearchStrategy;
}

/** Runs a search that wants a policy and a value on an evaluator of another method, whose rows are converted. */
function* withEvaluations<Result>(work: Coroutine<Result>, method: MethodName, rules: Rules): Coroutine<Result> {
  let step = work.next();
  while (!step.done) step = work.next(yield* METHODS[method].predict(fullGame(rules), step.value));
  return step.value;
}

/** Searches the position's image under a symmetry, and gives what `read` makes of the tree. */
export function searchTree<Result>(
  method: MethodName,
  position: Position,
  { simulations, settings, noise = 0, ownRules }: Search,
  random: Random,
  read: (tree: Tree, symmetry: Symmetry) => Result,
): Coroutine<Result> {
  // The search breaks ties by order, so a random symmetry is what makes its games differ.
  const symmetry = randomSymmetry(position.rules, random);
  const searching = searchingMethod(method, ownRules ? { method: 'puct' } : settings);
  const all = { ...PLAY_SETTINGS, ...settings };
  const kind = {
    name: ownRules ? undefined : searching + (JSON.stringify(settings) ?? ''),
    condition: fullGame(position.rules),
    strategy: () => (ownRules ?? METHODS[searching].strategy)(all),
  };
  const work = withTree(kind, pack(mapPosition(symmetry, position)), function* (tree) {
    tree.noiseShare = noise;
    if (noise > 0) sampleDirichlet(tree.noise, tree.nodes.choices[tree.root], NOISE_ALPHA, random);
    yield* tree.search(simulations, all.evaluations || simulations);
    return read(tree, symmetry);
  });
  return searching === method ? work : withEvaluations(work, method, position.rules);
}

/** Chooses an action by tree search. With 0 simulations, it takes the policy's favourite safe action. */
export function* chooseAction(method: MethodName, position: Position, how: Search, random: Random): Coroutine<number> {
  const actions = sensibleActions(position);
  if (actions.length === 1 && how.settings?.pruneUnsafe !== false) return actions[0];
  if (how.simulations === 0) return favouriteOf(yield* evaluationOf(method, position), position);
  return yield* searchTree(method, position, how, random, bestAction);
}

function* explain(method: MethodName, position: Position, how: Search, random: Random): Coroutine<SearchReport> {
  // The first simulation only evaluates the root, which gives every action its prior.
  const atLeastOne = { ...how, simulations: Math.max(1, how.simulations) };
  const { best, actions } = yield* searchTree(method, position, atLeastOne, random, (tree, symmetry) => ({
    best: bestAction(tree, symmetry),
    actions: readSearch(tree, symmetry),
  }));
  const evaluation = yield* evaluationOf(method, position);
  const choice = how.simulations === 0 ? favouriteOf(evaluation, position) : best;
  return { choice, prediction: predictionOf(evaluation, position), actions };
}

export async function predictWith(evaluator: Evaluator, position: Position): Promise<Prediction> {
  return predictionOf(await runOne(evaluationOf(evaluator.method, position), evaluator), position);
}

export async function predictAll(evaluator: Evaluator, positions: readonly Position[]): Promise<Prediction[]> {
  const predictions: Prediction[] = [];
  // TF.js holds the activations of a whole batch at once, so a long list goes in parts.
  for (let start = 0; start < positions.length; start += PREDICTED_AT_ONCE) {
    const part = positions.slice(start, start + PREDICTED_AT_ONCE);
    const rows = await runBatched(
      part.map((position) => evaluationOf(evaluator.method, position)),
      evaluator,
    );
    predictions.push(...rows.map(({ result }, index) => predictionOf(result, part[index])));
  }
  return predictions;
}

/** `evaluatorFor` lets a player that belongs to no rule set learn it from each position. */
export function evaluatorPlayer(
  evaluatorFor: Evaluator | ((rules: Rules) => Evaluator),
  simulations: number,
  settings?: PlayerSettings,
  ownRules?: Search['ownRules'],
): ExplainingPlayer {
  requireInteger('the number of simulations', simulations, 0, MAX_SIMULATIONS);
  function running<Result>(
    work: (...call: Parameters<typeof chooseAction>) => Coroutine<Result>,
  ): (position: Position, random: Random) => Result | Promise<Result> {
    return (position, random) => {
      const evaluator = typeof evaluatorFor === 'function' ? evaluatorFor(position.rules) : evaluatorFor;
      return runOne(work(evaluator.method, position, { simulations, settings, ownRules }, random), evaluator);
    };
  }
  return { act: running(chooseAction), [EXPLAIN]: running(explain) };
}
