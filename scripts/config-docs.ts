// Rewrites the table of keys in docs/configuration.md from the schema: npm run docs:config
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { CONFIG_KEYS, type KeyInfo } from '../src/config/schema.ts';
import { packagePath } from '../src/node/package.ts';

const PAGE = packagePath('docs', 'configuration.md');

function rowOf({ path, schema, description }: KeyInfo): string {
  const json = z.toJSONSchema(schema);
  const range =
    json.maximum === Number.MAX_SAFE_INTEGER ? `${json.minimum} or more` : `${json.minimum} to ${json.maximum}`;
  const values = json.enum?.map((name) => `\`${name}\``).join(', ') ?? (json.minimum === undefined ? json.type : range);
  return `| \`${path}\` | ${json.default === '' ? 'none' : `\`${typeof json.default === 'object' ? JSON.stringify(json.default) : json.default}\``} | ${values} | ${description} |`;
}

const page = readFileSync(PAGE, 'utf8');
const table = ['| Key | Default | Values | Meaning |', '| --- | --- | --- | --- |', ...CONFIG_KEYS.map(rowOf)].join(
  '\n',
);
const current = page.replace(/(?<=\n## Keys\n[\s\S]*?\n)\| Key \|[\s\S]*$/, () => `${table}\n`);
if (!process.argv.includes('--check')) writeFileSync(PAGE, current);
else if (current !== page) throw new Error('docs/configuration.md differs from the schema; run npm run docs:config');
