// The one reader of lists of games, for files, streams and pasted text. A list has a game on each line, unless it is
// a single game written over several. A text with more moves than one game can have is never that. Otherwise:
// 1. If its lines join into a legal game, it is that game.
// 2. If no line holds more than a turn, or the second goes on with the moves' numbers, it is a game with a fault.
// 3. Else it is a list.
// Where both readings remain possible, a warning says which was taken.

import { InputError, messageOf, unlessRefused } from '../../base/errors.ts';
import { MAX_LINE_LENGTH } from '../../base/limits.ts';
import { linkIn } from '../link.ts';
import { type GameRecord, resultOf } from '../record.ts';
import type { Rules } from '../rules.ts';
import { type Entry, EntryFinder, type Finder } from './entries.ts';
import { readMoves } from './moves.ts';
import { looksLikePosition, parseGameLine, recordText } from './rows.ts';

/** A game has 16 placements and 32 moves. The rest is room for slips. */
const MOST_CELLS = 20;
const MOST_LINES = 40;
const CELL_NAME = /[a-d][1-4]\b/gi;
const BEFORE_MOVES = /^(.*\||standard|advanced)/is;
const OPEN_CELL = /^([^"]*"[^"]*")*[^"]*"[^"]*$/;
const OWN_END = /\*\W*$/;

/** The bare moves of each line are joined, so comments and other columns do not come between them. */
function joined(lines: readonly Entry[]): Entry {
  return { line: lines[0].line, text: lines.map(({ text }) => recordText(text)).join('\n') };
}

function looksLikeOneGame(lines: readonly Entry[]): boolean {
  if (lines.some(({ text }) => looksLikePosition(text)) || OWN_END.test(lines[0].text)) return false;
  const moves = lines.map(({ text }) => unlessRefused(() => readMoves(recordText(text).replace(BEFORE_MOVES, ''))));
  return moves.every((each) => each && each.words.length <= 2) || moves[1]?.goesOnFrom !== undefined;
}

export class GameFinder implements Finder {
  readonly #entries = new EntryFinder();
  /** The first entries, for as long as they could be one game. */
  #held?: Entry[] = [];

  constructor(
    private readonly rules: Rules,
    /** Names a line in a message. */
    private readonly placeOf: (line: number) => string,
    private readonly warn: (message: string) => void = () => {},
  ) {}

  take(text: string): Entry[] {
    return this.#entries.take(text).flatMap((entry) => this.#hold(entry));
  }

  end(): Entry[] {
    return [...this.#entries.end().flatMap((entry) => this.#hold(entry)), ...this.#decide()];
  }

  #hold(entry: Entry): Entry[] {
    const held = this.#held;
    if (!held) return [entry];
    if (entry.text.length > MAX_LINE_LENGTH || linkIn(entry.text) !== undefined) return [...this.#release(), entry];
    // Such as a game that was saved to the file later.
    if (held.length > 0 && /^v\d/i.test(recordText(entry.text))) return [...this.#decide(), entry];
    held.push(entry);
    const cells = joined(held).text.match(CELL_NAME)?.length ?? 0;
    return held.length > MOST_LINES || cells > MOST_CELLS ? this.#release() : [];
  }

  #release(): Entry[] {
    const held = this.#held ?? [];
    this.#held = undefined;
    return held;
  }

  #read({ text }: Entry): GameRecord | InputError {
    try {
      return parseGameLine(text, this.rules);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }

  #decide(): Entry[] {
    const lines = this.#release();
    if (lines.length < 2) return lines;
    const isBegunGame = (read: GameRecord | InputError): boolean =>
      !(read instanceof InputError) && read.actions.length > 0 && resultOf(read) === undefined;
    const isOneGame = looksLikeOneGame(lines);
    const isInDoubt = !isOneGame && lines.every((line) => !OWN_END.test(line.text) && isBegunGame(this.#read(line)));
    const whole = this.#read(joined(lines));
    const doubt = `${this.placeOf(lines[0].line)}: these ${lines.length} lines are read as`;
    if (!(whole instanceof InputError)) {
      if (isInDoubt && isBegunGame(whole)) this.warn(`${doubt} one game; if each is a game, end it with "*"`);
      return [joined(lines)];
    }
    // A spreadsheet's cell with line breaks, or a grid whose last row has a column after it, reads only as it was typed.
    const typed = { ...lines[0], text: lines.map(({ text }) => text).join('\n') };
    const isRead = (entry: Entry): boolean => !(this.#read(entry) instanceof InputError);
    if ((OPEN_CELL.test(lines[0].text) || !lines.some(isRead)) && isRead(typed)) return [typed];
    if (!isOneGame && !isInDoubt) return lines;
    // The fault is on the line with which it first shows.
    const at = lines.findIndex((_, last) => messageOf(this.#read(joined(lines.slice(0, last + 1)))) === whole.message);
    const fault = `${this.placeOf(lines[at].line)}: ${messageOf(whole.cause ?? whole)}`;
    if (isOneGame)
      throw new InputError(`${fault} (the lines are read as one game; if each is a game, end it with "*")`);
    this.warn(`${doubt} unfinished games, since as one game they fail at ${fault}`);
    return lines;
  }
}
