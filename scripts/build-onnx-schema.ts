// Bundles onnx-proto into a module. As a dependency, it would bring 19 MB of protobufjs's build tools to every install.

import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build, type Rolldown } from 'vite';

const [{ output }] = (await build({
  configFile: false,
  logLevel: 'error',
  build: {
    write: false,
    lib: { entry: createRequire(import.meta.url).resolve('onnx-proto'), formats: ['iife'], name: 'bundled' },
  },
})) as Rolldown.RolldownOutput[];

const module = `// @ts-nocheck
import type { onnx } from 'onnx-proto';

/** Runs only when it is asked for, since every command that takes a player loads this module. */
export function loadOnnxSchema(): typeof onnx {
${output[0].code}
return bundled.onnx;
}
`;
writeFileSync(new URL('../src/model/formats/onnx-schema.generated.ts', import.meta.url), module);
