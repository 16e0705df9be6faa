// The grammar of a list, for files, streams and pasted text. lines.ts says what each line is.
// - Prose before the first entry is a heading. It is left out there, and wherever it comes again, as in files that
//   were joined. Any other prose is an entry, and so refused.
// - A line of rules holds for the entries under it that name none.
// - Four rows are one entry, with the piece in hand above or under them; between two grids it goes to the nearer.
// - A header that is wrapped over lines is one entry.
// One note at the end quotes what was left out.
import { InputError, located, quote } from '../../base/errors.ts';
import { LINE_END } from '../../base/text.ts';
import { splitRules } from './cells.ts';
import { type Line, readLine } from './lines.ts';

/** Text that goes on for longer before its first entry is no list. */
const MOST_HEADINGS = 10;
const HEADER_WITHOUT_BAR = /^v\d[^|]{0,500}$/i;
export const LONE_PIECE = /^\S\.?$/;
/** Of the lines that leave out equally many texts, this many are quoted. A slip among columns leaves out one more. */
const MOST_QUOTED = 20;

/** An entry's `text` is its notation alone, and `line` is where it begins, from 1. */
export type Entry = Omit<Line, 'leftOut'> & { readonly line: number };

/** Takes a list line by line, and gives the entries that each line completes. */
export class EntryFinder {
  #lines = 0;
  #hasEntries = false;
  #rules = '';
  #hand?: Entry;
  #header?: Entry;
  readonly #rows: Entry[] = [];
  readonly #headings: Entry[] = [];
  readonly #quoted: { count: number; quotes: string }[] = [];
  #unquoted = 0;

  constructor(
    protected readonly placeOf = (line: number): string => `line ${line}`,
    protected readonly warn: (message: string) => void = () => {},
  ) {}

  take(next: string): Entry[] {
    const line = this.#header?.line ?? this.#lines + 1;
    const typed = this.#header ? `${this.#header.text} ${next}` : next;
    this.#lines++;
    const { kind, text, leftOut } = located(this.placeOf(line), () => readLine(typed));
    const entry = { line, kind, text };
    const isHeading = kind === 'prose' && !this.#hasEntries && this.#headings.length < MOST_HEADINGS;
    if (isHeading) this.#headings.push(entry);
    this.#leaveOut(isHeading ? [text, ...leftOut] : leftOut);
    if (kind === 'blank' || this.#headings.some((heading) => heading.text === text)) return [];
    if (kind === 'rules') {
      const ended = this.#rows.length > 0 ? this.#endGrid() : [];
      this.#rules = `${text} `;
      // The header of a suite needs no note.
      if (!/^\W*#/.test(typed))
        this.warn(`${this.placeOf(line)}: ${quote(typed)} sets the rules of the lines under it`);
      return ended;
    }
    this.#hasEntries = true;
    this.#header = kind === 'record' && HEADER_WITHOUT_BAR.test(text) ? entry : undefined;
    return this.#header ? this.#endGrid() : this.#add(entry);
  }

  /** Where there was nothing but headings, the first is a bad entry. */
  end(): Entry[] {
    if (!this.#hasEntries && this.#headings.length > 0) return this.#headings.slice(0, 1);
    const rest = this.#unquoted > 0 ? `; and the like on ${this.#unquoted} more lines` : '';
    if (this.#quoted.length > 0) this.warn(this.#quoted.map(({ quotes }) => quotes).join('; ') + rest);
    return this.#header ? [this.#header] : this.#endGrid();
  }

  #leaveOut(texts: readonly string[]): void {
    if (texts.length === 0) return;
    const place = this.#quoted.length === 0 ? `${this.placeOf(this.#lines)}: left out` : `line ${this.#lines}:`;
    if (this.#quoted.filter(({ count }) => count === texts.length).length === MOST_QUOTED) this.#unquoted++;
    else this.#quoted.push({ count: texts.length, quotes: `${place} ${texts.map(quote).join(', ')}` });
  }

  #add(entry: Entry): Entry[] {
    const { kind, text, line } = entry;
    const [rows, hand] = [this.#rows.length, this.#hand];
    if (rows === 4 && !hand && (kind === 'hand' || LONE_PIECE.test(text))) {
      this.#hand = entry;
      return line === this.#rows[3].line + 1 ? this.#endGrid() : [];
    }
    const handIsAbove = kind === 'row' && hand?.kind === 'hand' && hand.line === line - 1;
    if (handIsAbove) this.#hand = undefined;
    const ended = (kind === 'row' && rows < 4) || (kind === 'position' && rows === 0) ? [] : this.#endGrid();
    if (handIsAbove) this.#hand = hand;
    if (kind === 'hand') this.#hand = entry;
    else if (kind === 'row' || kind === 'position') this.#rows.push(entry);
    else ended.push(kind === 'moves' ? { ...entry, text: this.#rules + text } : entry);
    return kind === 'position' ? [...ended, ...this.#endGrid()] : ended;
  }

  #endGrid(): Entry[] {
    const [rows, hand] = [this.#rows.splice(0), this.#hand];
    this.#hand = undefined;
    if (rows.length === 0 && hand)
      throw new InputError(`${this.placeOf(hand.line)}: this piece in hand has no board under it`);
    const text = [...rows, ...(hand ? [hand] : [])].map((part) => part.text).join('\n');
    return rows.length === 0 ? [] : [{ ...rows[0], text: splitRules(text)[0] ? text : this.#rules + text }];
  }
}

export function* entriesIn(text: string, finder = new EntryFinder()): Generator<Entry> {
  for (const line of text.split(LINE_END)) yield* finder.take(line);
  yield* finder.end();
}
