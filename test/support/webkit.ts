// WebKit as Debian ships it. It opens a URL, and gives a function that evaluates script in its page.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import { scratch, startProgram } from './cli.ts';
import { findProgram, needs } from './needs.ts';

const [webKitDriver, xvfb] = [findProgram('WebKitWebDriver'), findProgram('Xvfb')];
export const hasWebKit = needs('WebKitWebDriver and Xvfb', webKitDriver && xvfb);

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** WebKitGTK has no headless mode, so it gets a display of its own. */
export async function openInWebKit(url) {
  const display = startProgram([xvfb, '-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x800x24']);
  onTestFinished(() => display.child.kill());
  const [[, number], port, home] = [await display.seen(/^(\d+)$/m), await freePort(), scratch()];
  const env = {
    DISPLAY: `:${number}`,
    XDG_CACHE_HOME: home,
    XDG_DATA_HOME: home,
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
  };
  const driver = startProgram([webKitDriver, '--host=127.0.0.1', `--port=${port}`], { env });
  onTestFinished(() => driver.child.kill());
  async function call(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  await vi.waitFor(() => call('GET', '/status'), { timeout: 60_000 });
  const session = `/session/${(await call('POST', '/session', { capabilities: {} })).sessionId}`;
  onTestFinished(() => call('DELETE', session));
  await call('POST', `${session}/url`, { url });
  return {
    evaluate: (script) => call('POST', `${session}/execute/sync`, { script: `return ${script}`, args: [] }),
    async click(value) {
      const [id] = Object.values(await call('POST', `${session}/element`, { using: 'css selector', value }));
      await call('POST', `${session}/element/${id}/click`, {});
    },
  };
}
