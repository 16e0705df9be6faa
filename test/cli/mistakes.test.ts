import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parsePosition } from '../../src/env/notation.ts';
import { formatRecord, parseRecord } from '../../src/env/record.ts';
import { solve } from '../../src/eval/solving.ts';
import { runCli, scratch } from '../support/cli.ts';

const cwd = scratch();
const run = (...args) => runCli([...args, '--workers', '1'], { cwd });

describe('review', () => {
  // Bob gives a winning piece, Ann overlooks it and gives another, and Bob wins.
  const blunders = formatRecord({ ...parseRecord('1 a1 3 b1 5 c1 7 a4 9 d1'), names: ['Ann', 'Bob\n'] });
  const forfeit = formatRecord({
    ...parseRecord('1 a1'),
    names: ['Bob\n', 'Ann'],
    forfeit: { seat: 1, cause: 'crash' },
  });
  writeFileSync(join(cwd, 'games.txt'), `\uFEFF${blunders}\r\n\r\n${forfeit}`);

  test("--all lists both players' mistakes by name, and sums them up", async () => {
    const { stdout } = await run('review', 'games.txt', '--all');
    expect(stdout).toMatch(
      /^Game 1: Ann against Bob\\u000a, won by Bob\\u000a\.\n {2}Turn 4: Bob.* gave 7 .*\n {2}Turn 5: Ann placed on a4/,
    );
    expect(stdout).toContain('as Ann forfeited (crash). No mistakes.');
    expect(stdout).toMatch(/^Ann +2 +0 +0 +2 +1 +2 +1 +1 +1 +1\nBob\S+ +2 +2 +0 +0 +0 +1 +1 +0 +0 +1\n$/m);
  });

  test('--json gives a line for each game, with mistakes that the solver confirms', async () => {
    const { stdout } = await run('review', 'games.txt', '--all', '--json', '--opening=7');
    const [first, second, ...rest] = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([second, rest]).toMatchObject([{ result: 'first', forfeit: { seat: 1 }, mistakes: [] }, []]);
    expect(first.mistakes.map(({ turn, player, action }) => [turn, player, action])).toEqual([
      [5, 'Ann', 28],
      [5, 'Ann', 9],
    ]);
    for (const { position, action, right, before, after } of first.mistakes) {
      const { marks } = solve(parsePosition(position), { actions: true });
      expect([marks[action], right]).toEqual([after, [...Array(32).keys()].filter((each) => marks[each] === before)]);
    }
  });

  test('the reviews before a bad line stand', async () => {
    writeFileSync(join(cwd, 'bad.txt'), '1 a1 *\n\n1 a1 1\n2 a2\n');
    expect(await run('review', 'bad.txt')).toMatchObject({
      code: 2,
      stdout: 'Game 1: unfinished. No losing action.\n',
      stderr: expect.stringMatching(/bad\.txt:3: move 3/),
    });
  });
});

describe('accuracy', () => {
  test('its kinds and depths add up, and a depth is the look-ahead that shows the mistake', async () => {
    const { stdout } = await run('accuracy', 'random', '--positions=90', '--explain', '--json');
    const { all, kinds, depths, explained } = JSON.parse(stdout);
    for (const count of ['positions', 'mistakes']) {
      expect(kinds.gives[count] + kinds.placements[count]).toBe(all[count]);
      expect(kinds.missedWins[count] + kinds.lostDraws[count]).toBe(all[count]);
    }
    expect([Object.values(depths).reduce((a, b) => a + b), explained.length]).toEqual([all.mistakes, all.mistakes]);
    for (const { position, action, depth } of explained) {
      const showsAt = (ahead) => {
        const { marks } = solve(parsePosition(position), { actions: true, depth: ahead });
        return marks[action] === 'L' || marks.includes('W');
      };
      expect([1, 2, 3, 4, 5, 6, 7, 8].find(showsAt) ?? null).toBe(depth);
    }
  });

  test('minimax:4 overlooks nothing within four placements, and --explain says so in words', async () => {
    const { stdout } = await run('accuracy', 'minimax:4', '--positions=90', '--explain');
    expect(stdout).toMatch(/^In ".{21}" it (gave|placed on) .* threw away the .* placements ahead\. Right was /);
    expect(stdout).toMatch(/placements +1 +2 +3 +4 +5 .*\nMistakes +0 +0 +0 +0 +[1-9]/);
  });
});
