import { MAX_OPENING } from '../../env/opening.ts';
import { DEFAULT_GAMES, DEFAULT_OPENING, DEFAULT_SIMULATIONS, LADDER, MAX_GAMES } from '../../eval/settings.ts';
import {
  type Command,
  integerOption,
  moveTimeOption,
  rulesOption,
  seedOption,
  textOption,
  workersOption,
} from '../options.ts';

const PLAYER = {
  type: 'string',
  demandOption: true,
  describe: 'random, safe, minimax:D, mcts:N, net:N, net:N:PATH, perfect, champion or cmd:COMMAND',
} as const;

const PLAYER_OPTIONS = {
  rules: rulesOption,
  seed: seedOption,
  workers: workersOption,
  'move-time': moveTimeOption,
};

const SUITE_OPTIONS = {
  suite: textOption('A file of solved positions (default: the shipped test suite)'),
  positions: integerOption('positions', 1, 1e9, 'Use only this many positions, from the start of the suite'),
};

const opening = integerOption(
  'opening',
  0,
  MAX_OPENING,
  `Random safe actions that start each pair of games (default: ${DEFAULT_OPENING})`,
);
const json = { type: 'boolean', describe: 'Print one JSON object' } as const;

const arena: Command = (parser) =>
  parser.command(
    'arena <a> <b>',
    'Play a match between two players',
    (command) =>
      command
        .positional('a', PLAYER)
        .positional('b', { ...PLAYER, describe: 'The opponent' })
        .options({
          games: integerOption('games', 1, MAX_GAMES, `How many games (default: ${DEFAULT_GAMES})`),
          opening,
          records: textOption('Save the games in this file, one a line'),
          json,
          ...PLAYER_OPTIONS,
        }),
    async (options) => (await import('../arena.ts')).runArena(options),
  );

const accuracy: Command = (parser) =>
  parser.command(
    'accuracy <player>',
    "Count a player's mistakes on solved positions",
    (command) =>
      command.positional('player', PLAYER).options({
        ...SUITE_OPTIONS,
        missed: { type: 'boolean', describe: 'List the missed positions, each with the action taken' },
        json,
        ...PLAYER_OPTIONS,
      }),
    async (options) => (await import('../accuracy.ts')).runAccuracy(options),
  );

const evaluate: Command = (parser) =>
  parser.command(
    'evaluate <players..>',
    'Measure scores, accuracy and time per move of players or whole runs',
    (command) =>
      command
        .positional('players', {
          ...PLAYER,
          array: true,
          describe: "Players, models' paths, or runs' checkpoint folders; the first is compared with the others",
        })
        .options({
          against: {
            type: 'string',
            array: true,
            requiresArg: true,
            describe: `An opponent; repeat it for more (default: ${LADDER.join(', ')})`,
          },
          csv: textOption('Also write the results to this file'),
          games: integerOption('games', 0, MAX_GAMES, `Games against each opponent (default: ${DEFAULT_GAMES})`),
          opening,
          ...SUITE_OPTIONS,
          simulations: integerOption('simulations', 0, 1e9, `For runs and paths (default: ${DEFAULT_SIMULATIONS})`),
          every: integerOption('every', 1, 1e9, 'Of a run, take only every Nth checkpoint and the last'),
          ...PLAYER_OPTIONS,
        }),
    async (options) => (await import('../evaluate.ts')).runEvaluate(options),
  );

const move: Command = (parser) =>
  parser.command(
    'move <player> [position]',
    "Print a player's action in one position, or in each line of a file or of standard input",
    (command) =>
      command
        .positional('player', PLAYER)
        .positional('position', { type: 'string', describe: 'Such as ".b5./..../..e./.f8. 7"' })
        .options({
          file: textOption('A file with one position a line'),
          ...PLAYER_OPTIONS,
          workers: { ...workersOption, describe: 'Has no effect: positions are answered one by one' },
        }),
    async (options) => (await import('../move.ts')).runMove(options),
  );

const review: Command = (parser) =>
  parser.command(
    'review <file>',
    'Show the first losing action of each saved game',
    (command) =>
      command
        .positional('file', { type: 'string', demandOption: true, describe: 'Game records, one a line' })
        .options({ rules: { ...rulesOption, describe: 'For records without a header' }, workers: workersOption }),
    async (options) => (await import('../review.ts')).runReview(options),
  );

export const JUDGING_COMMANDS: readonly Command[] = [arena, accuracy, evaluate, move, review];
