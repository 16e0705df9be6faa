// A line as people and spreadsheets save it: cells, quotation marks, notes, a comment.
import { parseRules, type Rules } from '../rules.ts';

/** A cell in quotation marks of any kind, or else a plain one; then what ends it. */
const CELL =
  /[^\S\t]*(?:"((?:[^"]|"")*)"|[“„]([^“”„]*)[“”]|['‘`]([^'’`]*)['’`]|([^\t,;]*?))[^\S\t]*([\t,;]|$|(?<!\S)#)/y;
/** A record's header up to the middle of a tag's text, where a spreadsheet may have split it. */
const OPEN_TAG = /^\s*v\d\S* (?:[^"|]|"(?:[^"\\]|\\.)*")*"(?:[^"\\]|\\.)*$/i;
const LONGEST_OPEN_TAG = 4096;
/** The text of a tag, which may hold braces, or else a note in braces. JSON is no note. */
const TAG_OR_NOTE = /(=("{1,2}).*?\2)|\{(?!\s*")[^{}]*\}/g;
const RULES_FIRST = /^\s*(standard|advanced)(?: rules)?:? +(?=[^\t,;g-z]{4})/i;

export function withoutNotes(text: string): string {
  return text.replace(TAG_OR_NOTE, (_, tag = ' ') => tag);
}

/** The rules that a position or a bare record names before itself, or else `rules`; and the rest of the text. */
export function splitRules(text: string, rules: Rules): [Rules, string] {
  const named = RULES_FIRST.exec(text);
  return named ? [parseRules(named[1]), text.slice(named[0].length)] : [rules, text];
}

/** The cells between tabs, commas and semicolons, up to a `#` comment. `{Notes}` and empty cells are left out. */
export function cellsOf(line: string): string[] {
  const cells: string[] = [];
  // A run of spaces would otherwise be scanned again from each of them.
  const text = withoutNotes(line).replace(/[^\S\t\n]{2,}/g, ' ');
  let open = '';
  CELL.lastIndex = 0;
  for (let found = CELL.exec(text); found; found = /[\t,;]/.test(found[5]) ? CELL.exec(text) : null) {
    // A spreadsheet keeps a cell as text by an apostrophe before it.
    const plain = open ? found[0].slice(0, found[0].length - found[5].length) : found[4]?.replace(/^'/, '');
    const cell: string = open + (found[1]?.replaceAll('""', '"') ?? found[2] ?? found[3] ?? plain);
    open = /[\t,;]/.test(found[5]) && cell.length < LONGEST_OPEN_TAG && OPEN_TAG.test(cell) ? cell + found[5] : '';
    if (!open && cell.trim() !== '') cells.push(cell.trim());
  }
  return cells;
}

/** Whether the text has a word that pieces and cells cannot spell. */
export function hasWords(text: string): boolean {
  return (text.match(/\p{L}+/gu) ?? []).some((word) => word.length > 1 && /[^a-f]/i.test(word));
}
