import { InputError } from '../../base/errors.ts';
import { formatPosition } from '../../env/notation.ts';
import { analyzeWith } from '../../eval/accuracy/analysis.ts';
import { resolvePlayer, withPlayer } from '../../eval/players/player-spec.ts';
import { formatAnalysis } from '../analysis-display.ts';
import { defineCommand, type Flags, workersOption } from '../options.ts';
import { note, print, printable, warn } from '../output.ts';
import { inheritedRules, jsonOption, PLAYER_ARGUMENT, PLAYER_OPTIONS, POSITION_ARGUMENT } from '../player-options.ts';
import { positionsIn } from '../position-input.ts';

const OPTIONS = {
  player: PLAYER_ARGUMENT,
  position: { ...POSITION_ARGUMENT, demandOption: true },
  json: jsonOption,
  ...PLAYER_OPTIONS,
  workers: { ...workersOption, describe: 'Has no effect on a single position' },
} as const;

async function run(options: Flags<typeof OPTIONS>): Promise<void> {
  const source = resolvePlayer(options.player, { ...options, rules: options.rules ?? inheritedRules(), warn, note });
  const { name, rules } = source;
  const [position, ...others] = positionsIn(options.position, rules);
  if (others.length > 0) throw new InputError(`give one position, not ${others.length + 1}`);
  const analysis = await withPlayer(source, (player) => analyzeWith(player, position, options.seed));
  if (options.json) print(JSON.stringify({ player: name, rules, position: formatPosition(position), ...analysis }));
  else print(...formatAnalysis(printable(name), position, analysis));
}

export default defineCommand(
  'analyze <player> <position>',
  "Show what a player's search makes of each action, beside its exact value",
  OPTIONS,
  run,
);
