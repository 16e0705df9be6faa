import { spawnSync } from 'node:child_process';
import { needs } from './needs.ts';

export const PYTHON = process.env.QUARTO_PYTHON || 'python3';

export const hasNumpy = needs('Python with numpy', spawnSync(PYTHON, ['-c', 'import numpy']).status === 0);

/** Runs a script that has `np` and `json`, and gives what it prints, as JSON. */
export function withNumpy(cwd, script) {
  const { status, stdout, stderr } = spawnSync(PYTHON, ['-c', `import json, numpy as np\n${script}`], { cwd });
  if (status !== 0) throw new Error(String(stderr));
  return JSON.parse(String(stdout) || 'null');
}
