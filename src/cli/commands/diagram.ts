import { InputError, quote } from '../../base/errors.ts';
import { entriesIn } from '../../env/reading/entries.ts';
import { GameFinder } from '../../env/reading/games.ts';
import { parseGameLine } from '../../env/reading/rows.ts';
import { positionsOf } from '../../env/record.ts';
import { drawBoard } from '../../figures/board.ts';
import { OutputFile } from '../../node/output-file.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { defineCommand, type Flags, rulesOption, textOption } from '../options.ts';
import { print, warn } from '../output.ts';
import { POSITION_ARGUMENT } from '../player-options.ts';

const OPTIONS = {
  position: { ...POSITION_ARGUMENT, demandOption: true },
  out: textOption('The file to write (default: standard output)'),
  rules: rulesOption,
} as const;

async function run({ position, out, rules = 'standard' }: Flags<typeof OPTIONS>): Promise<void> {
  const entries = [...entriesIn(position, new GameFinder(rules, undefined, warn))];
  const games = entries.map((entry) => parseGameLine(entry, rules));
  if (games.length !== 1) throw new InputError(`${quote(position)} holds ${games.length} positions or games, not one`);
  const [last] = positionsOf(games[0]).slice(-1);
  const { nodeDom } = await import('../../report/results/html.ts');
  const drawing = drawBoard(nodeDom, last).outerHTML;
  if (out === undefined) return print(drawing);
  const file = await OutputFile.claim(out, FILE_KINDS.diagram);
  await file.write(`${drawing}\n`);
  if (!file.isStream) print(out);
}

export default defineCommand('diagram <position>', 'Draw a position, or the end of a game, as SVG', OPTIONS, run);
