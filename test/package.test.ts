import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, createServer } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hasChromium, openPage, serveFolder } from './support/browser.ts';
import { ROOT, startProgram } from './support/cli.ts';
import { saveModel, untrainedModel } from './support/models.ts';
import { saveOutsideModel } from './support/onnx.ts';
import { installPacked } from './support/packed.ts';

let packed = null;
beforeAll(() => {
  packed = installPacked();
});

async function run(...args) {
  const result = await startProgram(args, { cwd: packed.project, input: '' }).done;
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

test('the packed command trains in another folder', async () => {
  await run(packed.bin, 'train', 'smoke', '--iterations', '1');
  expect(readFileSync(join(packed.project, 'logs/smoke/metrics.csv'), 'utf8')).toContain('arena_score');
});

test('the example of a network of your own has ten lines, is shown in the docs, trains, plays and exports', async () => {
  cpSync(join(packed.installed, 'examples/my-network.js'), join(packed.project, 'my-network.js'));
  const example = readFileSync(join(packed.project, 'my-network.js'), 'utf8');
  expect(example.trimEnd().split('\n').length).toBeLessThanOrEqual(10);
  expect(readFileSync(join(ROOT, 'docs/networks.md'), 'utf8')).toContain(example);
  const small = [
    'network.type=./my-network.js',
    'selfPlay.games=4',
    'arena.games=2',
    'arena.searchPositions=3',
  ].flatMap((setting) => ['--set', setting]);
  await run(packed.bin, 'train', 'smoke', '--name', 'own', '--iterations', '1', ...small);
  await run(packed.bin, 'export', 'checkpoints/own', '--out', 'own');
  expect(await run(packed.bin, 'move', 'net:20:own', '.b5./..../..e./.f8. 7')).toMatch(/\t\d+\n$/);
});

test.each(['standard', 'advanced'])('net:200 plays the %s rules right after install', async (rules) => {
  expect(await run(packed.bin, 'move', 'net:200', '.b5./..../..e./.f8. 7', '--rules', rules)).toMatch(/\t\d+\n$/);
});

test('the packed command exports the play page', async () => {
  await run(packed.bin, 'export', '--format', 'web', '--out', 'site');
  expect(existsSync(join(packed.project, 'site/assets/worker.js'))).toBe(true);
});

test('without ONNX Runtime, an ONNX player says what to install', async () => {
  const model = saveOutsideModel(join(packed.project, 'theirs.onnx'));
  const options = { cwd: packed.project, input: '', env: { NODE_PATH: '' } };
  const result = await startProgram([packed.bin, 'move', `net:0:${model}`], options).done;
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('npm install onnxruntime-web') });
});

test('without its packages, WebGPU says what to install', async () => {
  const options = { cwd: packed.project, input: '', env: { NODE_PATH: '' } };
  const result = await startProgram([packed.bin, 'train', 'smoke', '--backend', 'webgpu'], options).done;
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('npm install webgpu @tensorflow/') });
});

test('the browser entry is typed', async () => {
  const source = `import { emptyPosition, loadBot } from 'quarto-zero/browser';
    const bot = await loadBot('model/');
    export const action: number = await bot.move(emptyPosition(bot.rules));
    // @ts-expect-error
    bot.move('a1');`;
  writeFileSync(join(packed.project, 'typed.ts'), source);
  await run(join(ROOT, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts');
});

test("the library has the browser entry's rules, and names the types of its signatures", async () => {
  const source = `import * as quarto from 'quarto-zero';
    const position = quarto.emptyPosition('standard');
    export const symmetry: quarto.Symmetry = quarto.canonical(position).symmetry;
    export const lines: quarto.WinningLine[] = quarto.isOver(position) ? quarto.winningLines(position) : [];
    export const words: string = quarto.describePiece(0);
    const evaluate: quarto.CustomEvaluator = (asked) => quarto.predict(quarto.shippedModel('standard'), asked);
    export const action: number = await quarto.searchPlayer(evaluate).act(position);
    export const interval: quarto.Interval = (await quarto.arena('safe', await quarto.loadPlayer('safe'))).interval;`;
  writeFileSync(join(packed.project, 'library.ts'), source);
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  await run(join(ROOT, 'node_modules/.bin/tsc'), ...flags, 'library.ts');
});

describe.runIf(hasChromium)('the browser example', () => {
  const settings = () => ({ root: packed.project, base: './', configFile: false, logLevel: 'error' });
  let url = null;

  beforeAll(async () => {
    cpSync(join(packed.installed, 'examples/browser'), packed.project, { recursive: true });
    await run(packed.bin, 'export', '--out', 'public/model');
    saveModel(untrainedModel('standard', 'resnet'), join(packed.project, 'public/resnet'));
    await build(settings());
    cpSync(join(packed.installed, 'dist'), join(packed.project, 'dist/package'), { recursive: true });
    url = await serveFolder(join(packed.project, 'dist'));
  });

  async function playToTheEnd(page) {
    for (;;) {
      await page.locator('button, pre:text-matches("won|draw")').first().waitFor();
      if (/won|draw/.test(await page.textContent('pre'))) return page.textContent('pre');
      await page.locator('button').first().click();
    }
  }

  test('has 20 lines, and stays a small download', () => {
    const example = readFileSync(join(packed.project, 'main.js'), 'utf8');
    expect(example.trimEnd().split('\n').length).toBeLessThanOrEqual(20);
    const assets = join(packed.project, 'dist/assets');
    const sizes = readdirSync(assets)
      .filter((name) => !name.startsWith('solver-worker'))
      .map((name) => gzipSync(readFileSync(join(assets, name))).length);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(60_000);
  });

  test('plays a whole game when built with Vite', async () => {
    expect(await playToTheEnd(await openPage(url))).toMatch(/won|draw/);
  });

  test("plays a whole game under Vite's development server", async () => {
    const server = await createServer({ ...settings(), server: { host: '127.0.0.1', port: 0 } });
    onTestFinished(() => server.close());
    await server.listen();
    const page = await openPage(server.resolvedUrls.local[0]);
    expect(await playToTheEnd(page)).toMatch(/won|draw/);
    // This server answers every unknown address with its page.
    const loading = "import('/node_modules/quarto-zero/dist/browser.js').then((quarto) => quarto.loadBot('nowhere/'))";
    await expect(page.evaluate(loading)).rejects.toThrow('nowhere/model.json: it is missing');
  });

  /** Runs `script` in the page, with the entry loaded as a plain module and with no bundler. */
  async function withEntry(script) {
    return (await openPage(url)).evaluate(`import('./package/browser.js').then(${script})`);
  }

  test('a long search leaves the page free, can be cancelled, and the bot plays on', async () => {
    const result = await withEntry(async (quarto) => {
      const bot = await quarto.loadBot('model/model.json', { simulations: 200_000 });
      const stop = new AbortController();
      const slow = bot.move(quarto.parsePosition('.b5./..../..../.... 7'), { signal: stop.signal });
      const waiting = bot.move(quarto.parsePosition('012./..../..../.... 3'));
      await new Promise((resolve) => setTimeout(resolve, 20));
      stop.abort();
      const answers = [await slow.catch((error) => error.name), quarto.actionName(await waiting)];
      bot.close();
      return [...answers, await bot.move(quarto.emptyPosition()).catch((error) => error.message)];
    });
    expect(result).toEqual(['AbortError', 'd1', 'the worker was closed']);
  });

  test('the bot plays every level and coaches, and downloads the solver only for that', async () => {
    const result = await withEntry(async (quarto) => {
      const hasSolver = () =>
        performance.getEntriesByType('resource').some(({ name }) => name.includes('solver-worker'));
      const bot = await quarto.loadBot('model/', { level: 'careful' });
      const position = quarto.parsePosition('012./fe39/..../.... 4');
      const moves = {};
      for (const level of [undefined, 'beginner', 'network', 'tactician', 'champion']) {
        moves[level ?? 'own'] = [quarto.actionName(await bot.move(position, { level })), hasSolver()];
      }
      const [mistake] = await bot.review(quarto.parseRecord('v1 standard 012./fe39/..../.... - | 4 d1'));
      return { moves, hint: (await bot.hints(position))[0].why, mistake: mistake.why };
    });
    const [light, solving] = [false, true].map((hasSolver) => ['d1', hasSolver]);
    expect(result).toEqual({
      moves: { own: light, beginner: light, network: light, tactician: solving, champion: solving },
      hint: expect.stringContaining('d1 wins at once'),
      mistake: expect.stringContaining('d1 completes a row of solid pieces'),
    });
  });

  test('a level that needs no network needs no model, and downloads no weights', async () => {
    const result = await withEntry(async (quarto) => {
      const bots = [await quarto.loadBot(undefined, { level: 'careful', rules: 'advanced' })];
      bots.push(await quarto.loadBot('model/?light', { level: 'beginner' }));
      const moves = bots.map((bot) => bot.move(quarto.parsePosition('012./..../..../.... 3', bot.rules)));
      const rules = bots.map((bot) => bot.rules);
      const played = await Promise.all(moves);
      return [
        rules,
        played,
        performance.getEntriesByType('resource').flatMap(({ name }) => name.match(/[\w.]+\?light/) ?? []),
      ];
    });
    expect(result).toEqual([['advanced', 'standard'], [19, 19], ['model.json?light']]);
  });

  test('the bot names the cause of bad input', async () => {
    const messages = await withEntry(async (quarto) => {
      const bot = await quarto.loadBot('model');
      const attempts = [
        quarto.loadBot('missing/'),
        quarto.loadBot('resnet/'),
        quarto.loadBot('model/', { simulations: -1 }),
        quarto.loadBot(),
        quarto.loadBot('model/', { rules: 'advanced' }),
        bot.move(quarto.emptyPosition('advanced')),
        bot.move(quarto.parsePosition('0123/..../..../.... -')),
      ];
      return Promise.all(attempts.map((attempt) => attempt.catch((error) => `${error.name}: ${error.message}`)));
    });
    const causes = [
      'missing/model.json: it is missing',
      '"resnet" network',
      'simulations',
      'need a model',
      'standard rules',
      'standard rules',
      'game is over',
    ];
    expect(messages).toEqual(causes.map((cause) => expect.stringMatching(`^InputError: .*${cause}`)));
  });
});
