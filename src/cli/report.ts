import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../env/errors.ts';
import { writeReport } from '../web/report/write-report.ts';
import { print, requireWritable } from './judging-output.ts';

function isRunLog(folder: string): boolean {
  return existsSync(join(folder, 'run.json'));
}

/** A folder of runs, such as `logs`, stands for all of them. */
function runsIn(folder: string): string[] {
  if (isRunLog(folder) || !existsSync(folder) || !statSync(folder).isDirectory()) return [folder];
  const runs = readdirSync(folder)
    .map((name) => join(folder, name))
    .filter(isRunLog);
  return runs.length > 0 ? runs : [folder];
}

export function runReport({ logs, out }: { logs: readonly string[]; out: string }): void {
  if (!/\.html?$/i.test(out)) throw new InputError(`--out must name an .html file, not ${out}`);
  requireWritable(out);
  writeReport([...new Set(logs.flatMap(runsIn))], out);
  print(out);
}
