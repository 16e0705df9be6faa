import { existsSync, readFileSync } from 'node:fs';
import type { Rolldown } from 'vite';

/** The libraries whose code ends up inside our built files. AssemblyScript's is in the WebAssembly modules. */
export const BUNDLED = {
  onnx: ['onnx-proto', 'protobufjs'],
  play: ['seedrandom', 'assemblyscript', '@exodus/bytes'],
  tensors: ['long', 'seedrandom', 'assemblyscript'],
} as const;

/** The packages that have code in a bundle. */
export function packagesIn({ modules }: Rolldown.OutputChunk): string[] {
  const used = Object.keys(modules).filter((id) => modules[id].renderedLength > 0);
  return [...new Set(used.flatMap((id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? []))].sort();
}

/** Its packages come without their licence's text. */
export const TFJS_NOTICE: string =
  '== TensorFlow.js ==\n\nCopyright Google LLC. Under the Apache License 2.0, whose text is under "long" below.\n' +
  'Its WebAssembly holds XNNPACK, copyright Facebook, Inc. and Google LLC, under the 3-clause BSD licence.\n';

function licenceOf(name: string): string {
  const paths = ['LICENSE', 'LICENSE.md', 'NOTICE'].map((file) => `node_modules/${name}/${file}`).filter(existsSync);
  if (paths.length > 0) return paths.map((path) => readFileSync(path, 'utf8').trim()).join('\n\n');
  // seedrandom keeps its licence at the end of its README.
  const text = /^Copyright .*/ms.exec(readFileSync(`node_modules/${name}/README.md`, 'utf8'))?.[0];
  if (!text) throw new Error(`${name} has no licence text to pass on`);
  return text.trim();
}

/** Our licence and those of these libraries, in full. */
export function noticesFor(names: readonly string[]): string {
  const parts = names.map((name) => `== ${name} ==\n\n${licenceOf(name)}\n`);
  return [`== quarto-zero ==\n\n${readFileSync('LICENSE', 'utf8')}`, ...parts].join('\n');
}
