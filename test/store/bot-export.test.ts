import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import * as browser from '../../src/browser.ts';
import { exportModel, loadModel, parsePosition, predict, shippedModel } from '../../src/index.ts';
import { hasChromium, openPage, serveFolder } from '../support/browser.ts';
import { ROOT, runCli, scratch, startProgram } from '../support/cli.ts';
import { untrainedModel } from '../support/models.ts';
import { V0_3 } from '../support/releases.ts';

const POSITION = '.d../2.89/...4/3... 6';
const MODELS = {
  advanced: shippedModel('advanced'),
  own: loadModel(join(ROOT, 'test/fixtures/custom-model-v2')),
  gnn: untrainedModel('advanced', 'gnn'),
  relational: loadModel(V0_3.path('export')),
};
const app = scratch();

/** It runs wherever the package does. */
async function tryOut(quarto, text) {
  const bot = await quarto.loadBot(undefined, { simulations: 5 });
  const [position, won] = [text, '012./fe39/..../.... 4'].map((each) => quarto.parsePosition(each, bot.rules));
  const moves = await Promise.all(bot.levels.map((level) => bot.move(won, { level })));
  return { names: Object.keys(quarto), rules: bot.rules, moves, win: (await quarto.predict(bot, position)).win };
}

async function expectedOf(model) {
  const { rules } = model.info;
  const { win } = await predict(model, parsePosition(POSITION, rules));
  return { names: Object.keys(browser).sort(), rules, moves: Array(5).fill(19), win: expect.closeTo(win, 4) };
}

async function runInApp(...command) {
  const result = await startProgram(command, { cwd: app, input: '' }).done;
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

beforeAll(async () => {
  const exported = await runCli(['export', '--format', 'bot', '--rules', 'advanced', '--out', 'advanced'], {
    cwd: app,
  });
  expect(exported.stderr).toMatch(/It suits play/);
  for (const name of ['own', 'gnn', 'relational']) await exportModel(MODELS[name], join(app, name), { format: 'bot' });
  writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
  execFileSync('npm', ['install', '--install-links', '--offline', '--no-audit', '--silent', './advanced'], {
    cwd: app,
  });
});

test('a bot installs nothing else, and is under 3 MB', () => {
  expect(readdirSync(join(app, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['quarto-bot']);
  for (const name of Object.keys(MODELS)) {
    const sizes = readdirSync(join(app, name), { recursive: true }).map((file) => statSync(join(app, name, file)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(3e6);
  }
});

test.each([
  ['quarto-bot', 'advanced'],
  ['./own/index.js', 'own'],
  ['./gnn/index.js', 'gnn'],
  ['./relational/index.js', 'relational'],
])('%s plays in Node, and lets the program end without being closed', async (from, name) => {
  const code = `console.log(JSON.stringify(await (${tryOut})(await import('${from}'), '${POSITION}')))`;
  const printed = await runInApp(process.execPath, '--input-type=module', '-e', code);
  expect(JSON.parse(printed)).toEqual(await expectedOf(MODELS[name]));
});

test("its README's example runs, and is typed", async () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(app, 'advanced/README.md'), 'utf8'));
  writeFileSync(join(app, 'example.js'), example);
  expect(await runInApp(process.execPath, 'example.js')).toMatch(/^[a-d][1-4] .*draw/s);
  writeFileSync(join(app, 'typed.ts'), `${example}\n// @ts-expect-error\nbot.move('a1');`);
  await runInApp(join(ROOT, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts');
});

test('a second install plays the second export', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'package.json'), '{}');
  for (const rules of ['standard', 'advanced']) {
    await exportModel(shippedModel(rules), join(cwd, 'bot'), { format: 'bot', force: true });
    execFileSync('npm', ['install', '--install-links', '--offline', '--no-audit', '--silent', './bot'], { cwd });
  }
  expect(readFileSync(join(cwd, 'node_modules/quarto-bot/inside.js'), 'utf8')).toContain('advanced');
});

describe.runIf(hasChromium)('in a browser', () => {
  let url = null;
  beforeAll(async () => {
    const script = `import * as quarto from 'quarto-bot'; window.quarto = { ...quarto };`;
    writeFileSync(join(app, 'index.html'), `<script type="module">${script}</script>`);
    await build({ root: app, base: './', configFile: false, logLevel: 'error' });
    cpSync(join(app, 'own'), join(app, 'dist/own'), { recursive: true });
    url = await serveFolder(join(app, 'dist'));
  });

  test.each([
    ['built with Vite', 'window.quarto', 'advanced'],
    ['with no bundler', "await import('./own/index.js')", 'own'],
  ])('it plays %s', async (_, quarto, name) => {
    const result = await (await openPage(url)).evaluate(`(async () => (${tryOut})(${quarto}, '${POSITION}'))()`);
    expect({ ...result, names: result.names.sort() }).toEqual(await expectedOf(MODELS[name]));
  });

  test("the manual's page plays a whole game", async () => {
    const [, html] = /```html\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/export.md'), 'utf8'));
    writeFileSync(join(app, 'dist/game.html'), html);
    cpSync(join(app, 'advanced'), join(app, 'dist/bot'), { recursive: true });
    const page = await openPage(`${url}game.html`);
    const [button, verdict] = [page.getByRole('button').first(), page.getByText(/won|draw/)];
    for (await button.waitFor(); (await verdict.count()) === 0; await button.or(verdict).waitFor())
      await button.click();
    expect(await verdict.textContent()).toMatch(/(The bot won|A draw)$/);
  });

  async function loadUnderPolicy(scripts) {
    const policy = `default-src 'self'; worker-src blob:; script-src ${scripts}`;
    const script = '(m) => m.loadBot().then((bot) => bot.rules, (error) => error.message)';
    writeFileSync(join(app, 'dist/strict.html'), `<meta http-equiv="Content-Security-Policy" content="${policy}">`);
    return (await openPage(`${url}strict.html`)).evaluate(`import('./own/index.js').then(${script})`);
  }

  test('a network without a kernel loads under the documented policy', async () => {
    expect(await loadUnderPolicy("'self' 'wasm-unsafe-eval'")).toBe('standard');
  });

  test('under a policy that forbids WebAssembly, loading fails and does not hang', async () => {
    expect(await loadUnderPolicy("'self'")).toMatch(/Content Security|WebAssembly/);
  });

  test('a level that needs no network loads none', async () => {
    const loads = await (await openPage(url)).evaluate(async () => {
      const hasModel = () => performance.getEntriesByType('resource').some(({ name }) => name.includes('model'));
      const bot = await window.quarto.loadBot(undefined, { level: 'careful' });
      await bot.move(window.quarto.emptyPosition(bot.rules));
      const before = hasModel();
      await bot.predict(window.quarto.emptyPosition(bot.rules));
      return [before, hasModel()];
    });
    expect(loads).toEqual([false, true]);
  });
});
