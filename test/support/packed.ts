import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, scratch } from './cli.ts';

/** Packs a copy, without `prepare`: some versions of npm run it despite --ignore-scripts, which would wipe dist. */
function pack(manifest) {
  const copy = scratch();
  for (const name of [...manifest.files, 'README.md', '.gitignore']) {
    if (existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  execFileSync('npm', ['pack', '--ignore-scripts', '--silent'], { cwd: copy });
  return join(copy, `${manifest.name}-${manifest.version}.tgz`);
}

/** Unpacks the built package into a new project, offline. Only the dependencies that it declares are in reach. */
export function installPacked() {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const project = scratch();
  const installed = join(project, 'node_modules', manifest.name);
  mkdirSync(installed, { recursive: true });
  execFileSync('tar', ['-xzf', pack(manifest), '--strip-components=1', '-C', installed]);
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link);
  }
  writeFileSync(join(project, 'package.json'), JSON.stringify({ type: 'module' }));
  return { project, installed, bin: join(installed, manifest.bin[manifest.name]) };
}
