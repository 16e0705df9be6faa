import { InputError, messageOf } from '../base/errors.ts';
import { parseRules, type Rules } from '../env/rules.ts';

/** A slow download may take as long as it likes, but a silent one is given up. */
const SILENCE_SECONDS = 15;

/** Always asks the server whether a cached copy is still good. */
export async function download(url: URL): Promise<Uint8Array> {
  const stop = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function restartTimer(): void {
    clearTimeout(timer);
    timer = setTimeout(
      () => stop.abort(`the server sent nothing for ${SILENCE_SECONDS} seconds`),
      1000 * SILENCE_SECONDS,
    );
  }
  const watched = new TransformStream({
    transform(chunk, stream): void {
      restartTimer();
      stream.enqueue(chunk);
    },
  });
  try {
    restartTimer();
    const response = await fetch(url, { cache: 'no-cache', signal: stop.signal });
    if (response.status === 404) throw new Error('it is missing (404)');
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const bytes = new Uint8Array(await new Response(response.body?.pipeThrough(watched)).arrayBuffer());
    // Development servers, and hosts of single-page apps, answer any unknown address with their page.
    if (/^\s*<(!doctype|html|!--)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
      throw new Error('it is missing, and the server sent a page in its place');
    }
    return bytes;
  } catch (error) {
    throw new InputError(`cannot load ${url.origin}${url.pathname}: ${stop.signal.reason ?? messageOf(error)}`);
  } finally {
    clearTimeout(timer);
  }
}

/** A model's two files, not yet checked. */
export interface DownloadedModel {
  readonly address: string;
  readonly json: string;
  readonly weights: Uint8Array;
}

/** `address` is absolute, and names an export's folder or its model.json. */
async function downloadManifest(address: string): Promise<{ url: URL; json: string }> {
  const url = new URL(address);
  if (!url.pathname.endsWith('.json')) url.pathname = url.pathname.replace(/\/?$/, '/model.json');
  return { url, json: new TextDecoder().decode(await download(url)) };
}

export async function downloadModel(address: string): Promise<DownloadedModel> {
  const { url, json } = await downloadManifest(address);
  return { address: url.href, json, weights: await download(new URL(`weights.bin${url.search}`, url)) };
}

/** Reads a model's rules without downloading its weights. */
export async function downloadRules(address: string): Promise<Rules> {
  const { url, json } = await downloadManifest(address);
  try {
    return parseRules(JSON.parse(json).userDefinedMetadata.rules);
  } catch {
    throw new InputError(`${url.href} is not a quarto-zero model`);
  }
}
