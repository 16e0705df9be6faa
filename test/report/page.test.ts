import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { writeReport } from '../../src/report/write-report.ts';
import { hasChromium, openPage } from '../support/browser.ts';
import { ROOT, runCli, scratch } from '../support/cli.ts';
import { condition, example, FIXTURE, saveLog } from './logs.ts';

describe.runIf(hasChromium)('in a browser with no network', () => {
  const openReport = (file) => openPage(pathToFileURL(file).href, { offline: true });

  /** For each plot, how many pixels have the first curve's blue. */
  const bluePixels = (page) =>
    page.$$eval('figure canvas', (canvases) =>
      canvases.map((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, at) => at % 4 === 0 && red < 10 && data[at + 2] > 170 && data[at + 3] > 200).length;
      }),
    );

  test('every plot is drawn, by time and by games, and names stay text', async () => {
    const cwd = scratch();
    const name = '</script><!--<img src=x onerror="document.body.remove()">$&';
    saveLog(join(cwd, 'logs/1'), condition('a-1', {}));
    saveLog(join(cwd, 'logs/2'), condition('a-2', { seed: 2 }));
    saveLog(join(cwd, 'logs/3'), condition(name, { [name]: name }), (csv) => csv.split('\n')[0]);
    expect(await runCli(['report', 'logs', '--out', 'all.html'], { cwd })).toMatchObject({ stdout: 'all.html\n' });
    const page = await openReport(join(cwd, 'all.html'));
    const legend = () => page.locator('#policy li').allTextContents();
    expect(await legend()).toEqual(['a (2 runs)', name, 'safe', 'minimax:4', 'mcts:200,method=puct']);
    expect(await page.locator('#differences').textContent()).toContain(`${name}––${name}`);
    expect(await page.locator('img').count()).toBe(0);
    const byTime = await bluePixels(page);
    expect(byTime.map((count) => count > 50)).toEqual(Array(12).fill(true));
    await page.selectOption('#axis', 'games');
    expect(await bluePixels(page)).not.toEqual(byTime);
    await page.uncheck('#grouped');
    expect((await legend()).slice(0, 3)).toEqual(['a-1', 'a-2', name]);
  });

  test('a run that has just begun shows its config and says so', async () => {
    const folder = saveLog(scratch(), example, () => '');
    writeReport([folder], join(folder, 'report.html'));
    const page = await openReport(join(folder, 'report.html'));
    expect(await page.locator('body').innerText()).toMatch(
      /No iteration has finished yet.*arena\.baseline\s+minimax:4/s,
    );
  });

  function reportOf(...folders) {
    const file = join(scratch(), 'report.html');
    writeReport(folders, file);
    return openReport(file);
  }

  /** Collects the text that is drawn on canvases from now on, each with its colour. */
  async function watchText(page) {
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.drawn = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        window.drawn.push({ text, colour: this.fillStyle });
        fillText.call(this, text, ...rest);
      };
    });
    return (field) => page.evaluate((key) => [...new Set(window.drawn.map((each) => each[key]))], field);
  }

  test('the verdict comes first, ratings are drawn, and each opponent has its own plot', async () => {
    const page = await reportOf(join(ROOT, 'test/fixtures/run-log-resumed'));
    expect(await page.locator('body').innerText()).toMatch(/^Training run resumed\s+Learned.*better than chance/);
    expect(await page.locator('figcaption').allTextContents()).toEqual(
      expect.arrayContaining([
        'Elo of resumed, where 0 is careful',
        'Arena score against safe',
        'Arena score against minimax:4',
      ]),
    );
    expect((await bluePixels(page))[0]).toBeGreaterThan(50);
    expect(await page.locator('#config').innerText()).toContain('safe, minimax:4 from iteration 3');
  });

  test('a run from a model is drawn apart, and a table of differences is never empty', async () => {
    const [fresh, copy] = [1, 2].map(() => saveLog(scratch(), { ...example, from: null }));
    const warm = saveLog(scratch(), { ...condition('warm', { seed: 2 }), from: 'model' });
    const page = await reportOf(fresh, warm);
    expect((await page.locator('#policy li').allTextContents()).slice(0, 2)).toEqual(['example', 'warm']);
    expect(await page.locator('#differences').innerText()).toMatch(/\(started from\)\s+scratch\s+model/);
    const twins = await reportOf(fresh, copy, fresh);
    expect(new Set(await twins.locator('#summary tbody th').allTextContents()).size).toBe(2);
    expect(await twins.locator('#comparison').isVisible()).toBe(false);
  });

  test('the tables of a sweep fit a desktop and a phone, with every key and value whole', async () => {
    const runs = [1, 2, 3, 4, 5, 6, 7, 8].map((width) =>
      condition(`training.learningRate=0.0003,network.width=${width}-seed1`, { width, file: 'x'.repeat(80) }),
    );
    const page = await reportOf(...runs.map((run) => saveLog(scratch(), run)));
    await page.click('#whole summary');
    const cut = () =>
      page.$$eval('tbody th, td', (cells) =>
        cells
          .filter((cell) => cell.getBoundingClientRect().right > innerWidth || cell.scrollWidth > cell.clientWidth)
          .map((cell) => cell.textContent),
      );
    for (const width of [1280, 700, 320]) {
      await page.setViewportSize({ width, height: 800 });
      await expect.poll(cut, { timeout: 20_000 }).toEqual([]);
    }
    const label = await page.$eval('#differences td', (cell) => getComputedStyle(cell, '::before').content);
    expect(label).toContain(runs[0].name);
  });

  test('a hidden curve and the axis survive a reload and Back', async () => {
    const page = await reportOf(FIXTURE);
    const box = page.locator('#policy').getByLabel('example');
    await page.selectOption('#axis', 'games');
    await box.uncheck();
    for (const leaveAndReturn of [() => page.reload(), () => page.goto('about:blank').then(() => page.goBack())]) {
      await leaveAndReturn();
      expect([await page.inputValue('#axis'), await box.isChecked()]).toEqual(['games', false]);
      expect(await bluePixels(page)).toEqual(Array(12).fill(0));
    }
    const drawn = await watchText(page);
    await box.check();
    expect(await drawn('text')).toContain('games');
    expect(await drawn('text')).not.toContain('seconds');
    expect(Math.min(...(await bluePixels(page)))).toBeGreaterThan(50);
  });

  test('tooltips have units, and show a small learning rate', async () => {
    const page = await reportOf(saveLog(scratch(), example, (csv) => csv.replace(/0\.00[45]/g, '0.0003')));
    const drawn = await watchText(page);
    for (const [name, text] of [
      ['Learning rate', /^0\.0003 \(learning rate\)$/],
      ['Percent mistakes, early', /^[\d.]+% mistakes$/],
    ]) {
      await page.getByRole('img', { name }).first().hover();
      await expect.poll(() => drawn('text'), { timeout: 20_000 }).toContainEqual(expect.stringMatching(text));
    }
    expect(await drawn('text')).toContain('20.5 seconds');
  });

  test('the numbers on the axes turn white when the system turns dark', async () => {
    const page = await reportOf(FIXTURE);
    const drawn = await watchText(page);
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect.poll(() => drawn('colour'), { timeout: 20_000 }).toContain('#ffffff');
  });
});
