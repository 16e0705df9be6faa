import { formatPosition } from '../../env/notation.ts';
import { DEFAULT_SEED } from '../../eval/defaults.ts';
import { moverOf, nthMoveRequest } from '../../eval/players/move-request.ts';
import { resolvePlayer, withPlayer } from '../../eval/players/player-spec.ts';
import { defineCommand, type Flags, textOption, workersOption } from '../options.ts';
import { note, print, warn } from '../output.ts';
import { inheritedRules, PLAYER_ARGUMENT, PLAYER_OPTIONS, POSITION_ARGUMENT } from '../player-options.ts';
import { readPositions } from '../position-input.ts';

const OPTIONS = {
  player: PLAYER_ARGUMENT,
  position: POSITION_ARGUMENT,
  file: textOption('A file with one position a line'),
  ...PLAYER_OPTIONS,
  workers: { ...workersOption, describe: 'Has no effect: positions are answered one by one' },
} as const;

async function run(options: Flags<typeof OPTIONS>): Promise<void> {
  const source = resolvePlayer(options.player, { ...options, rules: options.rules ?? inheritedRules(), warn, note });
  await withPlayer(source, async (player) => {
    let index = 0;
    for await (const position of readPositions({ ...options, rules: source.rules })) {
      const { action } = await moverOf(player)(nthMoveRequest(position, options.seed ?? DEFAULT_SEED, index++));
      print(`${formatPosition(position)}\t${action}`);
    }
  });
}

export default defineCommand(
  'move <player> [position]',
  "Print a player's action in one position, or in each line of a file or of standard input",
  OPTIONS,
  run,
);
