import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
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

test.each(['config', 'command'])('the %s reference is the one that the code gives', async (name) => {
  const command = [process.execPath, '--import', 'tsx', `scripts/${name}-docs.ts`, '--check'];
  expect(await startProgram(command, { cwd: ROOT, input: '' }).done).toMatchObject({ code: 0 });
});

test('the reference names every export of the library, and nothing else', () => {
  const exported = ['index', 'browser', 'browser-solver']
    .flatMap((entry) => [...read(`src/${entry}.ts`).matchAll(/\{(.*?)\}/gs)])
    .flatMap(([, names]) => names.match(/\w+(?=\s*(,|$))/g));
  const listed = read('docs/library.md')
    .split('## Every export')[1]
    .match(/(?<=`)\w+(?=`)/g);
  expect(new Set(listed)).toEqual(new Set([...exported, 'undefined']));
});

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

test.each(pages)('the links in %s lead to files and headings', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return (
      anchor &&
      !read(target)
        .match(/(?<=^#+ ).*/gm)
        .map(anchorOf)
        .includes(anchor)
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(['docs/design.md', 'docs/contributing.md'])('the source files that %s names exist', (page) => {
  const files = read(page).match(/(?<=`)(cli|train|mcts|model|methods|device)\/[\w/.-]+(?=`)/g);
  expect(files.filter((file) => !existsSync(join(ROOT, 'src', file)))).toEqual([]);
});

/** Each part of a diff names its file, and its old lines must stand there once. */
function applyDiff(root, diff) {
  for (const part of diff.split(/^--- /m).slice(1)) {
    const [file, ...lines] = part.trimEnd().split('\n');
    const without = (sign) => lines.flatMap((line) => (line[0] === sign ? [] : `${line.slice(1)}\n`)).join('');
    const path = join(root, file);
    const around = existsSync(path) ? readFileSync(path, 'utf8').split(without('+')) : ['', ''];
    expect(around.length, file).toBe(2);
    writeFileSync(path, around.join(without('-')));
  }
}

const SMALL_RUN = [
  'iterations=1',
  'selfPlay.games=2',
  'search.simulations=4',
  'training.batchSize=16',
  'arena.simulations=0',
  'arena.searchPositions=0',
  'arena.games=2',
  'arena.policyPositions=6',
  'arena.closingGames=2',
]
  .flatMap((setting) => ['--set', setting])
  .concat('--workers', '1');

const changes = [...read('docs/contributing.md').matchAll(/```diff\n(.*?)```\s*```sh\nnpm run dev -- (.*?)\n/gs)];

// The cases share one folder, so that tsx compiles the unchanged files once.
const root = scratch();
for (const name of ['node_modules', 'data']) symlinkSync(join(ROOT, name), join(root, name), 'junction');

test.each(changes.map(([, diff, line]) => [line, diff]))(
  'a change to the source takes effect in %s',
  async (line, diff) => {
    for (const name of ['src', 'configs', 'package.json', 'tsconfig.json', 'checkpoints/shipped'])
      cpSync(join(ROOT, name), join(root, name), { recursive: true });
    applyDiff(root, diff);
    const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    if (words[0] === 'train') words.push(...SMALL_RUN);
    const resultOf = ({ stdout }, cwd) =>
      words[0] === 'train' ? readFileSync(join(cwd, 'checkpoints', words[3], '1/weights.bin'), 'hex') : stdout;

    const changed = await startProgram([process.execPath, '--import', 'tsx', 'src/cli/main.ts', ...words], {
      cwd: root,
      input: '',
    }).done;
    expect(changed.code, changed.stderr).toBe(0);
    // The package as it is either gives another result, or does not know the new name.
    const cwd = scratch();
    const plain = await runCli(words, { cwd });
    if (line.includes('--set')) expect(plain.code).toBe(2);
    else expect(resultOf(changed, root) === resultOf(plain, cwd)).toBe(false);
  },
);

test("the tutorial's commands run, at a small size", async () => {
  const cwd = scratch();
  symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'), 'junction');
  const small = { train: SMALL_RUN, evaluate: ['--positions', '6', '--workers', '1'] };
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
