import { InputError, messageOf } from '../base/errors.ts';
import { parseRules, type Rules } from '../env/rules.ts';

/** Always asks the server whether a cached copy is still good. */
export async function download(url: URL): Promise<Uint8Array> {
  try {
    const response = await fetch(url, { cache: 'no-cache' });
    if (response.status === 404) throw new Error('it is missing (404)');
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    // Development servers, and hosts of single-page apps, answer any unknown address with their page.
    if (/^\s*<(!doctype|html|!--)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
      throw new Error('it is missing, and the server sent a page in its place');
    }
    return bytes;
  } catch (error) {
    throw new InputError(`cannot load ${url.origin}${url.pathname}: ${messageOf(error)}`);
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
