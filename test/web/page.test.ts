import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { actionName, parsePosition } from '../../src/env/notation.ts';
import { isOver, legalActions, outcome } from '../../src/env/position.ts';
import { VALUE_NAMES } from '../../src/play/coach.ts';
import { describeOrigin } from '../../src/play/site.ts';
import { Solver } from '../../src/solver/solver.ts';
import { exportModel } from '../../src/store/export.ts';
import { zeroModel } from '../../src/store/models.ts';
import { hasChromium, openPage } from '../support/browser.ts';
import { scratch, startCli } from '../support/cli.ts';
import { BROWSERS } from '../support/firefox.ts';
import { untrainedModel } from '../support/models.ts';
import {
  AGAINST_CAREFUL,
  BLOCKING,
  chooseOpponent,
  expectAccessible,
  finishGame,
  movesOf,
  named,
  openFile,
  paste,
  press,
  putInHand,
  saved,
  serveExport,
  shows,
  spot,
  TWO_PEOPLE,
  take,
  USABLE,
} from '../support/page.ts';

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const RUN_NAME = '</script><img src=x onerror="document.title=1"> $&';
const AGAINST_NETWORK = '#v=2&rules=standard&computer=1&opponent=network';

function modelNamed(name) {
  const model = untrainedModel();
  return { ...model, info: { ...model.info, run: { ...model.info.run, name } } };
}

describe.runIf(hasChromium)('the play page', () => {
  let exported = null;
  let served = null;
  let server = null;

  beforeAll(async () => {
    server = startCli(['play', '--web', '--port', '0']);
    exported = await serveExport(modelNamed(RUN_NAME));
    [served] = await server.seen(/http:\S+/);
  });
  afterAll(() => server.child.kill());

  test.each(BROWSERS)(
    '%s: an export plays a whole game from a sub-path, by keyboard alone, and shows names as text',
    async (_, open) => {
      const page = await open(exported + AGAINST_NETWORK);
      expect(await page.locator(`button${USABLE}`).count()).toBe(16);
      expect(await page.textContent('footer')).toContain(RUN_NAME);
      expect(await page.locator('#rules option').allTextContents()).toEqual(['Standard']);
      for (const key of [...Array(5).fill('Tab'), 'ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
      expect(isOver(await finishGame(page, () => page.keyboard.press('Enter')))).toBe(true);
      expect((await movesOf(page))[0]).toBe('5');
    },
  );

  test("Zero's model is downloaded only when it is to move, and the footer credits it", async () => {
    const page = await openPage(served + AGAINST_NETWORK);
    const asked = [];
    page.context().on('request', (request) => asked.push(new URL(request.url()).pathname));
    await page.reload();
    await take(page, '5');
    await page.locator(USABLE).first().waitFor();
    expect(asked.filter((path) => path.endsWith('weights.bin'))).toEqual(['/weights.bin']);
    await chooseOpponent(page, 'Zero');
    await page.click('#start');
    expect(isOver(await finishGame(page, (button) => button.click()))).toBe(true);
    expect(asked).toContain('/zero/weights.bin');
    expect(await page.textContent('footer')).toBe(`Model: ${describeOrigin(zeroModel().info)}.`);
    expect(await page.innerText('body')).not.toMatch(/Zerolearned|planes-8x4x4/);
  });

  test('Zero plays the advanced rules with their own model', async () => {
    const page = await openPage(`${served}#v=2&rules=advanced&computer=1&opponent=zero`);
    await take(page, '5');
    await expect.poll(async () => (await movesOf(page)).length, { timeout: 60_000 }).toBe(3);
    expect(await page.textContent('footer')).toBe(`Model: ${describeOrigin(zeroModel('advanced').info)}.`);
  });

  test('a worker whose script never comes is given up, and can be tried again', async () => {
    const page = await openPage(exported + AGAINST_NETWORK);
    await page.clock.install();
    const held = new Promise((resolve) => page.context().route('**/worker.js*', resolve, { times: 1 }));
    await take(page, '7');
    await held;
    await page.clock.fastForward(31_000);
    await shows(page, '#failure', 'did not load');
    await press(page, 'Retry');
    await shows(page, '#status', 'Place this piece');
  });

  test('on a small phone, a second tap takes no action that was not aimed at', async () => {
    const page = await openPage(exported + AGAINST_CAREFUL, { ...PHONE, viewport: { width: 375, height: 553 } });
    const input = await page.context().newCDPSession(page);
    // The taps carry their own times, so that a busy machine cannot part them.
    async function tapTwice(button, secondsApart) {
      await button.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await button.boundingBox();
      const [touchPoints, start] = [[{ x: x + width / 2, y: y + height / 2 }], Date.now() / 1000];
      for (const timestamp of [start, start + secondsApart]) {
        await page.waitForTimeout(Math.max(0, 1000 * timestamp - Date.now()));
        await input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints, timestamp });
        await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp });
      }
    }
    await take(page, 'd1 5');
    await shows(page, '#verdict', 'One action');
    await tapTwice(named(page, 'Undo'), 0.6);
    expect([await movesOf(page), await page.locator('#moves .undone').count()]).toEqual([[], 3]);
    await press(page, 'Redo', 'Redo');
    await tapTwice(named(page, 'New game'), 0.1);
    expect(await movesOf(page)).toEqual([]);
    await page.goto(`${exported}#v=2&rules=standard&moves=7&opponent=person`);
    await press(page, 'New game');
    const earlier = named(page, 'Player 1 against Player 2: unfinished, 1 move');
    await earlier.evaluate((row) => scrollBy(0, row.getBoundingClientRect().y - 150));
    await earlier.dblclick();
    expect(await movesOf(page)).toEqual(['7']);
  });

  test('when a game ends in a narrow window, the focus stays in sight', async () => {
    const page = await openPage(exported + AGAINST_CAREFUL, { viewport: { width: 375, height: 553 } });
    for (const name of ['d1', '5']) await spot(page, name).press('Enter');
    await shows(page, '#status', 'Careful won');
    expect(await page.locator(':focus').getAttribute('aria-label')).toMatch(/^Cell (a1|b3).*winning line/);
  });

  test('on a phone, champion does not lose from the first seat under the advanced rules', async () => {
    const page = await openPage(served, PHONE);
    await chooseOpponent(page, 'Champion');
    await page.selectOption('#rules', 'advanced');
    await page.selectOption('#seat', 'Second');
    const last = await finishGame(page, (button) => button.tap());
    expect(last.rules).toBe('advanced');
    expect([0, 'draw']).toContain(outcome(last));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test.each(BROWSERS)(
    '%s: a won game shows its line, and the review leads back to the losing action',
    async (_, open) => {
      const page = await open(exported + TWO_PEOPLE);
      await chooseOpponent(page, 'Another person');
      await paste(page, '012./fe39/..../.... -');
      await take(page, '4 d1');
      expect(await page.textContent('#turn')).toMatch(/Player 1 won.*a1 b1 c1 d1 are all solid/s);
      expect(await page.getByRole('button', { name: 'in the winning line' }).count()).toBe(4);
      await shows(page, '#verdict', 'One action');
      expect(await page.textContent('#mistakes')).toMatch(
        /Player 2 gave piece 4 .* threw away the draw.*Right was [0-9a-f]/,
      );
      await named(page, 'Try again').click();
      expect(await page.textContent('#status')).toBe('Player 2: give a piece');
      expect(await movesOf(page)).toEqual([]);
    },
  );

  test('hints give the exact value of every choice beside the network, and say when they are not ready', async () => {
    const page = await openPage(exported + TWO_PEOPLE);
    const text = '012./fe.9/..../.... c';
    await paste(page, text);
    let unsolved = 0;
    await page.context().route(
      '**/book.bin*',
      async (route) => {
        await shows(page, '#advice', 'still working');
        unsolved = await page.getByRole('button', { name: 'still solving' }).count();
        await route.continue();
      },
      { times: 1 },
    );
    await named(page, 'Hints').click();
    await shows(page, '#advice', 'With best play');
    expect(unsolved).toBe(10);
    const marks = new Solver({ memoryMb: 8 }).actionValues(parsePosition(text));
    for (const action of legalActions(parsePosition(text))) {
      const label = await spot(page, actionName(action)).getAttribute('aria-label');
      expect(label).toMatch(new RegExp(`: ${{ W: 'wins', D: 'draws', L: 'loses' }[marks[action]]}`));
      expect(await spot(page, actionName(action)).locator('.badge').getAttribute('data-text')).toContain(
        VALUE_NAMES[marks[action]],
      );
    }
    await shows(page, '#advice', 'The network, which can be wrong');
    expect(await page.textContent('main')).not.toMatch(/(win|draw|loss) *\d+%/);
    await page.reload();
    await shows(page, '#advice', 'With best play');
  });

  test('a hint that never comes holds up neither the opponent nor undo, and its worker is ended', async () => {
    const page = await openPage(exported);
    await page.context().route('**/book.bin*', () => {});
    const asked = page.context().waitForEvent('request', (request) => request.url().includes('book.bin'));
    const [coach] = await Promise.all([page.waitForEvent('worker'), named(page, 'Hints').click()]);
    await shows(page, '#advice', 'still working');
    await asked;
    await Promise.all([coach.waitForEvent('close'), take(page, '7')]);
    await shows(page, '#status', 'Place this piece');
    await named(page, 'Undo').click();
    expect(await movesOf(page)).toEqual([]);
  });

  test.each(BROWSERS)('%s: undo, redo, a reload, a later visit, a link and Back all keep the game', async (_, open) => {
    const page = await open(exported + TWO_PEOPLE);
    await take(page, '7 b2 c a1');
    await named(page, 'Undo').click();
    await page.reload();
    expect(await movesOf(page)).toEqual(['7', 'b2', 'c']);
    await page.goto(exported);
    await named(page, 'Redo').click();
    expect(await movesOf(await open(await page.evaluate('location.href')))).toEqual(['7', 'b2', 'c', 'a1']);
    await named(page, 'New game').click();
    expect(await movesOf(page)).toEqual([]);
    await page.goBack();
    await page.getByRole('button', { name: 'placed on b2' }).click();
    expect(await movesOf(page)).toEqual(['7', 'b2']);
  });

  test('a mangled link or record gets a message, and leaves the game as it was', async () => {
    const page = await openPage(exported + TWO_PEOPLE);
    await take(page, '7 b2');
    const link = page.url();
    await page.goto(link.replace('b2', '<b>'));
    await shows(page, '#notice', 'Cannot open that link: move 2 ("<b>")');
    await page.goto('about:blank');
    await page.goto(link.slice(0, -20));
    await shows(page, '#notice', 'cut short');
    await paste(page, '7 b2 7');
    await shows(page, '#notice', 'move 3');
    await paste(page, 'v1 advanced ..../..../..../.... - | 7');
    await shows(page, '#notice', 'advanced rules');
    expect(await movesOf(page)).toEqual(['7', 'b2']);
    expect(page.url()).toBe(link);
  });

  test("the page's own link opens when it is pasted, and a cut one is refused", async () => {
    const page = await openPage(exported + TWO_PEOPLE);
    await take(page, '7 b2 c');
    const link = page.url();
    await press(page, 'New game');
    await paste(page, link.slice(0, -20));
    await shows(page, '#notice', 'cut short');
    expect(await movesOf(page)).toEqual([]);
    await paste(page, ` ${link}\n`);
    await shows(page, '#status', 'Player 1: place');
    expect(await movesOf(page)).toEqual(['7', 'b2', 'c']);
  });

  test.each(BROWSERS)('%s: a position is set up by hand, survives a reload, and must be playable', async (_, open) => {
    const page = await open(exported);
    await named(page, 'Set up').click();
    await take(page, '0 a1 1 b1 2 c1 3 d1');
    await page.reload();
    await named(page, 'Play from here').click();
    await shows(
      page,
      '#notice',
      'Cannot play that: the game is over, as a1 b1 c1 d1 are all round and solid, in a row.',
    );
    await take(page, 'd1 d2 c');
    await named(page, 'Play from here').click();
    expect(await page.textContent('#status')).toBe('Place this piece');
    expect(await saved(page)).toBe('v1.1 standard 012./...3/..../.... c first="Beginner" second="You" |\n');
  });

  test('a record opens from a file as Windows saves it, and a file of many games with a picker', async () => {
    const page = await openPage(exported);
    await openFile(page, '\ufeff7 B2 C\r\n', 'utf16le');
    await shows(page, '#status', 'Player 1: place');
    expect(await movesOf(page)).toEqual(['7', 'b2', 'c']);
    await openFile(
      page,
      '7 b2\r\n\r\nv1.1 standard 012./fe39/..../.... - first="<b>Ann" second="Bob" | 4 d1\r\nv1 sta',
    );
    await shows(page, '#notice', 'that last line is left out');
    await press(page, '2. <b>Ann against Bob: <b>Ann won, 2 moves');
    expect(await page.textContent('#status')).toBe('<b>Ann won');
    await expectAccessible(page);
  });

  test.each([
    ['model.json', AGAINST_NETWORK, 'Network'],
    ['book.bin', '#v=2&rules=standard&computer=1&opponent=champion', 'Champion'],
  ])('when %s fails to load, the error stays until a retry succeeds', async (file, link, name) => {
    const page = await openPage(exported + link);
    await page.context().route(`**/${file}*`, (route) => route.fulfill({ status: 404 }), { times: 1 });
    await take(page, '7');
    await shows(page, '#status', `${name} cannot move`);
    await press(page, 'Threats');
    expect(await page.innerText('#failure')).toContain(`${file}: it is missing`);
    await press(page, 'Retry');
    await shows(page, '#status', 'Place this piece');
    expect(await page.isVisible('#failure')).toBe(false);
  });

  test('after a new export, a returning visitor plays the new model, and an open page does not under the old name', async () => {
    const folder = scratch();
    const url = await serveExport(modelNamed('old'), folder);
    const page = await openPage(url + AGAINST_NETWORK);
    await take(page, '7');
    await shows(page, '#status', 'Place this piece');
    const stale = await openPage(url + AGAINST_NETWORK);
    await exportModel(modelNamed('new'), folder, { format: 'web', force: true });
    await take(stale, '7');
    await shows(stale, '#failure', 'another model');
    await page.reload();
    await press(page, 'Undo');
    await take(page, '3');
    await shows(page, '#status', 'Place this piece');
    expect(await page.textContent('footer')).toContain('"new"');
  });

  test('a sub-path without its last slash loads, and keeps its link', async () => {
    const page = await openPage(exported);
    await page.evaluate(
      (url) => location.assign(url),
      `${exported.slice(0, -1)}#v=1&rules=standard&moves=7&opponent=person`,
    );
    await shows(page, '#status', 'Player 2: place');
    expect(page.url()).toContain(`${exported}#`);
  });

  test('a held Enter takes one action, and Undo is two tabs from the board', async () => {
    const page = await openPage(`${exported}#v=1&rules=standard&moves=7&opponent=person`);
    for (let tab = 0; tab < 4; tab++) await page.keyboard.press('Tab');
    for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    expect(await movesOf(page)).toEqual(['7', 'a1']);
    for (const key of ['Enter', 'ArrowDown', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    expect(await movesOf(page)).toEqual(['7', 'a1']);
    expect(await page.locator('#moves .undone').count()).toBe(1);
    await expectAccessible(page);
  });

  const SMALL = [
    [375, 553],
    [553, 375],
  ];

  test.each(BROWSERS.flatMap(([name, open]) => SMALL.map((size) => [name, ...size, open])))(
    '%s: at %i by %i nothing that is needed is off the screen or covered',
    async (_, width, height, open) => {
      const page = await open(exported + AGAINST_CAREFUL, {
        ...PHONE,
        viewport: { width, height },
        colorScheme: 'dark',
      });
      const boxOf = (selector) => page.locator(selector).first().boundingBox();
      async function expectOnScreen(...selectors) {
        for (const selector of selectors) {
          const box = await boxOf(selector);
          const [bottom, right] = [box.y + box.height, box.x + box.width].map(Math.round);
          expect(box.y >= 0 && bottom <= height && right <= width, selector).toBe(true);
        }
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
      }
      async function expectBelowTheTurn(selector) {
        const [turn, box] = [await boxOf('#turn'), await boxOf(selector)];
        expect(box.y, selector).toBeGreaterThanOrEqual(turn.y + turn.height);
      }
      await expectOnScreen('#turn', '#board', '#tray', '#tools');
      const piece = await boxOf('.reserve');
      await page.mouse.click(piece.x + 10, piece.y + 10);
      await shows(page, '#notice', 'First place');
      await expectBelowTheTurn('#notice');
      await take(page, 'd1 5');
      await shows(page, '#verdict', 'One action');
      await expectOnScreen('#turn', '#board', '#verdict');
      await expectAccessible(page);
      await named(page, 'Set up').scrollIntoViewIfNeeded();
      await expectOnScreen('#turn');
      await page.evaluate("scrollBy(0, document.querySelector('#save').getBoundingClientRect().y - 20)");
      await page.evaluate("document.querySelector('#save').focus()");
      await expectBelowTheTurn('#save');
      await page.locator('#moves button').first().click();
      await expectOnScreen('#turn', '#board');

      await putInHand(page, { guide: BLOCKING });
      await press(page, 'Learn');
      await shows(page, '#detail', 'put your piece in the gap');
      await expectOnScreen('#turn', '#board', '#tray', '#tools');
      await take(page, 'd3');
      await shows(page, '#status', 'Not right');
      await expectOnScreen('#turn', '#board', '#tools', '#advice p');
    },
  );

  test('the board says that the rules are advanced, a square is called one, and a finished game is not played from', async () => {
    const page = await openPage(`${served}#v=2&rules=advanced&moves=1-a1-3-b1-d-a2-e-d4-7-b2&opponent=person`);
    expect(await page.innerText('#board-frame')).toContain('2×2 squares win');
    expect(await page.textContent('#detail')).toBe('Quarto: a1 b1 a2 b2 are all tall, in a 2×2 square.');
    expect(await page.isVisible('#take-over')).toBe(false);
    await press(page, 'Undo', 'Play Beginner from here, advanced rules', 'New game');
    expect(await page.innerText('#board-frame')).not.toContain('2×2');
  });

  test("the star is on a sound move where the network's is not, and a passing mouse asks about nothing", async () => {
    const page = await openPage(`${served}#v=2&rules=standard&start=c8.20a41.....d..5&opponent=person`);
    await page.clock.install();
    await press(page, 'Hints');
    await shows(page, '#advice', 'The network is wrong here: it would choose c4, which loses in 5 turns.');
    expect(await page.locator('.action:has([data-text*="★"]) .name').allTextContents()).toEqual(['b3']);
    await spot(page, 'a3').hover();
    await shows(page, '#advice', 'Placing on a3 loses');
    await page.clock.pauseAt(Date.now() + 3_600_000);
    const { x, y } = await spot(page, 'd4').boundingBox();
    await page.mouse.move(x + 400, y + 50, { steps: 20 });
    await page.clock.resume();
    await press(page, 'Step through');
    expect(await page.textContent('#advice')).toContain('Placing on a3 loses');
    await press(page, 'Next');
    expect(await page.textContent('main')).not.toMatch(/Left to give|That leaves/);
  });
});
