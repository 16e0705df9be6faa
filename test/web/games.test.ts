// A game's seats, names and result are its own, and no game or set-up is dropped without a way back.
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { serveFiles } from '../../src/node/server.ts';
import { siteFiles } from '../../src/store/site.ts';
import { hasChromium, openPage } from '../support/browser.ts';
import { untrainedModel } from '../support/models.ts';
import {
  AGAINST_CAREFUL,
  chooseOpponent,
  movesOf,
  named,
  openFile,
  paste,
  press,
  saved,
  shows,
  spot,
  TWO_PEOPLE,
  take,
} from '../support/page.ts';

const MODELS = [untrainedModel('standard'), untrainedModel('advanced')];
const LINK = 'v=2&rules=standard&moves=0-a1-1-b1-2-c1-3&computer=1&opponent=beginner';
const ABOUT_TO_WIN = JSON.stringify({ version: 2, settings: {}, current: LINK, kept: [LINK] });
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8').trim();
const keptOn = (page) => page.locator('#kept button:not(.delete)').allTextContents();

describe.runIf(hasChromium)('games on the play page', () => {
  let url = null;
  const files = {};

  beforeAll(async () => {
    const served = await serveFiles(Object.assign(files, siteFiles(MODELS)), 0);
    url = served.url;
    return () => served.server.close();
  });

  function openWithStorage(stored) {
    const localStorage = Object.entries(stored).map(([name, value]) => ({ name, value }));
    return openPage(url, { storageState: { cookies: [], origins: [{ origin: url.slice(0, -1), localStorage }] } });
  }

  test('the settings are for the next game, and change neither a game nor its result', async () => {
    const page = await openPage(url + AGAINST_CAREFUL);
    await take(page, 'd1');
    await page.selectOption('#seat', 'Second');
    await page.selectOption('#rules', 'advanced');
    await chooseOpponent(page, 'Champion');
    expect([await movesOf(page), await page.textContent('#status')]).toEqual([['d1'], 'Give a piece']);
    await take(page, '5');
    await shows(page, '#status', 'Careful won');
    for (const name of ['Another person', 'Tactician']) await chooseOpponent(page, name);
    expect(await page.textContent('#status')).toBe('Careful won');

    const elsewhere = await openPage(url);
    await paste(elsewhere, await saved(page));
    await chooseOpponent(elsewhere, 'Champion');
    expect(await elsewhere.textContent('#status')).toBe('Careful won');

    await press(page, 'Start');
    await shows(page, '#players', 'Tactician against You, advanced rules');
    await shows(page, '#status', 'Place this piece');
    await press(page, 'You against Careful: Careful won, 3 moves');
    expect(await page.textContent('#status')).toBe('Careful won');
  });

  test('an unaided win is counted once on the ladder, and leads to the next level', async () => {
    const [own, guest] = [await openWithStorage({ 'quarto-zero /': ABOUT_TO_WIN }), await openPage(`${url}#${LINK}`)];
    for (const page of [own, guest]) await take(page, 'd1');
    await press(own, 'Undo');
    await take(own, 'd1');
    await own.reload();
    await press(own, 'Play Careful');
    expect(await own.textContent('#players')).toContain('You against Careful');
    expect(await own.locator('.tally').first().textContent()).toBe('1–0–0');
    expect(await guest.locator('.tally').first().textContent()).toBe('');
    await own.selectOption('#rules', 'advanced');
    expect(await own.innerText('#tally-note')).toMatch(/under the advanced rules.*standard rules are kept/);
  });

  test('a game that is won in two tabs counts once, and Back brings no unfinished copy of it', async () => {
    const page = await openWithStorage({ 'quarto-zero /': ABOUT_TO_WIN });
    const other = await page.context().newPage();
    await other.goto(url);
    await press(page, 'New game', 'You against Beginner: unfinished, 7 moves');
    await take(page, 'd1');
    await press(other, 'Undo', 'Redo');
    await take(other, 'd1');
    for (let back = 0; back < 2; back++) await page.goBack();
    await press(page, 'New game');
    expect(await keptOn(page)).toEqual(['You against Beginner: You won, 8 moves']);
    expect(await page.locator('#kept time').count()).toBe(1);
    expect(await page.locator('.tally').first().textContent()).toBe('1–0–0');
  });

  test("a record that stops at the computer's turn opens as it was saved, also after a reload", async () => {
    const page = await openPage(url);
    await paste(page, 'v1.1 standard ..../..../..../.... - first="You" second="Careful" | 7');
    await page.reload();
    expect([await page.textContent('#status'), await movesOf(page)]).toEqual(['Careful is to act', ['7']]);
    await press(page, 'Play on');
    await shows(page, '#status', 'Place this piece');
  });

  test('a new game that begins while the computer is thinking gets its move', async () => {
    const page = await openPage(url);
    const held = new Promise((resolve) => page.context().route('**/model.json*', resolve, { times: 1 }));
    await chooseOpponent(page, 'Network');
    await page.selectOption('#seat', 'Second');
    const route = await held;
    await press(page, 'Start');
    await route.continue();
    await shows(page, '#status', 'Place this piece');
    expect(await movesOf(page)).toHaveLength(1);
  });

  test('a set-up outlasts the rules, the review and the move list, and is what is shared and saved', async () => {
    const page = await openPage(url + TWO_PEOPLE, { permissions: ['clipboard-read', 'clipboard-write'] });
    await take(page, '7 b2');
    await press(page, 'Set up');
    await take(page, '0 a1');
    await page.selectOption('#rules', 'advanced');
    await press(page, 'Review', 'Resume set-up');
    await page.locator('#moves button').first().click();
    await press(page, 'Resume set-up', 'Copy link');
    expect(await saved(page)).toBe('v1 advanced 0.../.7../..../.... - |\n');
    const shared = await openPage(await page.evaluate(() => navigator.clipboard.readText()));
    expect(await shared.textContent('#previous')).toBe('0.../.7../..../.... -');
    await press(page, 'Clear', 'Cancel', 'Set-up: 0.../.7../..../.... -');
    expect(await page.textContent('#previous')).toBe('0.../.7../..../.... -');
  });

  test.each([
    ['standard', 'advanced', 'loses'],
    ['advanced', 'standard', 'wins|draws'],
  ])('a set-up begun in a %s game has the %s rules that the menu shows', async (played, chosen, value) => {
    const page = await openPage(`${url}#v=2&rules=${played}&moves=3&opponent=person`);
    await page.selectOption('#rules', chosen);
    await press(page, 'Set up', 'Clear');
    await take(page, 'c a1 9 b1 e c1 3 d1 1 b2 8 d3 b c4 a d4 7');
    const link = page.url();
    await press(page, 'Play from here', 'Hints');
    await shows(page, '#advice', 'With best play');
    expect(await page.textContent('#players')).toContain(chosen);
    expect(await spot(page, 'c2').getAttribute('aria-label')).toMatch(new RegExp(value));
    await page.selectOption('#rules', played);
    await page.goto(link);
    await shows(page, '#status', `Set up, ${chosen} rules`);
    expect(await page.inputValue('#rules')).toBe(chosen);
  });

  test('a slip that is undone leaves no earlier game, and an earlier game can be deleted', async () => {
    const page = await openPage(url);
    for (const piece of ['7', '3', '5']) {
      if (piece !== '7') await press(page, 'Undo');
      await take(page, piece);
      await shows(page, '#status', 'Place this piece');
    }
    await press(page, 'New game');
    expect(await keptOn(page)).toEqual(['You against Beginner: unfinished, 3 moves']);
    await press(page, 'Delete You against Beginner: unfinished, 3 moves');
    await page.reload();
    expect(await keptOn(page)).toEqual([]);
  });

  test('of a long file, a hundred games are listed at a time, and each can be reached', async () => {
    const page = await openPage(url);
    await openFile(page, `${'0 a1 1 b1 2 c1 3 d1\n'.repeat(2000)}7 b2 c\n`);
    await shows(page, '#picker-note', '2001 games');
    expect(await page.locator('#picks li').count()).toBe(100);
    await page.getByLabel('From game').fill('2001');
    await press(page, '2001. Player 1 against Player 2: unfinished, 3 moves');
    expect(await movesOf(page)).toEqual(['7', 'b2', 'c']);
  });

  test('after Undo, the record and the link open at the same move, and a variation keeps the game', async () => {
    const page = await openPage(url + TWO_PEOPLE);
    await take(page, '7 b2 c a1');
    await press(page, 'Undo', 'Undo');
    const other = await openPage(page.url());
    expect(await movesOf(other)).toEqual(['7', 'b2']);
    await paste(other, await saved(page));
    expect(await movesOf(other)).toEqual(['7', 'b2']);
    await take(page, 'd');
    expect(await keptOn(page)).toEqual(['Player 1 against Player 2: unfinished, 4 moves']);
  });

  test("someone's link in a new tab waits at the computer's turn, and leaves the remembered game alone", async () => {
    const page = await openPage(url + TWO_PEOPLE);
    await take(page, '7 b2');
    const tab = await page.context().newPage();
    await tab.goto(`${url}#v=1&rules=standard&moves=3&computer=1&opponent=careful`);
    await tab.reload();
    expect([await tab.textContent('#status'), await movesOf(tab)]).toEqual(['Careful is to act', ['3']]);
    await press(tab, 'Play on');
    await shows(tab, '#status', 'Place this piece');
    await press(tab, 'Undo');
    await page.goto(url);
    expect(await movesOf(page)).toEqual(['7', 'b2']);
    expect(await keptOn(page)).toEqual(['You against Careful: unfinished, 3 moves']);
  });

  test('the command line overrules a browser that has been there, once, and the game is kept', async () => {
    const page = await openPage(url + TWO_PEOPLE);
    await chooseOpponent(page, 'Another person');
    await take(page, '7 b2');
    onTestFinished(() => void Object.assign(files, siteFiles(MODELS)));
    Object.assign(files, siteFiles(MODELS, { request: { id: 'a', settings: { computer: 0, rules: 'standard' } } }));
    await page.reload();
    await shows(page, '#players', 'Beginner against You');
    await press(page, 'Player 1 against Player 2: unfinished, 2 moves');
    await page.goto(url);
    expect(await movesOf(page)).toEqual(['7', 'b2']);
  });

  test.each([
    [2, []],
    [3, [expect.stringContaining('2026')]],
  ])('what version %i remembered is found again', async (version, dates) => {
    const page = await openWithStorage({ 'quarto-zero /': fixture(`memory-v${version}.json`) });
    await page.context().route('**/book.bin*', () => {});
    expect(await movesOf(page)).toEqual(['7', 'b2', 'c']);
    expect(await keptOn(page)).toEqual(['Set-up: 012./..../..../.... c']);
    expect(await page.locator('#kept time').allTextContents()).toEqual(dates);
    expect(await named(page, 'Hints').getAttribute('aria-pressed')).toBe('true');
    expect(await page.getByRole('radio', { name: 'Tactician' }).isChecked()).toBe(true);
  });

  test('bookmarks of version 1 are found again', async () => {
    const page = await openWithStorage({ 'quarto-zero / bookmarks': fixture('bookmarks-v1.json') });
    await press(page, 'Learn');
    expect(await page.textContent('#turn')).toMatch(/step 2 of 5.*Right/s);
    await press(page, 'Puzzles');
    await shows(page, '#detail', 'That throws away the draw. Your rating went from 800 to 794.');
    await page.goto(`${url}#${JSON.parse(fixture('bookmarks-v1.json')).retry.link}`);
    await shows(page, '#detail', 'Right: that keeps the win.');
  });

  test('what cannot be read is set aside, and play goes on when storage and history throw', async () => {
    const page = await openWithStorage({ 'quarto-zero /': '{"version":4}' });
    await shows(page, '#notice', 'version 4');
    expect(await page.evaluate(() => localStorage.getItem('quarto-zero / set aside'))).toBe('{"version":4}');
    await page.evaluate(
      `Storage.prototype.setItem = history.replaceState = history.pushState = () => { throw new Error('no'); }`,
    );
    await chooseOpponent(page, 'Another person');
    await take(page, '7 b2');
    await press(page, 'New game', 'Player 1 against Player 2: unfinished, 2 moves');
    expect(await movesOf(page)).toEqual(['7', 'b2']);
  });
});
