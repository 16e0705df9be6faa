import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));

/** A file that ships with the package, wherever it is installed. */
export function packagePath(...parts: readonly string[]): string {
  return join(ROOT, ...parts);
}

/** All that the build has put in a folder of dist, by paths from there with `prefix` before them. */
export function builtFiles(folder: string, prefix = ''): Record<string, Uint8Array> {
  const root = packagePath('dist', folder);
  if (!existsSync(root)) throw new Error(`dist/${folder} is not built; run "npm run build"`);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    paths.map((path) => [prefix + relative(root, path).replaceAll(sep, '/'), readFileSync(path)]),
  );
}

export const VERSION: string = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
