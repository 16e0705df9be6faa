// Reads the text of an entry as a position or a game. All of it must be notation, as its finder has left out the rest.
import { InputError, located, unlessRefused } from '../../base/errors.ts';
import { LinkFields, linkIn } from '../link.ts';
import { parsePosition, requireUnfinished } from '../notation.ts';
import type { Position } from '../position.ts';
import { adviceOnRules, type GameRecord, parseRecord, positionsOf, resultOf } from '../record.ts';
import type { Rules } from '../rules.ts';
import { splitRules } from './cells.ts';
import type { Line } from './lines.ts';

function linkedGame(text: string): ReturnType<LinkFields['game']> | undefined {
  const link = linkIn(text);
  return link === undefined ? undefined : located('that link', () => new LinkFields(link).game());
}

/** A position, and a suite's values if they follow it after a tab. */
export function readPositionRow(text: string, rules: Rules): { position: Position; rest: readonly string[] } {
  const linked = linkedGame(text);
  const [own = rules, row] = linked ? [linked.start.rules, text] : splitRules(text);
  if (own !== rules)
    throw new InputError(`that ${linked ? 'link' : 'position'} has the ${own} rules; add --rules ${own}`);
  const [marks, ...rest] = row.split('\t');
  return { position: linked ? positionsOf(linked)[linked.shown] : parsePosition(marks, rules), rest };
}

/** An unfinished position. */
export function parsePositionLine(text: string, rules: Rules): Position {
  return requireUnfinished(readPositionRow(text, rules).position);
}

/** `rules` applies unless the record or the link names its own. */
export function parseRecordLine(text: string, rules?: Rules): GameRecord {
  const linked = linkedGame(text);
  if (!linked) return parseRecord(text, rules);
  const { shown: _, ...record } = linked;
  return record;
}

/** A game, or a position as a game that has not begun. */
export function parseGameLine({ kind, text }: Pick<Line, 'kind' | 'text'>, rules: Rules): GameRecord {
  if (kind !== 'position' && kind !== 'row') return parseRecordLine(text, rules);
  return { start: readPositionRow(text, splitRules(text)[0] ?? rules).position, actions: [] };
}

/** A warning for a game that names no rules and is unfinished, but ends where it stops under the advanced ones. */
export function doubtAboutRules(place: string, text: string, record: GameRecord): string | undefined {
  if (record.actions.length === 0 || resultOf(record) !== undefined) return undefined;
  const advanced = unlessRefused(() => parseRecordLine(text, 'advanced'));
  if (!advanced || resultOf(advanced) === undefined) return undefined;
  return `${place}: this game is unfinished under the standard rules, but won under the advanced ones; ${adviceOnRules('advanced')}`;
}
