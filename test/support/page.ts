// The play page as a person uses it.
import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { expect } from 'vitest';
import { parsePosition } from '../../src/env/notation.ts';
import { parseRecord, positionsOf } from '../../src/env/record.ts';
import { exportModel } from '../../src/store/export.ts';
import { serveFolder } from './browser.ts';
import { scratch } from './cli.ts';
import { untrainedModel } from './models.ts';

export const USABLE = '.action[aria-disabled="false"]';
export const TWO_PEOPLE = '#v=1&rules=standard&opponent=person';
/** The person wins by a1 and then e, and loses by d1. */
export const AGAINST_CAREFUL = '#v=2&rules=standard&start=.7b.418a9.32.6f.d&computer=1&opponent=careful';
/** A position of the guide, as it is stored. The habit chooses b1, and then piece 0 is safe but loses. */
export const BLOCKING = { puzzle: 'draw standard a.c9/7db6/14../25.. 3', topic: 'blocking', actions: '' };

export const named = (page, name) => page.getByRole('button', { name, exact: true });
export const spot = (page, name) => page.getByRole('button', { name: new RegExp(`^(Cell|Piece) ${name},`) });
export const movesOf = (page) => page.locator('#moves button:not(.undone)').allTextContents();
export const shows = (page, id, hasText) => page.locator(id, { hasText }).waitFor();
export const chooseOpponent = (page, name) => page.getByRole('radio', { name }).check();

export async function serveExport(model = untrainedModel(), folder = scratch()) {
  await exportModel(model, folder, { format: 'web' });
  return serveFolder(folder);
}

export async function press(page, ...names) {
  for (const name of names) await named(page, name).click();
}

export async function take(page, actions) {
  for (const name of actions.split(' ')) await spot(page, name).click();
}

export async function paste(page, text) {
  await page.getByLabel('Position or game record').fill(text);
  await press(page, 'Load');
}

export function openFile(page, text, encoding = 'utf8') {
  return page.setInputFiles('#file', { name: 'mine.txt', mimeType: 'text/plain', buffer: Buffer.from(text, encoding) });
}

/** Puzzles are drawn by chance, so a test that needs a certain one leaves it as an earlier visit would. */
export function putInHand(page, exercises) {
  const text = JSON.stringify({ version: 1, kind: '', depth: '', lesson: { step: 0 }, rated: [], ...exercises });
  return page.evaluate(
    `localStorage.setItem('quarto-zero ' + location.pathname + ' bookmarks', ${JSON.stringify(text)})`,
  );
}

/** The keyboard presses the button, since a review that is still growing can move it from under the mouse. */
export async function saved(page, button = 'Save record') {
  const [download] = await Promise.all([page.waitForEvent('download'), named(page, button).press('Enter')]);
  return readFileSync(await download.path(), 'utf8');
}

/** Plays until the game is over, and returns its last position. */
export async function finishGame(page, choose) {
  for (;;) {
    await page.locator(`${USABLE}, #review:not([hidden])`).first().waitFor();
    if (await page.isVisible('#review')) return positionsOf(parseRecord(await saved(page))).at(-1);
    await choose(page.locator(USABLE).first());
  }
}

export async function positionOn(page, rules = 'standard') {
  const pieces = await page
    .locator('#board .holder, #hand')
    .evaluateAll((all) => all.map((each) => Number(each.dataset.piece)));
  const [hand, ...cells] = pieces.map((piece) => (piece < 0 ? '.' : piece.toString(16)));
  return parsePosition(cells.join('') + hand.replace('.', '-'), rules);
}

export async function expectAccessible(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}
