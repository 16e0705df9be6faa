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
  const finder = parse === parseRecordLine ? new GameFinder(rules) : undefined;
  return Array.from(entriesIn(text, finder), (entry) => parse(entry.text, rules));
}
function pasted(text) {
  const notes = [];
  return { games: parseGames(text, 'standard', (note) => notes.push(note)), note: notes.join('\n') };
}
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const grid = (board, gap) => board.replace(/[^/]{4}/g, (row) => [...row].join(gap)).replaceAll('/', '\n');
const linkTo = (game) => `http://localhost:8000/#${formatLink({ shown: game.actions.length, ...seatsFor(), ...game })}`;

const FILES = {
  plain: (rows) => rows.join('\n'),
  'a title and a header': (rows) => `My "best" ones, 2026\n\nposition,notes\n${rows.join('\n')}\n`,
  'comments and empty rows': (rows) => `# 7 b2 c a1\r\n${rows.join('\r\n,,,\r\n  # more\r\n"";""\r\n')}\r\n`,
  'a date as the title': (rows) => ['2026-12-30', ...rows].join('\n'),
  'short words as a title and a header': (rows) => ['A vs B', 'id,q', ...rows].join('\n'),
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
  ['a name, and a label on the piece', (board, hand) => `Al,${board},piece ${hand}`],
  ['a column for each row', (board, hand) => `${board.replaceAll('/', '\t')}\t${hand}`],
  ['a column for each mark', (board, hand) => `${[...board.replaceAll('/', '')].join()},${hand}`],
  ['a sentence', (board, hand) => `standard ${board} ${hand}.`],
  ['two columns and a full stop', (board, hand) => `${board}\t${hand}.`],
  ['a spaced grid', (board, hand) => `${grid(board, ' ')}\n${hand}`],
  ['a grid of cells', (board, hand) => `${grid(board, '\t')}\nIn hand: ${hand}`],
  ['a grid under its piece', (board, hand) => `In hand: ${hand}\n${grid(board, ' ')}`],
  ['a grid with the piece on its last line', (board, hand) => `${grid(board, '')} ${hand}`],
  ['a grid that has no dash', (board, hand) => `${grid(board, ' ')}\n${hand.replace('-', '')}`],
  ['a grid with its label beside it', (board, hand) => `${grid(board, ' ')}\tIn hand: ${hand}`],
  [
    'a grid that has a label above it if it has a piece',
    (board, hand) => `\n${hand === '-' ? '' : `${hand} in hand\n`}${grid(board, ' ')}`,
  ],
  ['a link', (board, hand) => linkTo({ start: parsePosition(`${board} ${hand}`), actions: [] })],
])('positions written as %s read like clean ones, in files and pasted', (_, layout) => {
  fc.assert(
    fc.property(positions, files, (expected, file) => {
      const text = file(expected.map((position) => layout(...formatPosition(position).split(' '))));
      expect(listed(text, parsePositionLine)).toEqual(expected);
      expect(parseGames(text, 'standard')).toEqual(expected.map((start) => ({ start, actions: [] })));
    }),
    { numRuns: 25 },
  );
});

const numbered = (words, each) => words.map((word, at) => (at % each ? word : `${at / each + 1}. ${word}`)).join(' ');

const ON_ONE_LINE = [
  ['spaces', (words) => words.join(' ')],
  ['commas', (words) => words.join(' ').replace(/(\w\w) /g, '$1, ')],
  ['colons', (words) => words.join(' ').replace(/\b(\w) /g, '$1:')],
  ['short names and a date', (words) => `3,Al,AI,${words.join(' ')},30/12/2026,0.5`],
  ['numbered turns', (words) => numbered(words, 2)],
  ['numbered pairs of turns', (words) => numbered(words, 4).replaceAll('. ', '.')],
  ['hyphens', (words) => words.join('-')],
  ['a word for each turn', (words) => words.join(' ').replace(/\b(\w) (\w\w)/g, '$1$2')],
  ['a quoted cell for each move', (words) => `${words.map(quoted).join()},,,`],
  ['a number before and a note after', (words) => `12,"${words.join(' ')}",won by Ann`],
  ['a winner in the next column', (words) => `12,${words.join(' ')},2`],
  ['a comment', (words) => `${words.join(' ')} # 3 a1 was better`],
  ['notes in braces', (words) => `{a | b} ${words.join(' {good, or # 7.} ')} {face; done}`],
  ['a final full stop', (words) => `${words.join(' ')}.`],
  ['the rules before them', (words) => `Standard: ${words.join(' ')}`],
  ['a quoted cell on each side of the bar', (_, game) => formatRecord(game).split('|').map(quoted).join('|')],
  ['bars between all cells', (_, game) => `${formatRecord(game)}|a note|\n||`],
  ['a comma for the bar', (_, game) => formatRecord(game).split('|').map(quoted).join()],
  ['a quoted record', (_, game) => `${quoted(formatRecord(game))};`],
  ['a link', (_, game) => linkTo(game)],
];

test.each(ON_ONE_LINE)('games written with %s read like clean ones, in files and pasted', (_, layout) => {
  fc.assert(
    fc.property(games, files, (expected, file) => {
      const text = file(expected.map((game) => layout(game.actions.map(actionName), game)));
      expect(listed(text, parseRecordLine)).toEqual(expected);
      expect(parseGames(text, 'standard')).toEqual(expected);
    }),
    { numRuns: 25 },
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

const turnsOf = (game) =>
  game.actions
    .map(actionName)
    .join(' ')
    .match(/\w \w\w/g);
const ON_MANY_LINES = [
  ['a turn a line', (turn) => turn],
  ['numbers', (turn, at) => `${at + 1}. ${turn}`],
  ['two columns', (turn) => turn.replace(' ', '\t')],
  ['columns of move, piece and cell', (turn, at) => `${at + 1},${turn.replace(' ', ',')}`],
  ['a column of seconds', (turn, at) => `${at + 1},${turn.replace(' ', ',')},${at % 7}`],
  ['columns of spaces', (turn, at) => `${at + 1}   ${turn}`],
  ['comments and notes', (turn, at) => `${turn}${[' # best. or 7 b2', ',a slip', '\n{hmm}', ''][at % 4]}`],
];
const inRows = (size, gap) => (game) =>
  turnsOf(game)
    .map((turn, at) => turn + ((at + 1) % size ? gap : '\n'))
    .join('')
    .split('\n');
const ALL_LAYOUTS = [
  ...ON_ONE_LINE.map(([name, layout]) => [name, (game) => [layout(game.actions.map(actionName), game)]]),
  ...ON_MANY_LINES.map(([name, layout]) => [name, (game) => turnsOf(game).map(layout)]),
  ['a move a line', (game) => game.actions.map(actionName)],
  ['two turns a line', inRows(2, ' ')],
  ['a column for each of two turns', inRows(2, '\t')],
  ['three turns a line', inRows(3, ', ')],
];

test.each(ALL_LAYOUTS)(
  'with %s, a changed, added or missing character is refused, loses no move, or is quoted',
  (_, layout) => {
    const characters = fc.constantFrom(...'017acdflxD \t\n,;|.:-*#{}"\'/)é');
    const changes = characters.chain((character) => fc.constantFrom([character, 1], [character, 0], ['', 1]));
    const slips = fc.array(fc.tuple(fc.noBias(fc.nat()), changes), { minLength: 25, maxLength: 25 });
    fc.assert(
      fc.property(games, files, slips, ([game], file, slips) => {
        const good = file(layout(game));
        const clean = pasted(good);
        expect(clean.games).toEqual([game]);
        for (const [place, [added, removed]] of slips) {
          const at = place % good.length;
          const text = good.slice(0, at) + added + good.slice(at + removed);
          const read = unlessRefused(() => pasted(text));
          if (!read || read.games.some(({ actions }) => actions.length === game.actions.length)) continue;
          // The note must quote some of the changed line that the good text's note does not.
          const changed = text.slice(text.lastIndexOf('\n', at - 1) + 1, `${text}\n`.indexOf('\n', at + 1));
          const quotes = (note) => (note.match(/"(?:[^"\\]|\\.)*"/g) ?? []).map((each) => JSON.parse(each));
          const bare = (each) => each.replace(/[\s,"]|\.{3}$/g, '');
          const fresh = quotes(read.note).filter((each) => !quotes(clean.note).includes(each));
          expect(
            fresh.some((each) => bare(each) !== '' && bare(changed).includes(bare(each))),
            JSON.stringify([text, read.note]),
          ).toBe(true);
        }
      }),
      { numRuns: 8, endOnFailure: true },
    );
  },
);

test.each([
  ['6 bl\n7 d4\n1 a4', 'line 1: move 2 ("bl"): "'],
  ['6,bl\n7,d4\n1,a4', 'line 1: move 2 ("bl"): "'],
  ['6 on b2\n7 d4\n1 a4', 'line 1: move 2 ("on"): "'],
  ['6 b2\t7 dr\n1 a4\t5 c2', 'line 1: move 4 ("dr"): "'],
  ['6 b2, 7 d4, 9 cl', 'move 6 ("cl"): "'],
  ['6 onto b2\n7 d4\n1 a4', 'line 1: move 2 ("onto"): "'],
  ['6:bl\n7:d4\n1:a4', 'line 1: move 1 ("6:bl"): "'],
  ['6 b2\t7 d44\n1 a4\t5 c2', 'line 1: move 4 ("d44"): "'],
  ['.b5./..../..e./.f8.\n7', 'line 2: if "7" is a piece in hand'],
  ['6 b2 7 d4\n1 a4 5 c2\nc c3 7 c4\na b3 b b4\n9 c1', 'line 3: move 11 ("7"): that piece is already on the board'],
  ['In hand: 7\n7 b2', 'line 1: this piece in hand has no board'],
])('the slip in %j is refused with its place and cause', (text, cause) => {
  expect(() => pasted(text)).toThrow(cause);
});

test('one note quotes all that is left out, and counts the like lines of a long list', () => {
  expect(pasted('My games\n3,7 b2 {good} c a1,Ann # won').note).toBe(
    'line 1: left out "My games"; line 2: "3", "Ann", "{good}", "# won"',
  );
  const long = `${'Ann,7 b2 *\n'.repeat(30)}Ann,7 b2,9,x1`;
  expect(pasted(long).note).toMatch(/line 20: "Ann"; line 31: "Ann", "9", "x1"; and the like on 10 more lines$/);
  expect(pasted('# rules: standard\n7 b2 c a1').note).toBe('');
});

test("a spreadsheet's error in a column does not turn its row into a comment", () => {
  expect(pasted('Move,Piece,Cell\n#N/A,7,b2\n#REF!,c,a1').games).toEqual([parseRecord('7 b2 c a1')]);
});

test('rules beside a label are quoted, and a row that spells a month is a row', () => {
  expect(pasted('Advanced rules, in hand: 7\n13..\n5...\n....\n....').note).toMatch(/left out "Advanced rules/);
  expect(formatPosition(pasted('dec.\n....\n....\n....\n8').games[0].start)).toBe('dec./..../..../.... 8');
});

test.each(['Advanced rules', 'Rules: advanced', '# rules: advanced', '# advanced rules'])(
  '%j holds for the lines under it',
  (title) => {
    const won = parseRecord('1 a1 3 b1 5 a2 7 b2', 'advanced');
    expect(pasted(`${title}\n1 a1 3 b1\n5 a2 7 b2`).games).toEqual([won]);
    expect(pasted(`${title}\n13..\n5...\n....\n....\n7`).games[0].start).toEqual(positionsOf(won)[7]);
    expect(() => listed(`${title}\n13../5.../..../.... 7`, parsePositionLine)).toThrow(/add --rules advanced/);
  },
);

describe('one game over several lines', () => {
  test.each(ON_MANY_LINES)('with %s, it is read, and a slip is blamed on its line', (_, layout) => {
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
    const cause = `line ${lines.split('\n').length}: move 12 ("d4"): that cell is taken`;
    expect(() => parseGames(lines, 'standard')).toThrow(cause);
    expect(() => listed(lines, parseRecordLine)).toThrow(cause);
  });

  test.each([
    ['7 b2 c a1\n0 d4 1 c3', [8], /lines are read as one game; if each is a game, end it with "\*"/],
    ['7 b2 c a1 *\n0 d4 1 c3 *', [4, 4], /^$/],
    ['7 b2 c a1\n7 d4 1 a1', [4, 4], /read as unfinished games, .* fail at line 2: move 5/],
    ['7 b2\nc a1\nv1 standard ..../..../..../.... - | 7', [4, 1], /^$/],
    ['"7 b2\nc a1\n0 d4"', [6], /^$/],
    ['v1 standard ..../..../..../.... -\n|\n7 b2', [2], /^$/],
    ['v1.1 standard\n..../..../..../.... - first="A"\nsecond="B" | 7\nb2', [2], /^$/],
    ['7 b2\n'.repeat(21), Array(21).fill(2), /read as unfinished games/],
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
  ['7\t.b5./..../..e./.f8.', /"7" could be the piece in hand/],
  ['1,.,b,5,.,.,.,.,.,.,.,e,.,.,f,8,3,7', /not four rows/],
  ['.b5./..../..e./.f8.\tD', /could be the piece in hand or a draw/],
  ['.b5./..../..e./.f8.\t12', / 12" is not four rows of four cells and then a piece/],
  ['oops .b5./..../..e./.f8. 7\n.b5./..../..e./.f8. 7', /"o" in .* is not a piece/],
  ['xb5x/xxxx/xxex/xf8x 7\n.b5./..../..e./.f8. 7', /"x" in .* is not a piece/],
  ['In hand: 12\n.b5.\n....\n..e.\n.f8.', /12" is not four rows of four cells and then a piece/],
  ['v1 standard .b5./..../..e./.f8. 7 |', /is a game record, not a position/],
  ['nothing but words', /is not a piece/],
  ['advanced .b5./..../..e./.f8. 7', /add --rules advanced/],
  ['.b5./..../..e./.f8..', /not four rows/],
  ['#v=2&rules=advanced&moves=7&opponent=person', /has the advanced rules/],
  ['#v=2&rules=standard&moves=7-b2', /cut short/],
])('the position %j is refused with the cause', (text, cause) => {
  expect(() => listed(text, parsePositionLine)).toThrow(cause);
});

test.each([
  ['f:b4 5:d4 b:a1 8: 3', /only the later moves have numbers/],
  ['#v=2&rules=standard&maves=7-b2&opponent=person', /unknown field "maves"/],
  ['2. c a1', /numbers begin at 2/],
  ['1. 7 b2 3. c a1', /numbers go from 1 to 3/],
  ['1. 7 b2 2.', /move 3 \("2\."\)/],
  ['1 a1 3 b1 5 a2 7 b2 1-0', /unfinished under the standard rules\. It fits the advanced rules/],
  ['advanced 1 a1 3 b1 5 a2 7 b2 0', /move 9 .* under the advanced rules\. It fits the standard rules/],
  ['7 b2,x,c a1', /move 3/],
  ['.b5./..../..e./.f8. 7', /is a position, not a game/],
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
