// An npm package with no dependencies: `quarto-zero/browser`, and a model in modules, which every runtime can load.
import { readFileSync } from 'node:fs';
import { encodeModel } from '../model/formats/model-file.ts';
import { needsTensors } from '../model/kernels.ts';
import type { Model } from '../model/model.ts';
import type { Files } from '../node/files.ts';
import { sha256 } from '../node/hash.ts';
import { builtFiles, packagePath, VERSION } from '../node/package.ts';
import { describeModel } from '../play/site.ts';

const NAME = 'quarto-bot';

/** npm does not install a package again while its version is the same, so the version follows from the other files. */
function manifestOf({ info }: Model, files: Files): string {
  const manifest = {
    name: NAME,
    version: `${VERSION}-bot-${sha256(Object.values(files).map(sha256).join()).slice(0, 12)}`,
    description: `A Quarto bot: the ${describeModel(info)}`,
    license: 'MIT',
    type: 'module',
    sideEffects: false,
    main: './index.js',
    types: './index.d.ts',
    exports: { '.': { types: './index.d.ts', default: './index.js' }, './package.json': './package.json' },
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

const README = `# ${NAME}

The rules of Quarto and a bot, written by \`quarto-zero export --format bot\`. It runs in browsers and in Node 20.19 or later.
Add it with \`npm install --install-links ./THIS-FOLDER\`, or serve the folder and import its \`index.js\`.

\`\`\`js
import { actionName, emptyPosition, loadBot, play } from '${NAME}';

const bot = await loadBot(); // or loadBot(undefined, { level: 'careful' })
const position = play(emptyPosition(bot.rules), 5); // give piece 5
console.log(actionName(await bot.move(position)), await bot.predict(position));
bot.close();
\`\`\`

The declarations in \`types\` describe the rest. \`model.js\` and \`solver.js\` are loaded only when they are needed.
`;

export function botFiles(model: Model): Files {
  const { 'model.json': json, 'weights.bin': weights } = encodeModel(model);
  const files = builtFiles('bot/package');
  const hasTensors = needsTensors(model.info.network);
  const read = (path: string): string => readFileSync(packagePath('dist', path), 'utf8');
  const [base64, worker] = [
    Buffer.from(weights).toString('base64'),
    hasTensors ? read('bot/tensor-worker.js') : undefined,
  ];
  const contents = {
    ...files,
    ...(hasTensors && { 'NOTICES-TFJS.txt': read('site/tensors/notices.txt') }),
    'README.md': README,
    'inside.js': `export const INSIDE = {
  rules: () => '${model.info.rules}',
  load: async () => (await import('./model.js')).default,
};
`,
    'model.js': `export default {
  address: '${NAME}/model.js',
  json: ${JSON.stringify(json)},
  weights: Uint8Array.from(atob('${base64}'), (mark) => mark.charCodeAt(0)),
  worker: ${JSON.stringify(worker)},
};
`,
  };
  return { ...contents, 'package.json': manifestOf(model, contents) };
}
