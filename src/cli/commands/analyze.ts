import { formatPosition } from '../../env/notation.ts';
import { type AnalysisOptions, analyzeWith } from '../../eval/accuracy/analysis.ts';
import { createPlayer, type PlayerOptions, resolvePlayer } from '../../eval/players/player-spec.ts';
import { formatAnalysis } from '../analysis-display.ts';
import { type Command, workersOption } from '../options.ts';
import { print, printable, warn } from '../output.ts';
import { inheritedRules, jsonOption, PLAYER, PLAYER_OPTIONS, POSITION } from '../player-options.ts';
import { readPositions } from '../position-input.ts';

interface AnalyzeArguments extends AnalysisOptions, PlayerOptions {
  readonly player: string;
  readonly position: string;
  readonly json?: boolean;
}

async function runAnalyze(options: AnalyzeArguments): Promise<void> {
  const source = resolvePlayer(options.player, { ...options, rules: options.rules ?? inheritedRules(), warn });
  const { name, rules } = source;
  const { value: position } = await readPositions({ position: options.position, rules }).next();
  const player = await createPlayer(source);
  try {
    const analysis = await analyzeWith(player, position, options.seed);
    if (options.json) print(JSON.stringify({ player: name, rules, position: formatPosition(position), ...analysis }));
    else print(...formatAnalysis(printable(name), position, analysis));
  } finally {
    await player.close?.();
  }
}

export const register: Command = (parser) =>
  parser.command(
    'analyze <player> <position>',
    "Show what a player's search makes of each action, beside its exact value",
    (command) =>
      command
        .positional('player', PLAYER)
        .positional('position', { ...POSITION, demandOption: true })
        .options({
          json: jsonOption,
          ...PLAYER_OPTIONS,
          workers: { ...workersOption, describe: 'Has no effect on a single position' },
        }),
    (flags) => runAnalyze(flags),
  );
