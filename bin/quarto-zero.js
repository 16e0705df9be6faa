#!/usr/bin/env node
// This file needs no build, so the command is there to say so when an install has skipped the build.
import { existsSync, readFileSync } from 'node:fs';

const main = new URL('../dist/cli/main.js', import.meta.url);
if (existsSync(main)) {
  await import(main.href).catch((error) => {
    const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
    console.error(
      `quarto-zero: cannot start: ${error.message}\nIt needs Node ${engines.node}, and this is ${process.version}.`,
    );
    process.exitCode = 1;
  });
} else {
  console.error(
    'quarto-zero: this copy has not been built, since install scripts were not allowed.\n' +
      'In a clone, run "npm run build". In another project, install the tarball that "npm pack" makes in a clone.',
  );
  process.exitCode = 1;
}
