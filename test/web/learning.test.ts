import { beforeAll, describe, expect, test } from 'vitest';
import { actionName } from '../../src/env/notation.ts';
import { legalActions } from '../../src/env/position.ts';
import { bestValue } from '../../src/env/suite.ts';
import { GUIDE_FIGURES } from '../../src/play/guide-figures.ts';
import { Solver } from '../../src/solver/solver.ts';
import { hasChromium, openPage } from '../support/browser.ts';
import { BROWSERS } from '../support/firefox.ts';
import { untrainedModel } from '../support/models.ts';
import {
  AGAINST_CAREFUL,
  BLOCKING,
  expectAccessible,
  movesOf,
  named,
  openFile,
  positionOn,
  press,
  putInHand,
  saved,
  serveExport,
  shows,
  spot,
  take,
  USABLE,
} from '../support/page.ts';

const solver = new Solver({ memoryMb: 8 });

/** Takes a right action, or a wrong one. */
async function act(page, isRight, rules) {
  const position = await positionOn(page, rules);
  const marks = solver.actionValues(position);
  await take(
    page,
    actionName(legalActions(position).find((action) => (marks[action] === bestValue(marks)) === isRight)),
  );
  await page.mouse.move(0, 0);
}

async function solve(page, rules) {
  for (;;) {
    await page.locator(`${USABLE}, .over #status`).first().waitFor();
    await shows(page, '#status', /Solved|Place|Give/);
    if ((await page.textContent('#status')).includes('Solved')) return;
    await act(page, true, rules);
  }
}

describe.runIf(hasChromium)('learning on the play page', () => {
  let url = null;
  beforeAll(async () => {
    url = await serveExport();
  });

  test.each(BROWSERS)(
    '%s: a first visit offers the lesson, which corrects slips and leads to the foot of the ladder',
    async (_, open) => {
      const page = await open(url);
      await expectAccessible(page);
      await press(page, 'Take the lesson');
      await take(page, '3');
      expect(await page.textContent('#detail')).toContain('tall, dark, round, solid');
      await expectAccessible(page);
      for (const action of ['b', 'd1', 'c3', '0', 'c4']) {
        await take(page, action);
        if (action === 'c3') await page.reload();
        expect(await page.textContent('#status')).toBe('Right');
        await press(page, action === 'c4' ? 'Play Beginner' : 'Next');
      }
      await page.reload();
      expect(await page.textContent('#players')).toContain('You against Beginner');
      expect(await named(page, 'Take the lesson').count()).toBe(0);
    },
  );

  test('the guide states its figures, and its positions can be played out', async () => {
    const page = await openPage(url);
    await press(page, 'Learn', 'Play a position: Count the safe pieces');
    expect(await page.textContent('#topics')).toContain(`Right in ${GUIDE_FIGURES.standard.counting.right}%`);
    await solve(page);
    expect(await page.textContent('#rating')).toContain('from 0 tried');
  });

  test('the guide does not blame a habit for a later move', async () => {
    const page = await openPage(url);
    await putInHand(page, { guide: BLOCKING });
    await press(page, 'Learn');
    await take(page, 'b1');
    await shows(page, '#detail', 'Your first move was right, by the habit.');
    await take(page, '0');
    await shows(page, '#status', 'A later slip');
    expect((await page.innerText('#table')) + (await page.innerText('#coach'))).not.toMatch(
      /Not right|gap of a threat/,
    );
  });

  test('a learner who follows the habit in a position kept by an earlier release is not told that it is wrong', async () => {
    const page = await openPage(url);
    await putInHand(page, { guide: { ...BLOCKING, puzzle: 'draw standard 7.05/.f9./8.1./d36e a' } });
    await press(page, 'Learn');
    await take(page, 'b1');
    await shows(page, '#status', 'The habit is not enough here');
  });

  test('"Take the lesson" opens the lesson whatever Learn last showed, and Back returns to the game', async () => {
    const page = await openPage(url);
    await putInHand(page, { guide: BLOCKING });
    await press(page, 'Learn', 'Play', 'Take the lesson');
    expect(await page.textContent('#previous')).toBe('Lesson, step 1 of 5');
    await page.goBack();
    await shows(page, '#status', 'Give a piece');
  });

  test('a puzzle that is open in two tabs moves the rating once', async () => {
    const page = await openPage(url);
    await putInHand(page, { puzzle: { ...BLOCKING, topic: undefined, depth: 2 } });
    const other = await page.context().newPage();
    await other.goto(url);
    for (const step of ['Puzzles', 'Answer']) for (const tab of [page, other]) await press(tab, step);
    expect(await other.textContent('#rating')).toContain('from 1 tried');
  });

  test.each(BROWSERS)(
    '%s: hints say why in words and on the board, and the overlay marks threats and safe pieces',
    async (_, open) => {
      const page = await open(url + AGAINST_CAREFUL);
      await press(page, 'Hints');
      await shows(page, '#advice', 'Placing on a1 wins in 2 turns');
      await press(page, 'Why d1?');
      await shows(page, '#advice', 'two safe pieces (c, e): you run out first');
      expect(await spot(page, 'a1').getAttribute('aria-label')).toContain('a tall piece wins here');
      await press(page, 'Threats');
      await expectAccessible(page);
      await press(page, 'Hints');
      await take(page, 'd1');
      expect(await page.locator('#lines .threat').count()).toBe(3);
      expect(await page.locator('.reserve:has([data-kind="safe"]) .name').allTextContents()).toEqual(['c', 'e']);
    },
  );

  test.each(BROWSERS)(
    '%s: a refutation is stepped through, a second try is judged, and the mistake comes back as a puzzle',
    async (_, open) => {
      const page = await open(url + AGAINST_CAREFUL);
      await take(page, 'd1 5');
      await press(page, 'See how it loses', ...Array(6).fill('Next'));
      expect(await page.textContent('#status')).toBe('Careful would win');
      await press(page, 'Close', 'Try again');
      await take(page, 'a4');
      await shows(page, '#detail', 'Not right: that throws away the win.');
      await page.reload();
      await shows(page, '#detail', 'Not right: that throws away the win.');
      await page.locator('#advice-tools button', { hasText: 'Try again' }).click();
      await take(page, 'a1');
      await shows(page, '#detail', 'Right: that keeps the win.');
      await press(page, 'Back to the first try');
      expect([await page.textContent('#status'), (await movesOf(page))[0]]).toEqual(['Careful won', 'd1']);

      await press(page, 'Puzzles');
      expect(await page.textContent('#detail')).toBe('Find the win, where you went wrong before.');
      await solve(page);
      expect(await page.textContent('#rating')).toContain('0 waiting, 1 solved');
    },
  );

  test('puzzles under the advanced rules move the rating by the first try, outlast a reload and come back if failed, and progress goes to a file and back', async () => {
    const other = await serveExport(untrainedModel('advanced'));
    const page = await openPage(other);
    await press(page, 'Puzzles');
    await page.selectOption('#puzzle-kind', 'Find the win');
    await page.selectOption('#puzzle-depth', '2');
    await solve(page, 'advanced');
    expect(await page.textContent('#turn')).toMatch(/Solved: you won.*from 800 to 834/s);
    await page.selectOption('#puzzle-kind', 'Hold the draw');
    await shows(page, '#detail', 'Hold the draw, depth 2');
    await act(page, false, 'advanced');
    await shows(page, '#turn', /Not right\s*That throws away the draw/);
    expect(await page.textContent('#advice')).toContain('loses in');
    await expectAccessible(page);
    await page.reload();
    await press(page, 'Try again');
    const failed = await positionOn(page, 'advanced');
    expect([await page.inputValue('#puzzle-kind'), await page.inputValue('#puzzle-depth')]).toEqual(['draw', '2']);
    await solve(page, 'advanced');
    expect(await page.textContent('#rating')).toContain('rating 827, from 2 tried');
    await press(page, 'Next puzzle');
    await shows(page, '#detail', 'Hold the draw, depth 2');
    await press(page, 'Next puzzle');
    expect(await positionOn(page, 'advanced')).toEqual(failed);

    const elsewhere = await openPage(other);
    await openFile(elsewhere, await saved(page, 'Save progress'));
    await shows(elsewhere, '#rating', 'rating 827');
  });
});
