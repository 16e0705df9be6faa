import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { writeReport } from '../../src/report/write-report.ts';
import { hasChromium, openPage, savedFigure } from '../support/browser.ts';
import { ROOT, runCli, scratch } from '../support/cli.ts';
import { condition, example, FIXTURE, saveLog } from './logs.ts';

describe.runIf(hasChromium)('in a browser with no network', () => {
  const openReport = (file) => openPage(pathToFileURL(file).href, { offline: true });

  /** For each plot, the line of the first curve, which is blue. */
  const blueLines = (page) =>
    page.$$eval('figure svg', (plots) =>
      plots.map((plot) => plot.querySelector('[aria-label=line][stroke="#0072b2"] path')?.getAttribute('d') ?? ''),
    );
  const DRAWN = expect.stringMatching(/^M[\d.,]+L/);
  const titles = (page) => page.$$eval('figure svg', (plots) => plots.map((plot) => plot.ariaLabel));
  const words = (page) => page.locator('figure svg text').allTextContents();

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
    const byTime = await blueLines(page);
    expect(byTime).toEqual(Array(12).fill(DRAWN));
    await page.selectOption('#axis', 'games');
    expect(await blueLines(page)).not.toEqual(byTime);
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

  test('the report of a run that is going reloads itself, until the run ends', async () => {
    const folder = saveLog(scratch());
    const file = join(folder, 'report.html');
    writeReport([folder], file, true);
    const page = await openReport(file);
    await page.clock.install();
    await page.reload();
    expect(await page.locator('#going').isVisible()).toBe(true);
    writeReport([saveLog(folder, condition('ended', {}))], file);
    await page.clock.fastForward(10_000);
    await page.getByRole('heading', { name: 'Training run ended' }).waitFor();
    expect(await page.locator('#going').isVisible()).toBe(false);
  });

  function reportOf(...folders) {
    const file = join(scratch(), 'report.html');
    writeReport(folders, file);
    return openReport(file);
  }

  test('the verdict comes first, ratings are drawn, and each opponent has its own plot', async () => {
    const page = await reportOf(join(ROOT, 'test/fixtures/run-log-resumed'));
    expect(await page.locator('body').innerText()).toMatch(/^Training run resumed\s+Learned.*better than chance/);
    expect(await titles(page)).toEqual(
      expect.arrayContaining([
        'Elo of resumed, where 0 is careful',
        expect.stringMatching(/^Arena score of net:\w+ against safe$/),
        expect.stringMatching(/^Arena score of net:\w+ against minimax:4$/),
      ]),
    );
    expect((await blueLines(page))[0]).toEqual(DRAWN);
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
      expect(await blueLines(page)).toEqual(Array(12).fill(''));
    }
    await box.check();
    expect(await words(page)).toContain('games');
    expect(await words(page)).not.toContain('seconds');
    expect(await blueLines(page)).toEqual(Array(12).fill(DRAWN));
  });

  test('tooltips have units, and show a small learning rate', async () => {
    const page = await reportOf(saveLog(scratch(), example, (csv) => csv.replace(/0\.00[45]/g, '0.0003')));
    for (const [name, text] of [
      ['Learning rate', /learning rate: 0\.0003$/],
      ['Mistakes without search, early', /seconds: [12]0\.5.percent mistakes: [\d.]+ \([\d.]+ to [\d.]+\)$/],
    ]) {
      await page.getByRole('img', { name }).first().hover();
      await expect.poll(() => words(page), { timeout: 20_000 }).toContainEqual(expect.stringMatching(text));
    }
  });

  test('the numbers on the axes turn white when the system turns dark', async () => {
    const page = await reportOf(FIXTURE);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await page.$eval('figure svg text', (text) => getComputedStyle(text).fill)).toBe('rgb(255, 255, 255)');
  });

  test('a saved plot has its title, axes and legend, and its curves differ without colour', async () => {
    const page = await reportOf(FIXTURE, saveLog(scratch(), condition('<a & b>', { width: 1 })));
    const saved = await savedFigure(page, 0);
    expect(saved.name).toBe('mistakes-without-search-early-6-7-pieces.svg');
    expect(saved.words).toEqual(expect.arrayContaining(['percent mistakes', 'seconds', 'example', '<a & b>', 'safe']));
    const dashes = await page.$$eval('figure:first-child [aria-label=line]', (lines) =>
      lines.slice(0, 2).map((line) => getComputedStyle(line).strokeDasharray),
    );
    expect(new Set(dashes).size).toBe(2);
    expect(await page.locator('figure g[fill="#d55e00"] path').count()).toBeGreaterThan(12);
  });
});
