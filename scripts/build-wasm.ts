// Compiles each src/FOLDER/assembly/index.ts into src/FOLDER/wasm.generated.ts.
// The bytes travel inside a module, so that Node, workers and any bundler load them the same way.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

async function compile(folder: string): Promise<void> {
  let binary: Uint8Array | undefined;
  const flags = '-O3 --converge --noAssert --runtime stub --enable simd --use abort= --uncheckedBehavior always';
  const { error, stderr } = await asc.main([`src/${folder}/assembly/index.ts`, '-o', 'out.wasm', ...flags.split(' ')], {
    writeFile(_name: string, contents: Uint8Array | string): void {
      if (typeof contents !== 'string') binary = contents;
    },
  });
  if (error || !binary) throw new Error(`src/${folder}/assembly does not compile:\n${stderr.toString()}`);
  const base64 = Buffer.from(binary).toString('base64');
  writeFileSync(`src/${folder}/wasm.generated.ts`, `export const WASM_BASE64: string = '${base64}';\n`);
}

const named = process.argv.slice(2);
for (const folder of named.length > 0 ? named : readdirSync('src')) {
  if (existsSync(`src/${folder}/assembly/index.ts`)) await compile(folder);
}
