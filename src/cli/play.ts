import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../env/errors.ts';
import { emptyPosition, type Seat } from '../env/position.ts';
import { createRandom } from '../env/random.ts';
import { RULE_SETS, type Rules } from '../env/rules.ts';
import { createEvaluator } from '../model/evaluators.ts';
import type { Model } from '../model/model.ts';
import { shippedModel } from '../node/models.ts';
import { createPlayer, isPlayerSpec, type PlayerSource, resolvePlayer, sharedSolver } from '../node/player-spec.ts';
import { serveFiles } from '../node/server.ts';
import { siteFiles } from '../node/site.ts';
import { builtInPlayer, type Equipment } from '../players/built-in.ts';
import { LEVELS, NETWORK_LEVEL, NETWORK_SIMULATIONS, type Opponent, PERSON } from '../players/levels.ts';
import { TerminalGame } from './terminal-game.ts';

interface PlayFlags {
  readonly player?: string;
  readonly web?: boolean;
  readonly port?: number;
  readonly rules?: Rules;
  readonly second?: boolean;
  readonly seed?: number;
  readonly moveTime?: number;
}

interface Setting {
  readonly rules: Rules;
  /** None between two people, and none for an outside program. */
  readonly opponent?: Opponent;
  readonly program?: PlayerSource;
  /** A model that was named by its path. */
  readonly model?: Model;
  readonly computer?: Seat;
}

/** The level that plays as this source does, or else an opponent of its own. */
function opponentOf(source: Exclude<PlayerSource, { kind: 'cmd' }>): Opponent {
  const { name, rules, key, model, ...recipe } = { model: undefined, ...source };
  const id = Object.values(recipe).join(':');
  return LEVELS.find((level) => isDeepStrictEqual(level.recipe, recipe)) ?? { id, name: id, recipe };
}

function resolveSetting({ player = NETWORK_LEVEL.id, rules, second, moveTime }: PlayFlags): Setting {
  const computer = second ? 0 : 1;
  const level = LEVELS.find(({ id }) => id === player.toLowerCase());
  if (level) return { rules: rules ?? 'standard', opponent: level, computer };
  if (player.toLowerCase() === PERSON) return { rules: rules ?? 'standard' };
  const isPath = !isPlayerSpec(player) && (existsSync(player) || /[/\\]/.test(player));
  const spec = isPath ? `net:${NETWORK_SIMULATIONS}:${player}` : player;
  const source = resolvePlayer(spec, { rules, moveTime, warn: console.error });
  if (source.kind === 'cmd') return { rules: source.rules, program: source, computer };
  const model = source.kind === 'net' && spec.split(':').length > 2 ? source.model : undefined;
  return { rules: source.rules, opponent: opponentOf(source), model, computer };
}

async function playInBrowser({ rules, opponent, program, model, computer }: Setting, port?: number): Promise<void> {
  if (program) throw new InputError('a cmd: player cannot run in the browser; leave out --web');
  const everyRuleSet = [rules, ...RULE_SETS.filter((other) => other !== rules)];
  const files = siteFiles(model ? [model] : everyRuleSet.map((each) => shippedModel(each)), {
    opponents: opponent && !LEVELS.includes(opponent) ? [...LEVELS, opponent] : LEVELS,
    opening: { opponent: opponent?.id ?? PERSON, computer },
  });
  console.log((await serveFiles(files, port)).url);
  console.error('Open that address in a browser. Ctrl-C stops the server.');
}

async function playInTerminal({ rules, opponent, program, model, computer }: Setting, seed?: number): Promise<void> {
  const equipment: Equipment = {
    evaluator: () => createEvaluator(model ?? shippedModel(rules)),
    solver: () => sharedSolver(rules),
  };
  const player = opponent ? await builtInPlayer(opponent.recipe, equipment) : program && (await createPlayer(program));
  const random = seed === undefined ? Math.random : createRandom(seed, 'play');
  const game = { start: emptyPosition(rules), actions: [], shown: 0, computer };
  try {
    await new TerminalGame(game, { name: opponent?.name ?? 'The program', player, random }, equipment).run();
  } finally {
    await player?.close?.();
  }
}

export function play(flags: PlayFlags): Promise<void> {
  const setting = resolveSetting(flags);
  return flags.web ? playInBrowser(setting, flags.port) : playInTerminal(setting, flags.seed);
}
