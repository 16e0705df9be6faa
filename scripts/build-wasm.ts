// Compiles each FOLDER/assembly/index.ts below src into FOLDER/wasm.generated.ts.
// The bytes travel inside a module, so that Node, workers and any bundler load them the same way.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256 } from '../src/node/hash.ts';
import { featureKernelSource } from './feature-kernel.ts';

/** The modules share files, so a change to any, to this script or to the compiler outdates them all. */
function stampOf(paths: readonly string[]): string {
  const sources = paths.filter((path) => /assembly.*\.(ts|json)$/.test(path)).sort();
  const inputs = [...sources, import.meta.filename, 'package-lock.json'].filter((path) => existsSync(path));
  return `// ${sha256(inputs.map((path) => readFileSync(path, 'utf8')).join('\0'))}\n`;
}

async function compile(folder: string, stamp: string): Promise<void> {
  const out = `${folder}/wasm.generated.ts`;
  if (existsSync(out) && readFileSync(out, 'utf8').endsWith(stamp)) return;
  // Loading the compiler takes as long as compiling.
  const { default: asc } = await import('assemblyscript/asc');
  let binary: Uint8Array | undefined;
  const flags =
    '-O3 --converge --noAssert --runtime stub --enable simd --use abort= --uncheckedBehavior always --disableWarning 112';
  const options = existsSync(`${folder}/assembly/asconfig.json`)
    ? ['--config', `${folder}/assembly/asconfig.json`]
    : [];
  const { error, stderr } = await asc.main(
    [`${folder}/assembly/index.ts`, '-o', 'out.wasm', ...flags.split(' '), ...options],
    {
      writeFile(_name: string, contents: Uint8Array | string): void {
        if (typeof contents !== 'string') binary = contents;
      },
    },
  );
  if (error || !binary) throw new Error(`${folder}/assembly does not compile:\n${stderr.toString()}`);
  const base64 = Buffer.from(binary).toString('base64');
  writeFileSync(out, `export const WASM_BASE64: string = '${base64}';\n${stamp}`);
}

writeFileSync('src/model/networks/turns/assembly/features.generated.ts', featureKernelSource());
const named = process.argv.slice(2);
const paths = readdirSync('src', { recursive: true, encoding: 'utf8' }).map((path) => join('src', path));
const stamp = stampOf(paths);
for (const folder of paths.filter((path) => named.length === 0 || named.includes(basename(path)))) {
  if (existsSync(join(folder, 'assembly/index.ts'))) await compile(folder, stamp);
}
