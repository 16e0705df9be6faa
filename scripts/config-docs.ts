// Rewrites the tables of docs/configuration.md from the schema and the methods' defaults: npm run docs:config
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { resolveConfig } from '../src/config/load.ts';
import { CONFIG_KEYS, type KeyInfo, valueAt } from '../src/config/schema.ts';
import type { MethodName } from '../src/mcts/evaluator.ts';
import { METHODS } from '../src/methods/index.ts';
import { packagePath } from '../src/node/package.ts';

const PAGE = packagePath('docs', 'configuration.md');

const methods = Object.keys(METHODS) as MethodName[];
const configs = methods.map((method) => resolveConfig([], method));

function shown(value: unknown): string {
  return value === '' ? 'none' : `\`${typeof value === 'object' ? JSON.stringify(value) : value}\``;
}

function defaultsOf(path: string): string[] {
  return configs.map((config) => shown(valueAt(config, path)));
}

function differsByMethod({ path }: KeyInfo): boolean {
  return new Set(defaultsOf(path)).size > 1;
}

function rowOf(key: KeyInfo): string[] {
  const json = z.toJSONSchema(key.schema);
  const range =
    json.maximum === Number.MAX_SAFE_INTEGER ? `${json.minimum} or more` : `${json.minimum} to ${json.maximum}`;
  const values = json.enum?.map(shown).join(', ') ?? (json.minimum === undefined ? String(json.type) : range);
  return [shown(key.path), differsByMethod(key) ? 'by method' : defaultsOf(key.path)[0], values, key.description];
}

/** Replaces the first table after a heading. */
function withTable(page: string, heading: string, header: readonly string[], rows: readonly string[][]): string {
  const table = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
  return page.replace(new RegExp(`(\\n## ${heading}\\n[^]*?\\n)(?:\\|.*\\n)+`), (_, before) => before + table);
}

const page = readFileSync(PAGE, 'utf8');
const byMethod = CONFIG_KEYS.filter(differsByMethod).map(({ path }) => [shown(path), ...defaultsOf(path)]);
const current = withTable(
  withTable(page, 'Keys', ['Key', 'Default', 'Values', 'Meaning'], CONFIG_KEYS.map(rowOf)),
  'Defaults by method',
  ['Key', ...methods.map(shown)],
  byMethod,
);
if (!process.argv.includes('--check')) writeFileSync(PAGE, current);
else if (current !== page) throw new Error('docs/configuration.md differs from the schema; run npm run docs:config');
