// Players as the library hands them out: they check what they are asked, and need no generator.
import { InputError, wrongArgument } from '../../base/errors.ts';
import type { Random } from '../../base/random.ts';
import { requireUnfinished } from '../../env/notation.ts';
import { type Position, requirePosition } from '../../env/position.ts';
import type { Rules } from '../../env/rules.ts';
import type { Evaluator } from '../../mcts/evaluator.ts';
import { type OwnRules, puctWith } from '../../mcts/own-rules.ts';
import { type CustomEvaluator, checkedEvaluator, methodOfOutputs } from '../../players/custom-evaluator.ts';
import type { Player } from '../../players/player.ts';
import { evaluatorPlayer, type PlayerSettings } from '../../players/search.ts';
import { EXPLAIN, explains } from '../../players/search-report.ts';
import { DEFAULT_SIMULATIONS } from '../defaults.ts';
import { createPlayer, type PlayerOptions, resolvePlayer } from './player-spec.ts';
import { checkSettings, requireRead } from './search-settings.ts';

export interface LibraryPlayer extends Player {
  /** Without a generator, its chance comes from `Math.random`. */
  act(position: Position, random?: Random): number | Promise<number>;
}

function checking(player: Player, check: (position: Position) => Position): LibraryPlayer {
  return {
    act: (position, random = Math.random) => player.act(check(position), random),
    close: () => player.close?.(),
    ...(explains(player) && {
      [EXPLAIN]: (position: Position, random: Random) => player[EXPLAIN](check(position), random),
    }),
  };
}

/** The player that a spec, a level or a model's path names. It refuses finished positions, and other rules. */
export async function loadPlayer(spec: string, options: PlayerOptions = {}): Promise<LibraryPlayer> {
  if (typeof spec !== 'string') throw wrongArgument(spec, 'a spec', 'a model plays by its path, as "net:200:PATH"');
  const source = resolvePlayer(spec, options);
  return checking(await createPlayer(source), (position) => {
    if (requirePosition(position).rules === source.rules) return requireUnfinished(position);
    throw new InputError(`${spec} was loaded for the ${source.rules} rules, not the ${position.rules} ones`);
  });
}

/** The keys under `search` in a config, and rules of your own. */
export type SearchOptions = PlayerSettings & OwnRules;

/** A search over an evaluator of your own, which gives for a position what `predict` does, or a promise of that. */
export function searchPlayer(
  evaluate: CustomEvaluator,
  simulations: number = DEFAULT_SIMULATIONS,
  { select, backUp, ...options }: SearchOptions = {},
): LibraryPlayer {
  if (typeof evaluate !== 'function') throw new InputError('the evaluator must be a function of a position');
  if (![select, backUp].every((rule) => rule === undefined || typeof rule === 'function'))
    throw new InputError('`select` and `backUp` must be functions of a node');
  const search = checkSettings(
    simulations,
    Object.entries(options).filter(([, value]) => value !== undefined),
  );
  // A function is asked for each action's chances only if the chosen search needs them.
  const hasActions = options.method === 'questions';
  requireRead(search, methodOfOutputs(hasActions));
  const ownRules = (select ?? backUp) && puctWith.bind(undefined, { select, backUp });
  if (ownRules && hasActions)
    throw new InputError('rules of your own replace those of PUCT, not of the search by questions');
  const replaced =
    (select && options.exploration !== undefined && 'exploration') || (backUp && options.backup && 'backup');
  if (replaced) throw new InputError(`"${replaced}" has no effect beside a rule of your own`);
  const evaluator = (rules: Rules): Evaluator => checkedEvaluator(evaluate, 'the evaluator', rules, hasActions);
  return checking(evaluatorPlayer(evaluator, search.simulations, search.settings, ownRules), requireUnfinished);
}
