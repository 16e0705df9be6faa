// The grammar of a list of games. A header, or rules on the line itself, begin a game. The first rule that fits says
// what the lines up to the next such beginning are:
// 1. One game, if they join into a legal one.
// 2. A game each, if the first is complete, or they have more moves than a game can.
// 3. One game with a slip, which is refused, if at most one move comes twice or most lines have at most a turn.
// 4. A game each.
// Where unfinished games leave a doubt, a note says which reading was taken.
import { InputError, messageOf, unlessRefused } from '../../base/errors.ts';
import { type GameRecord, parseRecord, resultOf } from '../record.ts';
import type { Rules } from '../rules.ts';
import { splitRules } from './cells.ts';
import { type Entry, EntryFinder } from './entries.ts';
import { readMoves } from './moves.ts';

/** A game has 32 moves. The rest is room for slips. */
const MOST_MOVES = 40;
const ADVICE = 'if each is a game, end it with "*"';

function movesOf({ text }: Entry): string {
  return splitRules(text)[1].replace(/^.*\|/, '');
}

function joined([first, ...later]: readonly Entry[]): Entry {
  return { ...first, text: [first.text, ...later.map(movesOf)].join('\n') };
}

function hasOneSlip(lines: readonly Entry[]): boolean {
  const words = lines.map((line) => unlessRefused(() => readMoves(movesOf(line).toLowerCase()).words) ?? []);
  const moves = words.flat();
  const repeats = moves.length - new Set(moves).size;
  const shortLines = words.filter((line) => line.length <= 2).length;
  return moves.length <= MOST_MOVES && (repeats <= 1 || shortLines > lines.length / 2);
}

export class GameFinder extends EntryFinder {
  /** The lines that may yet be one game. It is undefined while they are known to be a game each. */
  #held?: Entry[] = [];

  constructor(
    private readonly rules: Rules,
    ...source: ConstructorParameters<typeof EntryFinder>
  ) {
    super(...source);
  }

  override take(text: string): Entry[] {
    return super.take(text).flatMap((entry) => this.#hold(entry));
  }

  override end(): Entry[] {
    return [...super.end().flatMap((entry) => this.#hold(entry)), ...this.#decide()];
  }

  #hold(entry: Entry): Entry[] {
    const goesOn = entry.kind === 'moves' || entry.kind === 'prose';
    const ended = goesOn ? [] : this.#decide();
    if (entry.kind === 'record') this.#held = [];
    if (!this.#held) return [...ended, entry];
    return this.#held.push(entry) > MOST_MOVES ? this.#decide() : ended;
  }

  #read({ text }: Entry): GameRecord | InputError {
    try {
      return parseRecord(text, this.rules);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }

  #decide(): Entry[] {
    const lines = this.#held ?? [];
    this.#held = undefined;
    if (lines.length < 2) return lines;
    const [whole, first] = [this.#read(joined(lines)), this.#read(lines[0])];
    const doubt = `${this.placeOf(lines[0].line)}: these lines are read as`;
    if (!(whole instanceof InputError)) {
      const hasLongLines = whole.actions.length > 2 * lines.length;
      if (hasLongLines && resultOf(whole) === undefined) this.warn(`${doubt} one game; ${ADVICE}`);
      return [joined(lines)];
    }
    if (lines[0].text.endsWith('*') || (!(first instanceof InputError) && resultOf(first) !== undefined)) return lines;
    // The fault is on the line with which it first shows.
    const at = lines.findIndex((_, last) => messageOf(this.#read(joined(lines.slice(0, last + 1)))) === whole.message);
    const fault = `${this.placeOf(lines[at].line)}: ${whole.message}`;
    if (hasOneSlip(lines)) throw new InputError(`${fault} (the lines are read as one game; ${ADVICE})`);
    if (!(first instanceof InputError)) this.warn(`${doubt} unfinished games, since as one game they fail at ${fault}`);
    return lines;
  }
}
