import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { drawTable } from '../../src/cli/terminal/board.ts';
import { actionName, parsePosition } from '../../src/env/notation.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';

async function play(args, lines, options) {
  const result = await runCli(['play', ...args], { input: lines.map((line) => `${line}\r\n`).join(''), ...options });
  expect(result).toMatchObject({ code: 0, stderr: '' });
  return result.stdout;
}

test('with no arguments it plays at once, and the end of input ends it cleanly', async () => {
  expect(await play([], ['7'])).toMatch(
    /You against Network.*Give a piece> 7\nNetwork placed on [a-d][1-4]\.\nNetwork gave /s,
  );
});

test('"quit" ends it while the input is still open', async () => {
  const { child, done } = startCli(['play', 'beginner']);
  child.stdin.write('quit\n');
  expect((await done).code).toBe(0);
});

test('a whole game against the computer ends with a result and a review, and a seed repeats it', async () => {
  const everyAction = Array.from({ length: 32 }, (_, action) => actionName(action));
  const lines = ['load 0c../.b5./9.e./.f8. -', ...Array(9).fill(everyAction).flat()];
  const [first, second] = await Promise.all([0, 1].map(() => play(['careful', '--second', '--seed', '3'], lines)));
  expect(first).toMatch(/(won|A draw): .*\nv1.1 standard .*\nReview/);
  expect(second).toBe(first);
});

test('a typo, an illegal action or a mangled record asks again and changes nothing', async () => {
  const cwd = scratch();
  const lines = ['b22', 'a1', 'tall dark', 'undo', 'Tall dark SQUARE solid', 'b2 7', 'load 7 b2 x', 'B2, c', 'save'];
  const output = await play(['person'], lines, { cwd });
  const causes = ['"b22" is neither', 'must be given first', 'fits several', 'nothing to undo', 'already on', 'move 3'];
  expect(output.match(/Not done: .*/g)).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(readFileSync(join(cwd, 'quarto-games.txt'), 'utf8')).toBe('v1 standard ..../..../..../.... - | 7 b2 c\n');
});

test('the coach gives hints, names the losing action, and goes back to it', async () => {
  const output = await play(['person'], ['load 012./fe39/..../.... -', 'hint', '4', 'hint', 'd1', 'retry', 'undo']);
  expect(output).toContain('Giving piece 4 loses in 1 turn. Piece 4 is solid, and d1 completes a row of solid pieces.');
  expect(output).toContain('Placing on d1 wins at once.');
  expect(output).not.toContain('%');
  expect(output).toContain('Player 1 won: a1 b1 c1 d1 are all solid');
  expect(output).toMatch(/Turn 1: Player 2 gave piece 4 .* threw away the draw\. Right was [0-9a-f]/);
  expect(output).toMatch(/retry\n[^>]*Player 2: Give a piece> undo\nNot done: there is nothing to undo/);
});

test('a choice is explained with its line, a second try is judged, and the lost game is kept', async () => {
  const lines = ['load .7b./418a/9.32/.6f. d', 'why d1', 'why a2', 'd1', 'threats', '5 a1', 'retry', 'a1', '0', 'back'];
  const output = await play(['person'], lines);
  expect(output).toMatch(
    /safe pieces \(c, e\): Player 1 runs out first, and cannot turn the count\.\nBest play from d1: piece d on d1, piece [ce] on/,
  );
  expect(output).toContain('Not done: that cell is taken');
  expect(output).toMatch(/Threats: a1 completes a row of tall pieces; .* two safe pieces \(c, e\)/);
  expect(output).toMatch(/a1\nRight: that keeps the win\..*> 0\nNot right: that throws away the win\./s);
  expect(output).toMatch(/back\n[^>]*Player 2 won/);
});

test('a file of many games is picked from, and a loaded game keeps its own players', async () => {
  const cwd = scratch();
  const won = 'standard 012./fe39/..../.... -';
  const games = [`v1 ${won} | 4 d1`, `v1.1 ${won} first="Ann\\u001b" second="Bob" | 4 d1`, `v1 ${won} | b`];
  writeFileSync(join(cwd, 'games.txt'), games.join('\n'));
  const lines = ['load games.txt', '9', '1', 'load games.txt', '2', 'load games.txt', '3', 'save', 'back', 'save'];
  const output = await play(['careful'], lines, { cwd });
  expect(output).toMatch(
    /2 {2}Ann\\u001b against Bob: Ann\\u001b won, 2 moves.*from 1 to 3, not 9.*\nPlayer 1 won: .*\nAnn\\u001b won: /s,
  );
  expect(output).not.toMatch(/(You|Careful) won/);
  expect(readFileSync(join(cwd, 'quarto-games.txt'), 'utf8')).toBe(
    `v1.1 standard 012./fe39/..../.... b first="You" second="Careful" |\n${games[2]}\n`,
  );
});

test("a record that stops at the computer's turn waits to be played on, and the network's mistake is called one", async () => {
  const record = 'v1.1 standard c8.2/0a41/..../.d.. 5 first="You" second="Careful" |';
  const output = await play(['careful'], [`load ${record}`, 'hint', 'b3', 'go']);
  expect(output).toContain('The network is wrong here: it would choose c4, which loses in 5 turns.');
  expect(output).toMatch(/play on> b3\nNot done: it is not your turn.*play on> go\nCareful placed/s);
});

test('saving adds to a file of records, and leaves any other file alone', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'notes.txt'), 'my notes');
  writeFileSync(join(cwd, 'my games.txt'), '\ufeff7 B2\r\n', 'utf16le');
  const lines = ['load my games.txt', 'c', 'save notes.txt', 'save .', 'save "my games.txt"'];
  expect(await play(['person'], lines, { cwd })).toMatch(/notes.txt:1: .*is not a file.*record 2 of my games.txt/s);
  expect(readFileSync(join(cwd, 'notes.txt'), 'utf8')).toBe('my notes');
  expect(readFileSync(join(cwd, 'my games.txt'), 'utf8')).toMatch(/^7 B2\nv1 standard .* \| 7 b2 c\n$/);
});

test('all sixteen pieces look different without colour', () => {
  const drawn = Array.from({ length: 16 }, (_, piece) => {
    const lines = stripVTControlCharacters(drawTable(parsePosition(`${piece.toString(16)}.../..../..../....`))).split(
      '\n',
    );
    return lines[2].slice(4, 9) + lines[3].slice(4, 9);
  });
  expect(new Set(drawn).size).toBe(16);
});

test('colour is used only where it is wanted, and adds nothing else', async () => {
  const lines = ['load 012./fe39/..../.... 4', 'd1'];
  const coloured = await play(['person'], lines, { env: { FORCE_COLOR: '1', NO_COLOR: undefined } });
  const plain = await play(['person'], lines, { env: { FORCE_COLOR: undefined } });
  expect(coloured).not.toBe(plain);
  expect(stripVTControlCharacters(coloured)).toBe(plain);
});

test('a model is played under its own rules only', async () => {
  const folder = scratch();
  saveModel(untrainedModel('advanced'), folder);
  expect(await play([folder], [])).toContain('advanced rules');
  const refused = await runCli(['play', `net:50:${folder}`, '--rules', 'standard']);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('advanced rules') });
});
