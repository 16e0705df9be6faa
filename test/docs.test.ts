import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runCli, scratch, startProgram } from './support/cli.ts';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const examples = ['docs/library.md', 'docs/evaluation.md', 'docs/analysis.md'].flatMap((page) =>
  [...read(page).matchAll(/```js\n(.*?)```/gs)].map(([, code], index) => [page, index + 1, code]),
);

test.each(examples)('%s: example %i runs, and prints what its comments say', async (_page, _index, code) => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/quarto-zero'), 'junction');
  writeFileSync(join(cwd, 'example.mjs'), code);
  const run = await startProgram([process.execPath, 'example.mjs'], { cwd, input: '', env: { FORCE_COLOR: '0' } }).done;
  expect(run.code, run.stderr).toBe(0);
  const promised = [...code.matchAll(/^console\.log.*?(?: \/\/ (.*))?$/gm)].map(
    ([, line]) => line ?? expect.any(String),
  );
  expect(run.stdout.trim().split('\n')).toEqual(promised);
});

test('the table of config keys is the one that the schema gives', async () => {
  const command = [process.execPath, '--import', 'tsx', 'scripts/config-docs.ts', '--check'];
  expect(await startProgram(command, { cwd: ROOT, input: '' }).done).toMatchObject({ code: 0 });
});

test.each(pages)('the links in %s lead to files', (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});

test("the tutorial's commands run, at a small size", async () => {
  const cwd = scratch();
  symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'), 'junction');
  const settings = [
    'selfPlay.games=2',
    'search.simulations=4',
    'arena.simulations=0',
    'arena.searchPositions=0',
    'arena.games=2',
    'arena.policyPositions=30',
    'arena.closingGames=2',
  ];
  const small = {
    train: ['--iterations', '1', '--workers', '1', ...settings.flatMap((setting) => ['--set', setting])],
    evaluate: ['--positions', '6', '--workers', '1'],
  };
  const commands = [...read('docs/tutorial.md').matchAll(/^\$ npx quarto-zero (.*)$/gm)].map(([, line]) =>
    line.split(' '),
  );
  expect(commands.length).toBeGreaterThan(5);
  for (const words of commands) {
    const result = await runCli([...words, ...(small[words[0]] ?? [])], { cwd });
    expect(result.code, result.stderr).toBe(0);
    expect(result.stderr).not.toContain('warning');
  }
});
