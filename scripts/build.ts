import { execSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { BUNDLED, noticesFor, TFJS_NOTICE } from './notices.ts';

// Standard output belongs to `npm pack --json` when this runs as `prepare`.
function step(command: string): void {
  execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });
}

rmSync('dist', { recursive: true, force: true });
step('tsx scripts/build-wasm.ts');
step('tsx scripts/build-onnx-schema.ts');
step('tsx scripts/build-report.ts');
step('tsx scripts/build-web.ts');
step('tsc -p tsconfig.build.json');
step('tsx scripts/build-bot.ts');
chmodSync('dist/cli/main.js', 0o755);

writeFileSync('dist/NOTICES.txt', `${TFJS_NOTICE}\n${noticesFor([...new Set(Object.values(BUNDLED).flat())])}`);
