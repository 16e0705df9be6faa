import { randomUUID } from 'node:crypto';
import { InputError } from '../../base/errors.ts';
import { createRandom } from '../../base/random.ts';
import type { Seat } from '../../env/position.ts';
import { RULE_SETS, type Rules } from '../../env/rules.ts';
import { createPlayer, type PlayerSource, resolvePlayer, resourcesOf } from '../../eval/players/player-spec.ts';
import type { Model } from '../../model/model.ts';
import { serveFiles, USUAL_PORT } from '../../node/server.ts';
import { LEVELS, NETWORK_LEVEL, type Opponent, PERSON, ZERO_OPPONENT } from '../../play/levels.ts';
import type { Site } from '../../play/site.ts';
import { type BuiltInSpec, builtInPlayer, formatSpec } from '../../players/built-in.ts';
import { shippedModel } from '../../store/models.ts';
import { siteFiles } from '../../store/site.ts';
import {
  defineCommand,
  type Flags,
  integerOption,
  moveTimeOption,
  rulesOption,
  seedOption,
  workersOption,
} from '../options.ts';
import { TerminalGame } from '../terminal/game.ts';

const OPTIONS = {
  player: {
    type: 'string',
    describe:
      'beginner, careful, tactician, network, champion, person, any player, or the path of a model (default: network; on the page, beginner at first)',
  },
  web: { type: 'boolean', describe: 'Serve the play page on this machine' },
  port: {
    ...integerOption('port', 0, 65_535, `The page's port (default: ${USUAL_PORT}, or else a free one)`),
    implies: 'web',
  },
  rules: rulesOption,
  second: { type: 'boolean', describe: 'Let the opponent give the first piece' },
  seed: seedOption,
  'move-time': moveTimeOption,
  workers: { ...workersOption, describe: 'Has no effect on a single game' },
} as const;

type PlayFlags = Flags<typeof OPTIONS>;

interface Setting {
  readonly rules: Rules;
  /** Missing between two people, and for an outside program or an ONNX model. */
  readonly opponent?: Opponent;
  readonly program?: PlayerSource;
  /** A model that was named by its path. */
  readonly model?: Model;
  readonly computer?: Seat;
}

/** The level that plays by this spec, or else an opponent of its own. */
function opponentOf(spec: BuiltInSpec): Opponent {
  const id = formatSpec(spec);
  return [...LEVELS, ZERO_OPPONENT].find((level) => formatSpec(level.spec) === id) ?? { id, name: id, spec };
}

function resolveSetting({ player = NETWORK_LEVEL.id, rules, second, moveTime }: PlayFlags): Setting {
  const computer = second ? 0 : 1;
  if (player.toLowerCase() === PERSON) return { rules: rules ?? 'standard' };
  const source = resolvePlayer(player, { rules, moveTime, warn: console.error, note: console.error });
  if (source.kind !== 'built-in') return { rules: source.rules, program: source, computer };
  return { rules: source.rules, opponent: opponentOf(source.spec), model: source.model, computer };
}

/** A command that chooses nothing leaves the page to the settings that the browser remembers. */
function requestOf({ rules, opponent, computer }: Setting, flags: PlayFlags): Site['request'] {
  if ((flags.player ?? flags.second ?? flags.rules) === undefined) return undefined;
  const named = flags.player !== undefined && { opponent: opponent?.id ?? PERSON };
  return { id: randomUUID(), settings: { rules, ...(computer !== undefined && { computer }), ...named } };
}

async function playInBrowser(setting: Setting, flags: PlayFlags): Promise<void> {
  const { rules, opponent, program } = setting;
  // The page has that model beside the other shipped ones.
  const model = opponent?.spec.kind === 'zero' ? undefined : setting.model;
  const usual = model ? LEVELS : [...LEVELS, ZERO_OPPONENT];
  if (program) {
    const what = program.kind === 'cmd' ? 'a cmd: player' : 'an ONNX model';
    throw new InputError(`${what} cannot run in the browser; leave out --web`);
  }
  const everyRuleSet = [rules, ...RULE_SETS.filter((other) => other !== rules)];
  const files = siteFiles(model ? [model] : everyRuleSet.map((each) => shippedModel(each)), {
    opponents: opponent && !usual.includes(opponent) ? [...usual, opponent] : usual,
    request: requestOf(setting, flags),
  });
  console.log((await serveFiles(files, flags.port)).url);
  console.error('Open that address in a browser. Ctrl-C stops the server.');
}

async function playInTerminal({ rules, opponent, program, model, computer }: Setting, seed?: number): Promise<void> {
  const resources = resourcesOf({ rules, model });
  const player = opponent ? await builtInPlayer(opponent.spec, resources) : program && (await createPlayer(program));
  const random = seed === undefined ? Math.random : createRandom(seed, 'play');
  const named =
    opponent ?? (program && { id: program.kind, name: program.kind === 'cmd' ? 'The program' : 'The model' });
  try {
    await new TerminalGame({ rules, opponent: named, seat: computer, player, random }, resources).run();
  } finally {
    await player?.close?.();
  }
}

function run(flags: PlayFlags): Promise<void> {
  const setting = resolveSetting(flags);
  return flags.web ? playInBrowser(setting, flags) : playInTerminal(setting, flags.seed);
}

export default defineCommand('play [player]', 'Play a game with a coach, in the terminal or the browser', OPTIONS, run);
