import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { describeModel } from '../../play/site.ts';
import { type ExportFormat, exportModel } from '../../store/export.ts';
import { loadModel, shippedModel } from '../../store/models.ts';
import { defineCommand, type Flags, option, rulesOption, textOption } from '../options.ts';

const OPTIONS = {
  path: {
    type: 'string',
    describe: 'A run, a checkpoint or an export (default: the shipped model)',
  },
  out: { ...textOption('The folder to write to'), demandOption: true },
  format: option('tfjs (the default), web, bot or onnx', (text) => text.toLowerCase() as ExportFormat),
  rules: rulesOption,
  force: { type: 'boolean', describe: 'Overwrite files of the same names' },
} as const;

const FOR_PLAY = 'For play, use --format bot or web, which bring the search.';
const USES: Readonly<Record<ExportFormat, string>> = {
  tfjs: FOR_PLAY,
  onnx: FOR_PLAY,
  web: 'It suits play: serve the folder. Its model.json is for the page and `loadBot`; for TF.js, use --format tfjs.',
  bot: 'It suits play in your own program; its README.md shows how.',
};

async function run({ path, out, format = 'tfjs', rules, force }: Flags<typeof OPTIONS>): Promise<void> {
  const model = path === undefined ? shippedModel(rules ?? 'standard') : loadModel(path, console.error);
  if (rules && rules !== model.info.rules) {
    throw new InputError(
      `${path} was trained for the ${model.info.rules} rules and cannot be exported for the ${rules} rules`,
    );
  }
  // A folder comes before a run of the same name.
  if (path !== undefined && !existsSync(path) && resolve(path) === resolve(out))
    throw new InputError(`cannot export to ${out}: that name would no longer mean the run. Choose another folder`);
  const written = await exportModel(model, out, { format, force });
  console.error(`Exported the ${describeModel(model.info)}`);
  console.log(written.join('\n'));
  console.error(USES[format]);
}

export default defineCommand(
  'export [path]',
  'Write a model for TF.js, as a static site, as a bot to install, or as ONNX',
  OPTIONS,
  run,
);
