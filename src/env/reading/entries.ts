// The one reader of lists of positions or games, for files, streams and pasted text. By `kindOf`, a line is one of:
// - blank: it has only separators, a `#` comment or a code fence. It is passed over.
// - prose: it has words or a ruled line, and no notation. Before the first entry it is a heading, and is passed over
//   there and wherever it comes again, as in files that were joined. Anywhere else it is an entry, and so refused.
// - notation: an entry. The four rows of a grid, and the piece in hand under them, make one together.
import { InputError, located } from '../../base/errors.ts';
import { MAX_LINE_LENGTH } from '../../base/limits.ts';
import { LINE_END, unfenced } from '../../base/text.ts';
import { linkIn } from '../link.ts';
import { cellsOf, hasWords } from './cells.ts';
import { plainMarks } from './marks.ts';

/** Text that goes on for longer before its first entry is no list. */
const MOST_HEADINGS = 10;
const GRID_ROWS = 4;
const GRID_ROW = /^([0-9a-f.]{4}|[0-9a-f.]( [0-9a-f.]){3})( ?\/| (?<hand>[0-9a-f-]))?$/;
const GRID_HAND = /^(?:[a-z ]*(?:hand|piece|place)[a-z ]*[:= ] ?)?([0-9a-f-])$/;
const RULED_LINE = /^[-=_*\s]{3,}$/;
/** A line with any of these is never a heading, so a mistyped first entry is refused and not lost. */
const NOTATION = Object.values({
  recordHeader: /(^|[\t,;"])\s*v\d[\d.]* (\w+ .*\||stan|adva)/,
  boardRows: /\.{3}.?\/|\/.{4}\/.{4}\/|\.\.\W\.\./,
  pieceAndCell: /\b[0-9a-f]\W+[a-d][1-4]\b/,
  link: /\bv=\d+&/,
  actionValues: /[wdl.]{32}/,
});

function kindOf(line: string): 'blank' | 'prose' | 'notation' {
  // A single bar may be that of a record which is wrapped over lines.
  if (/^(\|[\s|]*\|\s*)?$/.test(unfenced(line))) return 'blank';
  if (cellsOf(line).length === 0 && linkIn(line) === undefined) return 'blank';
  const marks = plainMarks(line);
  return (hasWords(line) || RULED_LINE.test(line)) && !NOTATION.some((sign) => sign.test(marks)) ? 'prose' : 'notation';
}

export interface Entry {
  /** Where it begins, from 1. */
  readonly line: number;
  /** A grid's lines are joined by line ends. */
  readonly text: string;
}

/** Takes a list line by line. */
export interface Finder {
  /** The entries that the next line completes. */
  take(text: string): Entry[];
  /** What is left once the lines have ended. */
  end(): Entry[];
}

export class EntryFinder implements Finder {
  #lines = 0;
  #hasEntries = false;
  readonly #headings: Entry[] = [];
  readonly #grid: Entry[] = [];

  take(text: string): Entry[] {
    const entry = { line: ++this.#lines, text };
    if (text.length > MAX_LINE_LENGTH) return [...this.#endGrid(), entry];
    const kind = kindOf(text);
    if (kind === 'prose' && !this.#hasEntries && this.#headings.length < MOST_HEADINGS) this.#headings.push(entry);
    if (kind === 'blank' || this.#headings.some((heading) => heading.text === text)) return [];
    this.#hasEntries = true;
    return this.#joinGrid(entry);
  }

  /** Where there was nothing but headings, the first is a bad entry. */
  end(): Entry[] {
    return this.#hasEntries ? this.#endGrid() : this.#headings.slice(0, 1);
  }

  #joinGrid(entry: Entry): Entry[] {
    const words = plainMarks(cellsOf(entry.text).join(' ')).replace(/\s+/g, ' ');
    const isFull = this.#grid.length === GRID_ROWS;
    const hand = isFull && GRID_HAND.exec(words)?.[1];
    if (hand) return this.#endGrid(hand);
    const row = GRID_ROW.exec(words)?.groups;
    if (!row) return [...this.#endGrid(), entry];
    const ended = isFull ? this.#endGrid() : [];
    this.#grid.push({ ...entry, text: words });
    return row.hand ? [...ended, ...this.#endGrid()] : ended;
  }

  #endGrid(...hand: string[]): Entry[] {
    const rows = this.#grid.splice(0);
    const text = [...rows.map((row) => row.text), ...hand].join('\n');
    return rows.length === 0 ? [] : [{ line: rows[0].line, text }];
  }
}

export function* entriesIn(text: string, finder: Finder = new EntryFinder()): Generator<Entry> {
  for (const line of text.split(LINE_END)) yield* finder.take(line);
  yield* finder.end();
}

/** What `parse` makes of an entry; a complaint names its `place`. */
export function parseEntry<T>(place: string, text: string, parse: (text: string) => T): T {
  return located(place, () => {
    if (text.length > MAX_LINE_LENGTH) throw new InputError(`the line is longer than ${MAX_LINE_LENGTH} characters`);
    return parse(text);
  });
}
