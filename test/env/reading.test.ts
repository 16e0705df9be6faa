import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { actionName, formatPosition, parsePosition } from '../../src/env/notation.ts';
import { entriesIn } from '../../src/env/reading/entries.ts';
import { GameFinder } from '../../src/env/reading/games.ts';
import { parsePositionLine, parseRecordLine } from '../../src/env/reading/rows.ts';
import { formatRecord, parseRecord, positionsOf } from '../../src/env/record.ts';
import { formatSuiteLine, parseSuiteLine } from '../../src/env/suite.ts';
import { seatsFor } from '../../src/play/game.ts';
import { parseGames } from '../../src/play/game-text.ts';
import { formatLink } from '../../src/web/play/link.ts';
import { mutationsOf, unlessRefused } from '../support/mutations.ts';
import { anyPositions, randomGames } from '../support/positions.ts';

function listed(text, parse, rules = 'standard') {
  const finder = parse === parseRecordLine ? new GameFinder(rules, (line) => `line ${line}`) : undefined;
  return Array.from(entriesIn(text, finder), (entry) => parse(entry.text, rules));
}
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const grid = (board, gap) => board.replace(/[^/]{4}/g, (row) => [...row].join(gap)).replaceAll('/', '\n');
const linkTo = (game) => `http://localhost:8000/#${formatLink({ shown: game.actions.length, ...seatsFor(), ...game })}`;

const FILES = {
  plain: (rows) => rows.join('\n'),
  'a title and a header': (rows) => `My "best" ones, 2026\n\nposition,notes\n${rows.join('\n')}\n`,
  'comments and empty rows': (rows) => `# 7 b2 c a1\r\n${rows.join('\r\n,,,\r\n  # more\r\n"";""\r\n')}\r\n`,
  'a code fence': (rows) => ['```text', ...rows, '```'].join('\n'),
  'two files joined': (rows) => rows.map((row) => `Name\tValue\n${row}\n`).join(''),
};
const files = fc.constantFrom(...Object.values(FILES));
const lists = (items) => fc.array(items, { minLength: 1, maxLength: 3 });
const standard = (items, rulesOf) => items.filter((item) => rulesOf(item) === 'standard');
const positions = lists(standard(anyPositions, ({ rules }) => rules));
const games = lists(standard(randomGames, ({ start }) => start.rules));

test.each([
  ['one cell', (board, hand) => `${board} ${hand}`],
  ['two columns', (board, hand) => `${board}\t${hand}`],
  ['two columns and a value', (board, hand) => `${board.toUpperCase()},${hand.toUpperCase()},D`],
  ['quoted cells', (board, hand) => `"${board}"; "${hand}";"a note, with 7"`],
  ['a number before and a comment after', (board, hand) => `3,${board} ${hand} # hard`],
  ['a column for each row', (board, hand) => `${board.replaceAll('/', '\t')}\t${hand}`],
  ['a column for each mark', (board, hand) => `${[...board.replaceAll('/', '')].join()},${hand}`],
  ['a sentence', (board, hand) => `standard ${board} ${hand}.`],
  ['two columns and a full stop', (board, hand) => `${board}\t${hand}.`],
  ['a spaced grid', (board, hand) => `${grid(board, ' ')}\n${hand}`],
  ['a grid of cells', (board, hand) => `${grid(board, '\t')}\nIn hand: ${hand}`],
  ['a grid with the piece on its last line', (board, hand) => `${grid(board, '')} ${hand}`],
  ['a grid that has no dash', (board, hand) => `${grid(board, ' ')}\n${hand.replace('-', '')}`],
  ['a link', (board, hand) => linkTo({ start: parsePosition(`${board} ${hand}`), actions: [] })],
])('positions written as %s read like clean ones, in files and pasted', (_, layout) => {
  fc.assert(
    fc.property(positions, files, (expected, file) => {
      const text = file(expected.map((position) => layout(...formatPosition(position).split(' '))));
      expect(listed(text, parsePositionLine)).toEqual(expected);
      expect(parseGames(text, 'standard')).toEqual(expected.map((start) => ({ start, actions: [] })));
    }),
    { numRuns: 40 },
  );
});

const numbered = (words, each) => words.map((word, at) => (at % each ? word : `${at / each + 1}. ${word}`)).join(' ');

test.each([
  ['numbered turns', (words) => numbered(words, 2)],
  ['numbered pairs of turns', (words) => numbered(words, 4).replaceAll('. ', '.')],
  ['hyphens', (words) => words.join('-')],
  ['a word for each turn', (words) => words.join(' ').replace(/\b(\w) (\w\w)/g, '$1$2')],
  ['a quoted cell for each move', (words) => `${words.map(quoted).join()},,,`],
  ['a number before and a note after', (words) => `12,"${words.join(' ')}",won by Ann`],
  ['a comment', (words) => `${words.join(' ')} # 3 a1 was better`],
  ['notes in braces', (words) => `{a | b} ${words.join(' {good, or # 7.} ')} {face; done}`],
  ['a final full stop', (words) => `${words.join(' ')}.`],
  ['the rules before them', (words) => `Standard: ${words.join(' ')}`],
  ['a quoted cell on each side of the bar', (_, game) => formatRecord(game).split('|').map(quoted).join('|')],
  ['bars between all cells', (_, game) => `${formatRecord(game)}|a note|\n||`],
  ['a comma for the bar', (_, game) => formatRecord(game).split('|').map(quoted).join()],
  ['a quoted record', (_, game) => `${quoted(formatRecord(game))};`],
  ['a link', (_, game) => linkTo(game)],
])('games written with %s read like clean ones, in files and pasted', (_, layout) => {
  fc.assert(
    fc.property(games, files, (expected, file) => {
      const text = file(expected.map((game) => layout(game.actions.map(actionName), game)));
      expect(listed(text, parseRecordLine)).toEqual(expected);
      expect(parseGames(text, 'standard')).toEqual(expected);
    }),
    { numRuns: 40 },
  );
});

test('names keep their commas, quotation marks and "#", also in a quoted cell', () => {
  const record = { ...parseRecord('7 b2'), names: ['Ann, #1', 'say "hi"; #2'] };
  const line = formatRecord(record);
  expect(listed(`${line} # note\n${quoted(line)},\n`, parseRecordLine)).toEqual([record, record]);
});

test.each([',', ';', '|'])('names are whole after a spreadsheet has split their record at %j', (separator) => {
  const record = { ...parseRecord('7 b2'), names: ['Lee, Ann,{x}', 'say "hi"; #2, or not'] };
  const cells = formatRecord(record).split(separator);
  for (const written of [cells.map(quoted), cells.map((cell) => (cell.includes('"') ? quoted(cell) : cell))]) {
    expect(listed(written.join(separator), parseRecordLine)).toEqual([record]);
  }
});

describe('one game over several lines', () => {
  const turnsOf = (game) =>
    game.actions
      .map(actionName)
      .join(' ')
      .match(/\w \w\w/g);
  const LAYOUTS = [
    ['a turn a line', (turn) => turn],
    ['numbers', (turn, at) => `${at + 1}. ${turn}`],
    ['two columns', (turn) => turn.replace(' ', '\t')],
    ['comments and notes', (turn, at) => `${turn}${[' # best. or 7 b2', ',a slip', '\n{hmm}', ''][at % 4]}`],
  ];

  test.each(LAYOUTS)('with %s, it is read, and a slip is blamed on its line', (_, layout) => {
    fc.assert(
      fc.property(
        standard(randomGames, ({ start }) => start.rules),
        files,
        (game, file) => {
          const text = file(turnsOf(game).map(layout));
          expect([listed(text, parseRecordLine), parseGames(text, 'standard')]).toEqual([[game], [game]]);
        },
      ),
      { numRuns: 20 },
    );
    const lines = ['f a2', 'd a1', '0 b1', '9 d2', '4 d4', 'c d4'].map(layout).join('\n');
    const cause = `line ${lines.split('\n').length}: that cell is taken`;
    expect(() => parseGames(lines, 'standard')).toThrow(cause);
    expect(() => listed(lines, parseRecordLine)).toThrow(cause);
  });

  test.each([
    ['7 b2 c a1\n0 d4 1 c3', [8], /2 lines are read as one game; if each is a game, end it with "\*"/],
    ['7 b2 c a1 *\n0 d4 1 c3 *', [4, 4], /^$/],
    ['7 b2 c a1\n0 d4 1 a1', [4, 4], /read as unfinished games, .* fail at line 2: that cell is taken/],
    ['7 b2\nc a1\nv1 standard ..../..../..../.... - | 7', [4, 1], /^$/],
    ['"7 b2\nc a1\n0 d4"', [6], /^$/],
    ['v1 standard ..../..../..../.... -\n|\n7 b2', [2], /^$/],
    ['7 b2\n'.repeat(21), Array(21).fill(2), /^$/],
    ['1 a1 3 b1 5 a2 7 b2', [8], /line 1: .* won under the advanced ones/],
    ['1 a1 3 b1 5 c1 7 d1\n7 b2\nv1 standard ..../..', [8, 2], /line 3: .* last line is left out/],
  ])('%j gives games of %j moves, and says what is in doubt', (text, lengths, doubt) => {
    const warnings = [];
    const games = parseGames(text, 'standard', (message) => warnings.push(message));
    expect([games.map(({ actions }) => actions.length), warnings.join()]).toEqual([
      lengths,
      expect.stringMatching(doubt),
    ]);
  });
});

test('a position or a bare record may name its rules, but a column is only a label', () => {
  const rulesOf = (text) => parseGames(text, 'standard')[0].start.rules;
  expect(['advanced .b5./..../..e./.f8. 7', 'Advanced rules: 7 b2', 'advanced,7 b2'].map(rulesOf)).toEqual([
    'advanced',
    'advanced',
    'standard',
  ]);
});

test('a link gives the position that it shows', () => {
  const game = parseRecord('7 b2 c a1');
  expect(parsePositionLine(linkTo({ ...game, shown: 3 }), 'standard')).toEqual(positionsOf(game)[3]);
});

const MARKS = `.${'D'.repeat(15)}${'.'.repeat(16)}`;
const SUITE_LINE = `0.../..../..../.... -\t${MARKS}`;

test.each([
  `0.../..../..../.... -,${MARKS}`,
  `${MARKS}\t0.../..../..../.... -`,
  `"0.../..../..../....";"-";"${MARKS}"`,
  `0.../..../..../.... -    ${MARKS}`,
  `0.../..../..../....\t-\tD\t${MARKS}`,
])('the suite line %j reads like a clean one', (line) => {
  expect(listed(`position,marks\n${line}`, parseSuiteLine).map(formatSuiteLine)).toEqual([SUITE_LINE]);
});

test.each([
  ['.b5./.../..e../.f8.', /not four rows/],
  ['.b5. ... ..e.. .f8. 7', /not four rows/],
  ['.b5./..../..e./.f8\t7', /not four rows/],
  ['.b5.......e..f8 7', /not four rows/],
  ['b 5 . .\n. . . .\n. e . .\n7', /not four rows/],
  ['7\t.b5./..../..e./.f8.', /not four rows/],
  ['1,.,b,5,.,.,.,.,.,.,.,e,.,.,f,8,3,7', /not four rows/],
  ['.b5./..../..e./.f8.\tD', /could be the piece in hand or a draw/],
  ['.b5./..../..e./.f8.\t12', /cannot tell whether "12" names the piece in hand/],
  ['.b5./..../..e./.f8.,piece 7', /cannot tell whether "piece 7"/],
  ['oops .b5./..../..e./.f8. 7\n.b5./..../..e./.f8. 7', /"o" in .* is not a piece/],
  ['nothing but words', /is not a piece/],
  ['advanced .b5./..../..e./.f8. 7', /add --rules advanced/],
  ['.b5./..../..e./.f8..', /not four rows/],
  ['#v=2&rules=advanced&moves=7&opponent=person', /has the advanced rules/],
  ['#v=2&rules=standard&moves=7-b2', /cut short/],
])('the position %j is refused with the cause', (text, cause) => {
  expect(() => listed(text, parsePositionLine)).toThrow(cause);
});

test.each([
  ['2. c a1', /numbers begin at 2/],
  ['1. 7 b2 3. c a1', /numbers go from 1 to 3/],
  ['1. 7 b2 2.', /move 3 \("2\."\)/],
  ['1 a1 3 b1 5 a2 7 b2 1-0', /unfinished under the standard rules\. It fits the advanced rules/],
  ['advanced 1 a1 3 b1 5 a2 7 b2 0', /move 9 .* under the advanced rules\. It fits the standard rules/],
  ['7 b2 c a1,x', /move 5/],
  ['7 b2 cat a1\n7 b2', /move 3/],
  ['1 a1 3 b1 5 c1 7 d1 0-1', /the game ends 1-0/],
])('the game %j is refused with the cause', (text, cause) => {
  expect(() => listed(text, parseRecordLine)).toThrow(cause);
});

test('a row of the board that gains or loses a mark never reads as another board', () => {
  const rows = fc.integer({ min: 0, max: 3 });
  fc.assert(
    fc.property(anyPositions, rows, rows, fc.constantFrom('/', ' ', '\t', '\n'), (position, short, long, gap) => {
      const [board, hand] = formatPosition(position).split(' ');
      const changed = board.split('/').map((row, at) => (at === short ? row.slice(1) : at === long ? `${row}.` : row));
      expect(() => listed(`${changed.join(gap)} ${hand}`, parsePositionLine, position.rules)).toThrow(InputError);
    }),
  );
});

describe.each([
  ['positions', anyPositions.map(formatPosition), parsePositionLine, formatPosition],
  ['records', randomGames.map((game) => formatRecord({ ...game, names: ['A', 'B'] })), parseRecordLine, formatRecord],
  ['links', randomGames.map(linkTo), parseRecordLine, formatRecord],
  ['suites', fc.constant(SUITE_LINE), parseSuiteLine, formatSuiteLine],
])('damaged %s', (_, texts, parse, format) => {
  test('give a value that survives a round trip, or a complaint', () => {
    fc.assert(
      fc.property(mutationsOf(texts), (text) => {
        const values = unlessRefused(() => listed(text, parse));
        if (values) expect(listed(values.map(format).join('\n'), parse)).toEqual(values);
      }),
      { numRuns: 500 },
    );
  });
});
