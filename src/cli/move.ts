import { formatPosition } from '../env/notation.ts';
import { parseRules } from '../env/rules.ts';
import { DEFAULT_SEED } from '../eval/settings.ts';
import { asking, nthQuestion } from '../eval/trials.ts';
import { createPlayer, type PlayerOptions, resolvePlayer } from '../node/player-spec.ts';
import { readPositions } from '../node/position-input.ts';
import { print, warn } from './judging-output.ts';

interface MoveArguments extends PlayerOptions {
  readonly player: string;
  readonly position?: string;
  readonly file?: string;
  readonly seed?: number;
}

export async function runMove(options: MoveArguments): Promise<void> {
  // As a `cmd:` player, this command is told the rules like any other program.
  const inherited = process.env.QUARTO_RULES ? parseRules(process.env.QUARTO_RULES) : undefined;
  const source = resolvePlayer(options.player, { ...options, rules: options.rules ?? inherited, warn });
  const player = await createPlayer(source);
  const ask = asking(player);
  let index = 0;
  try {
    for await (const position of readPositions({ ...options, rules: source.rules })) {
      const { action } = await ask(nthQuestion(position, options.seed ?? DEFAULT_SEED, index++));
      print(`${formatPosition(position)}\t${action}`);
    }
  } finally {
    await player.close?.();
  }
}
