import { expect, test, vi } from 'vitest';
import { serveExport, USABLE } from '../support/page.ts';
import { hasWebKit, openInWebKit } from '../support/webkit.ts';

const PATIENCE = { timeout: 90_000, interval: 100 };

// Against the network and through to the review, so that both WebAssembly modules run.
test.runIf(hasWebKit)('WebKit plays and reviews a whole game', async () => {
  const { evaluate, click } = await openInWebKit(
    `${await serveExport()}#v=2&rules=standard&computer=1&opponent=network`,
  );
  const textOf = (id) => evaluate(`document.getElementById('${id}').textContent`);
  const has = (selector) => evaluate(`document.querySelector('${selector}') !== null`);
  for (;;) {
    await vi.waitUntil(() => has(`${USABLE}, #review:not([hidden])`), PATIENCE);
    if (!(await has(USABLE))) break;
    await click(USABLE);
  }
  await vi.waitUntil(async () => /changed the result|No mistakes/.test(await textOf('verdict')), PATIENCE);
  expect(await textOf('status')).toMatch(/won|draw/);
});
