import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRunLog } from '../../src/store/run-log.ts';
import { ROOT } from '../support/cli.ts';

export const FIXTURE = join(ROOT, 'test/fixtures/run-log-v1');
export const example = readRunLog(FIXTURE);
export const condition = (name, config, rows = example.rows) => ({
  ...example,
  name,
  config: { ...example.config, ...config },
  rows,
});

export function saveLog(folder, { rows, arenaSettings, ...run } = example, edit = (csv) => csv) {
  cpSync(FIXTURE, folder, { recursive: true });
  writeFileSync(join(folder, 'run.json'), JSON.stringify({ version: 1, ...run }));
  writeFileSync(join(folder, 'metrics.csv'), edit(readFileSync(join(FIXTURE, 'metrics.csv'), 'utf8')));
  return folder;
}
