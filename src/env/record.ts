import { InputError, located, messageOf, quote, unlessRefused, wrongArgument } from '../base/errors.ts';
import { actionName, formatPosition, parseAction, parsePosition } from './notation.ts';
import { emptyPosition, isOver, outcome, type Position, play, type Seat } from './position.ts';
import { BRACED_NOTES, splitRules } from './reading/cells.ts';
import { type Moves, readMoves } from './reading/moves.ts';
import { parseRules, RULE_SETS, type Rules } from './rules.ts';

/** The end of a game that did not end on the board. */
export interface Forfeit {
  /** The seat that lost. */
  readonly seat: Seat;
  readonly cause: string;
}

export interface GameRecord {
  readonly start: Position;
  readonly actions: readonly number[];
  /** By seat. */
  readonly names?: readonly [string, string];
  readonly forfeit?: Forfeit;
}

const PLAIN_VERSION = 'v1';
/** `v1` with tags after its position. */
const TAGGED_VERSION = 'v1.1';
const SEAT_TAGS = ['first', 'second'];
const TAGS = [...SEAT_TAGS, 'result', 'forfeit', 'cause'];
const RESULTS = { 0: '1-0', 1: '0-1', draw: '1/2-1/2' };
const CUT_SHORT = '; was the line cut short?';

/** All before the first bar that is outside quotation marks. */
const HEADER = /^(?:[^"|]|"(?:[^"\\]|\\.)*")*(?=\|)/;
const TAG = /\s([a-z]+)=("(?:[^"\\]|\\.)*"|[^\s"]+)/gi;

type Tags = Readonly<Record<string, string | undefined>>;

export function requireRecord(record: GameRecord): GameRecord {
  if (!Array.isArray(record?.actions)) throw wrongArgument(record, 'a game record', 'parseRecord makes one from text');
  return record;
}

/** Every position of the game, from its start to its last. */
export function positionsOf(record: GameRecord): Position[] {
  const positions = [record.start];
  for (const action of record.actions) positions.push(play(positions[positions.length - 1], action));
  return positions;
}

/** The winner's seat, on the board or by forfeit; a draw; or `undefined` for an unfinished game. */
export function resultOf(record: GameRecord): Seat | 'draw' | undefined {
  if (record.forfeit) return record.forfeit.seat === 0 ? 1 : 0;
  return outcome(positionsOf(record)[record.actions.length]);
}

/** A JSON string without a bar or any kind of line break, so that tools can split records at those. */
function formatText(text: string): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[|\u007f-\u009f\u2028\u2029]/g, escaped);
}

function formatTags(record: GameRecord): string[] {
  const { names, forfeit } = record;
  if (!names && !forfeit) return [];
  const result = resultOf(record);
  return [
    ...(names ?? []).map((name, seat) => `${SEAT_TAGS[seat]}=${formatText(name)}`),
    ...(result === undefined ? [] : [`result=${RESULTS[result]}`]),
    ...(forfeit ? [`forfeit=${SEAT_TAGS[forfeit.seat]}`, `cause=${formatText(forfeit.cause)}`] : []),
  ];
}

/** One line: `v1`, which every release reads, unless there are names or a forfeit to keep. */
export function formatRecord(record: GameRecord): string {
  const { start, actions } = requireRecord(record);
  const tags = formatTags(record);
  const version = tags.length > 0 ? TAGGED_VERSION : PLAIN_VERSION;
  return [version, start.rules, formatPosition(start), ...tags, '|', ...actions.map(actionName)].join(' ');
}

function parseTags(header: string): Tags {
  const tags: Record<string, string> = {};
  for (const [, typed, value] of header.matchAll(TAG)) {
    const tag = typed.toLowerCase();
    if (!TAGS.includes(tag)) throw new InputError(`unknown tag ${quote(typed)}; the tags are ${TAGS.join(', ')}`);
    if (tag in tags) throw new InputError(`the tag "${tag}" appears twice`);
    try {
      tags[tag] = value.startsWith('"') ? JSON.parse(value.replace(/\\./g, (pair) => pair.toLowerCase())) : value;
    } catch {
      throw new InputError(`the tag "${tag}" is not a JSON string; write a backslash as \\\\`);
    }
  }
  return tags;
}

function parseHeader(header: string): { start: Position; tags: Tags } {
  const [version, rules = '', ...position] = header.replace(TAG, '').trim().split(/\s+/);
  if (![PLAIN_VERSION, TAGGED_VERSION].includes(version.toLowerCase())) {
    throw new InputError(
      `unknown record version ${quote(version)}; this release reads "v1 RULES POSITION | ..." and ${TAGGED_VERSION}`,
    );
  }
  return { tags: parseTags(header), start: parsePosition(position.join(' '), parseRules(rules)) };
}

function namesOf({ first, second }: Tags): Pick<GameRecord, 'names'> {
  if (first !== undefined && second !== undefined) return { names: [first, second] };
  if (first !== second) throw new InputError('name both players, as in first="A" second="B", or neither');
  return {};
}

function forfeitOf({ forfeit, cause }: Tags, last: Position): Pick<GameRecord, 'forfeit'> {
  if (forfeit === undefined && cause === undefined) return {};
  const seat = SEAT_TAGS.indexOf(forfeit?.toLowerCase() ?? '');
  if (seat < 0 || cause === undefined) throw new InputError('a forfeit needs forfeit=first or =second, and a cause');
  if (isOver(last)) throw new InputError('the game ended on the board, so nobody forfeited it');
  return { forfeit: { seat: seat as Seat, cause } };
}

function checkResult(record: GameRecord, stated: string): void {
  const result = resultOf(record);
  if (result !== undefined && RESULTS[result] === stated) return;
  const found = result === undefined ? `is unfinished${CUT_SHORT}` : `ends ${RESULTS[result]}`;
  throw new InputError(`the result is given as ${quote(stated)}, but the game ${found}`);
}

function playOut(start: Position, tags: Tags, { words, result }: Moves): GameRecord {
  let position = start;
  const actions = words.map((word, index) =>
    located(`move ${index + 1} (${quote(word)})`, () => {
      const action = parseAction(word);
      position = play(position, action);
      return action;
    }),
  );
  const record = { start, actions, ...namesOf(tags), ...forfeitOf(tags, position) };
  for (const stated of [tags.result, result]) if (stated !== undefined) checkResult(record, stated);
  return record;
}

/** What to do about a bare record that was read under the wrong rules. */
export function adviceOnRules(rules: Rules): string {
  return `begin its line with "${rules}", or choose those rules, as with --rules ${rules}`;
}

function parseBare(text: string, rules: Rules): GameRecord {
  if (/(\S{4}\/){3}/.test(text)) throw new InputError(`${quote(text)} is a position, not a game`);
  const moves = readMoves(text);
  if (moves.goesOnFrom)
    throw new InputError(
      `the moves' numbers begin at ${moves.goesOnFrom}, not 1; if that is a piece, write only a space after it`,
    );
  try {
    return playOut(emptyPosition(rules), {}, moves);
  } catch (error) {
    const fitting = RULE_SETS.find((other) => unlessRefused(() => playOut(emptyPosition(other), {}, moves)));
    if (!fitting) throw error;
    const fault = messageOf(error).replace(CUT_SHORT, '');
    throw new InputError(`${fault} under the ${rules} rules. It fits the ${fitting} rules; ${adviceOnRules(fitting)}`);
  }
}

/** Reads one game. `rules` applies unless it names its own. */
export function parseRecord(text: string, rules: Rules = 'standard'): GameRecord {
  if (!/^\s*v\d/i.test(text) && !text.replace(BRACED_NOTES, '').includes('|')) {
    const [named = rules, moves] = splitRules(text);
    return parseBare(moves, named);
  }
  const header = HEADER.exec(text)?.[0];
  if (header === undefined) throw new InputError('the header of a record must end with "|", outside quotation marks');
  const { start, tags } = parseHeader(header);
  return playOut(start, tags, readMoves(text.slice(header.length + 1)));
}
