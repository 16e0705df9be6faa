import { parseGameLine } from '../../env/reading/rows.ts';
import { positionsOf } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { drawBoard } from '../../figures/board.ts';
import { OutputFile } from '../../node/output-file.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { type Command, rulesOption, textOption } from '../options.ts';
import { print } from '../output.ts';
import { POSITION } from '../player-options.ts';

interface DiagramArguments {
  readonly position: string;
  readonly out?: string;
  readonly rules?: Rules;
}

async function runDiagram({ position, out, rules = 'standard' }: DiagramArguments): Promise<void> {
  const [last] = positionsOf(parseGameLine(position, rules)).slice(-1);
  const { nodeDom } = await import('../../report/results/html.ts');
  const drawing = drawBoard(nodeDom, last).outerHTML;
  if (out === undefined) return print(drawing);
  const file = await OutputFile.claim(out, FILE_KINDS.diagram);
  await file.write(`${drawing}\n`);
  if (!file.isStream) print(out);
}

export const register: Command = (parser) =>
  parser.command(
    'diagram <position>',
    'Draw a position, or the end of a game, as SVG',
    (command) =>
      command
        .positional('position', { ...POSITION, demandOption: true })
        .options({ out: textOption('The file to write (default: standard output)'), rules: rulesOption }),
    (flags) => runDiagram(flags),
  );
