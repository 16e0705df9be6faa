// Cuts a line, as people and spreadsheets save it, into a record's header, cells and remarks.
import { parseRules, type Rules } from '../rules.ts';

/** Neither a link nor a spreadsheet's error begins a comment. */
const COMMENT = /^#(?!v=\d|N\/A|DIV\/0!|(?:REF|VALUE|NUM|NULL)!|NAME\?).*/s;
/** A cell in quotation marks, a comment to the end of the line, or a plain cell; then the separator. */
const CELL = new RegExp(
  String.raw`^[^\S\t]*(?:"((?:[^"]|"")*)" *(?=[\t,;|#]|$)|(${COMMENT.source.slice(1)}|#?(?:\{[^{}]*\}|[^\t,;|#]|(?<=\S)#|#v=)*))[\t,;|]?`,
  's',
);
const QUOTED_CELLS = /(?<=^|[\t,;|])"((?:[^"]|"")*)"(?= *(?:[\t,;|#]|$))/g;
const OUTER_QUOTES = /^["'`“„‘]|["'`“”’]$/g;
/** JSON is no note. */
export const BRACED_NOTES = /\{(?!\s*")[^{}]*\}/g;
const HEADER_START = /^[^\S\t]*["'`“„‘]?v\d[\d.]*\W+(stan|adva|\w+\s+\S{4}\/)/i;
/** A header ends at its bar, or at a separator if a spreadsheet took the bar. Its names may hold either. */
const HEADER = /^(?:[^"|]|"(?:[^"\\]|\\.)*")*\||^(?:[^"\t,;]|"(?:[^"\\]|\\.)*")*(?=[\t,;])|^.*/s;
const RULES_FIRST = /^\s*(standard|advanced)(?: rules)?:? +/i;

/** The rules that a position or a bare record names before itself, and the rest of the text. */
export function splitRules(text: string): [Rules | undefined, string] {
  const named = RULES_FIRST.exec(text);
  return named ? [parseRules(named[1]), text.slice(named[0].length)] : [undefined, text];
}

/** The remarks are comments, `{notes}` and any cells before a header. Empty cells are not listed. */
export function cellsOf(line: string): { header?: string; cells: string[]; remarks: string[] } {
  const [cells, remarks]: string[][] = [[], []];
  let header: string | undefined;
  for (let rest = line; rest !== ''; ) {
    if (!header && HEADER_START.test(rest)) {
      rest = rest.trimStart();
      // A spreadsheet may have cut the header into several cells, at the commas in a name.
      if (rest.startsWith('"')) rest = rest.replace(QUOTED_CELLS, (_, cell) => cell.replaceAll('""', '"'));
      rest = rest.replace(/^\W/, '');
      [header] = HEADER.exec(rest) as RegExpExecArray;
      rest = rest.slice(header.length);
      remarks.push(...cells.splice(0));
    }
    const [typed, quoted, plain] = CELL.exec(rest) as RegExpExecArray;
    rest = rest.slice(typed.length);
    const text = quoted?.replaceAll('""', '"') ?? plain;
    const isComment = COMMENT.test(text);
    remarks.push(...(isComment ? [text.trim()] : (text.match(BRACED_NOTES) ?? [])));
    const cell = isComment ? '' : text.replace(BRACED_NOTES, ' ').trim().replace(OUTER_QUOTES, '').trim();
    if (cell) cells.push(cell.replace(/[^\S\n]+/g, ' '));
  }
  return { header, cells, remarks };
}
