// Bundles the report's page, with its plotting library, into a module, so that `report` needs no other file at run time.

import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, type Rolldown } from 'vite';
import { pageWithFigures } from '../src/figures/figure.ts';
import { noticesFor, packagesIn } from './notices.ts';

const FOLDER = fileURLToPath(new URL('../src/report/page/', import.meta.url));

const [{ output }] = (await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    write: false,
    lib: { entry: `${FOLDER}page.ts`, formats: ['iife'], name: 'report' },
  },
})) as Rolldown.RolldownOutput[];

const script = `/*\n${noticesFor(packagesIn(output[0]))}*/\n${output[0].code}`;
if (/<\/script|<!--/i.test(script)) throw new Error("the report's script cannot stand inside an HTML element");
const [, style, body] = readFileSync(`${FOLDER}page.html`, 'utf8').split(/<\/?style>/);
const [head, tail] = pageWithFigures('<title>Training report</title>', style, `${body}<!-- data -->`).split(
  '<!-- data -->',
);
const parts = {
  BEFORE_DATA: `${head}<script id="data" type="application/json">`,
  AFTER_DATA: `</script>\n<script>${script}</script>${tail}`,
};
const lines = Object.entries(parts).map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`);
writeFileSync(`${FOLDER}../page.generated.ts`, lines.join(''));
