// What the commands that judge players have in common.

import { MAX_SIMULATIONS } from '../base/limits.ts';
import { MAX_OPENING } from '../env/opening.ts';
import { parseRules, type Rules } from '../env/rules.ts';
import { DEFAULT_OPENING, DEFAULT_SIMULATIONS } from '../eval/defaults.ts';
import { integerOption, moveTimeOption, rulesOption, seedOption, textOption, workersOption } from './options.ts';

export const PLAYER_ARGUMENT = {
  type: 'string',
  demandOption: true,
  describe:
    "random, safe, minimax:D, mcts:N, net:N, net:N:PATH, zero:N, control:N:PATH, perfect, champion, cmd:COMMAND, a level or a model's path",
} as const;

export const POSITION_ARGUMENT = { type: 'string', describe: 'Such as ".b5./..../..e./.f8. 7"' } as const;

/** As a `cmd:` player, a command is told the rules like any other program. */
export function inheritedRules(): Rules | undefined {
  return process.env.QUARTO_RULES ? parseRules(process.env.QUARTO_RULES) : undefined;
}

export const PLAYER_OPTIONS = {
  rules: rulesOption,
  seed: seedOption,
  workers: workersOption,
  'move-time': moveTimeOption,
};

export const SUITE_OPTIONS = {
  suite: textOption('A file of solved positions, or a shipped suite: test (the default), sharp or validation'),
  positions: integerOption('positions', 1, 1e9, 'Use only this many positions, from the start of the suite'),
};

export const openingOption = integerOption(
  'opening',
  0,
  MAX_OPENING,
  `Random safe actions that start each pair of games (default: ${DEFAULT_OPENING})`,
);

export const simulationsOption = integerOption(
  'simulations',
  0,
  MAX_SIMULATIONS,
  `For runs and paths (default: ${DEFAULT_SIMULATIONS})`,
);

export const RECORDS_OPTIONS = {
  records: textOption('Save the games in this file as they end, one a line'),
  resume: { type: 'boolean', describe: 'Keep the games that --records holds, and play the rest' },
} as const;

export const htmlOption = textOption('Also write a page with figures to this file');

export const jsonOption = { type: 'boolean', describe: 'Print one JSON object' } as const;
