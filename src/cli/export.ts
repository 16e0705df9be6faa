import { InputError } from '../env/errors.ts';
import type { Rules } from '../env/rules.ts';
import { type ExportFormat, exportModel } from '../node/export.ts';
import { loadModel, shippedModel } from '../node/models.ts';
import { describeModel } from '../node/site.ts';

interface ExportFlags {
  readonly path?: string;
  readonly out: string;
  readonly format?: string;
  readonly rules?: Rules;
  readonly force?: boolean;
}

export async function runExport({ path, out, format, rules, force }: ExportFlags): Promise<void> {
  const model = path === undefined ? shippedModel(rules ?? 'standard') : loadModel(path, console.error);
  if (rules && rules !== model.info.rules) {
    throw new InputError(
      `${path} was trained for the ${model.info.rules} rules and cannot be exported for the ${rules} rules`,
    );
  }
  const written = await exportModel(model, out, { format: format as ExportFormat | undefined, force });
  console.error(`Exported the ${describeModel(model.info)}`);
  console.log(written.join('\n'));
}
