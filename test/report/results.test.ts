import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseHTML } from 'linkedom';
import { beforeAll, describe, expect, test } from 'vitest';
import { hasChromium, openPage, savedFigure, wordsInSvg } from '../support/browser.ts';
import { runCli, scratch } from '../support/cli.ts';

const NAME = '</svg><img>&amp;';
const cwd = scratch();
const read = (file) => readFileSync(join(cwd, file), 'utf8');
const pageOf = (file) => parseHTML(read(file)).document;
const texts = (root, selector) => [...root.querySelectorAll(selector)].map((each) => each.textContent);

async function run(...args) {
  const result = await runCli(args, { cwd });
  expect(result.code, result.stderr).toBe(0);
  return result.stdout;
}

let [evaluation, tournament, reviews] = [];
beforeAll(async () => {
  const json = ['--json', '--workers', '1'];
  const small = ['--games', '4', '--against', 'random', '--positions', '30'];
  evaluation = JSON.parse(await run('evaluate', 'safe', `${NAME}=perfect`, ...small, '--html', 'e.html', ...json));
  const games = ['--games', '4', '--opening', '14', '--records', 'games.txt'];
  tournament = JSON.parse(
    await run('tournament', `${NAME}=random`, 'safe', 'perfect', ...games, '--html', 't.html', ...json),
  );
  reviews = (await run('review', 'games.txt', '--all', '--html', 'r.html', ...json)).trim().split('\n').map(JSON.parse);
});

test('evaluate gives its measures as JSON, and draws them beside the baselines', () => {
  const [safe, perfect] = evaluation.players;
  expect(evaluation).toMatchObject({ rules: 'standard', games: 4, positions: 30, players: { length: 2 } });
  expect([perfect.player, perfect.mistakes.all.value, perfect.kinds.gives.value]).toEqual([NAME, 0, 0]);
  expect(perfect.differences.mistakes.all.value).toBe(-safe.mistakes.all.value);
  expect(Object.keys(safe.scores)).toEqual(['random']);

  const [phases, kinds, times, scores] = [...pageOf('e.html').querySelectorAll('svg')].map((svg) => texts(svg, 'text'));
  const shown = (measures) => Object.values(measures).map(({ value }) => (100 * value).toFixed(1));
  const names = ['safe', NAME, 'minimax:4', 'mcts:200'];
  expect(phases).toEqual(expect.arrayContaining([...names, ...shown(safe.mistakes), 'percent mistakes']));
  expect(kinds).toEqual(expect.arrayContaining([...names, ...shown(safe.kinds), 'Missed wins']));
  expect(times).toEqual(expect.arrayContaining([...names, 'milliseconds a move']));
  expect(scores).toEqual(expect.arrayContaining(['Against random', safe.scores.random.value.toFixed(2)]));
});

test("a tournament's page has its standings and its cross-table", () => {
  const page = pageOf('t.html');
  const { standings } = tournament;
  expect(texts(page, 'tbody th')).toEqual(standings.map(({ name }, place) => `${place + 1} ${name}`));
  const [ratings, cross] = [...page.querySelectorAll('svg')].map((svg) => texts(svg, '[aria-label=text] text'));
  expect(ratings).toEqual(standings.map(({ elo }) => String(Math.round(elo))));
  expect(cross.sort()).toEqual(standings.flatMap(({ against }) => against.map(({ score }) => score.toFixed(2))).sort());
});

test("a review's page has the summary, then a board for each mistake with the played and the right actions", () => {
  const page = pageOf('r.html');
  const mistakes = reviews.flatMap((game) => game.mistakes);
  const nameOf = (action) => (action < 16 ? action.toString(16) : `${'abcd'[action % 4]}${(action >> 2) - 3}`);
  const marked = (svg, word) => [...svg.querySelectorAll(`[data-mark=${word}]`)].map((each) => each.dataset.action);
  expect(mistakes.length).toBeGreaterThan(3);
  expect(page.querySelector('table, svg').tagName).toBe('TABLE');
  expect(
    [...page.querySelectorAll('svg')].map((svg) => [
      texts(svg, 'title')[0],
      marked(svg, 'played'),
      marked(svg, 'right'),
    ]),
  ).toEqual(
    mistakes.map(({ position, action, right }) => [`${position}, standard rules`, [nameOf(action)], right.map(nameOf)]),
  );
});

test('a summary can be had alone, and for one player', async () => {
  const lines = (await run('review', 'games.txt', '--summary', '--player', 'SAFE')).trim().split('\n');
  const own = reviews.flatMap((game) => game.mistakes).filter(({ player }) => player === 'safe');
  expect(lines.map((line) => line.split(/ +/)).map((cells) => [cells[0], cells[1], cells[6]])).toEqual([
    ['Player', 'Games', 'Mistakes'],
    ['safe', '8', String(own.length)],
  ]);
  expect(await runCli(['review', 'games.txt', '--player', 'save'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no player called "save"; it has .*"safe"/),
  });
});

test.each([
  [['evaluate', 'safe', '--games', '0', '--positions', '3', '--html'], 'e.html'],
  [['tournament', 'safe', 'random', '--games', '2', '--html'], 't.html'],
  [['review', 'games.txt', '--html'], 'r.html'],
  [['diagram', '0123/..../..../.... -', '--out'], undefined],
])('%s replaces a file of its own kind, and no other', async (command, own) => {
  const [mine, games] = [`${command[0]}.out`, read('games.txt')];
  writeFileSync(join(cwd, mine), own ? read(own) : await run('diagram', '..../..../..../.... 5'));
  await run(...command, mine);
  expect(await runCli([...command, 'games.txt'], { cwd })).toMatchObject({ code: 2 });
  expect(read('games.txt')).toBe(games);
});

describe.runIf(hasChromium)('in a browser with no network', () => {
  test.each([
    ['e.html', NAME],
    ['t.html', NAME],
    ['r.html', 'played'],
  ])('the figures of %s can be read on a phone and saved as SVG, and names stay text', async (file, word) => {
    const page = await openPage(pathToFileURL(join(cwd, file)).href, { offline: true });
    expect(await page.locator('img').count()).toBe(0);
    await page.setViewportSize({ width: 320, height: 553 });
    const sizes = await page.$$eval('figure text', (all) =>
      all.map((text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a),
    );
    expect(Math.min(...sizes)).toBeGreaterThan(8.5);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect((await savedFigure(page, 0)).words).toContain(word);
  });

  test('a diagram is an SVG file with the board, the pieces left and the piece in hand', async () => {
    expect(await run('diagram', '.d../2.89/...4/3...', '6', '--out', 'position.svg')).toBe('position.svg\n');
    const words = await wordsInSvg(await openPage('about:blank'), read('position.svg'));
    expect(words.filter((word) => word.length === 1)).toEqual([...'0157abcef']);
    expect(words).toEqual(expect.arrayContaining(['a1', 'd4', 'To place: 6', 'short dark square solid']));
    expect(read('position.svg').match(/scale\(/g)).toHaveLength(16);
  });
});
