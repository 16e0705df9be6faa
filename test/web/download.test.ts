import { afterEach, expect, test, vi } from 'vitest';
import { download } from '../../src/web/download.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** Downloads from a server that sends a byte after each of these pauses, in seconds. */
async function downloadWith(pauses) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  vi.stubGlobal('fetch', async (_, { signal }) => {
    const body = new ReadableStream({
      async start(stream) {
        signal.addEventListener('abort', () => stream.error(signal.reason));
        for (const seconds of pauses) {
          await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
          stream.enqueue(Uint8Array.of(1));
        }
        stream.close();
      },
    });
    return new Response(body);
  });
  const outcome = download(new URL('http://127.0.0.1/weights.bin')).catch((error) => error.message);
  await vi.advanceTimersByTimeAsync(100_000);
  return outcome;
}

test('a slow download ends, and a silent one is given up with its address', async () => {
  expect(await downloadWith([10, 10, 10, 10])).toHaveLength(4);
  expect(await downloadWith([1, 1000])).toMatch(/weights\.bin: the server sent nothing for 15 seconds/);
});
