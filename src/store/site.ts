import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { encodeModel } from '../model/formats/model-file.ts';
import { needsTensors } from '../model/kernels.ts';
import type { Model } from '../model/model.ts';
import type { Files } from '../node/files.ts';
import { sha256 } from '../node/hash.ts';
import { builtFiles, packagePath } from '../node/package.ts';
import { LEVELS } from '../play/levels.ts';
import type { SiteModel } from '../play/site.ts';
import { describeOrigin, type Site } from '../play/site.ts';
import { zeroModel } from './models.ts';

const SITE_TAG = '<script id="site" type="application/json">';

const ABOUT =
  "The model of the page in this folder, and for quarto-zero's loadBot. It has no graph, so tf.loadGraphModel cannot " +
  'open it; "quarto-zero export THIS-FOLDER --out ANOTHER" writes one that it can.';

export function holdsSite(folder: string): boolean {
  const page = join(folder, 'index.html');
  return existsSync(page) && statSync(page).isFile() && readFileSync(page, 'utf8').includes(SITE_TAG);
}

function pageFiles(site: Site): Files {
  const assets = builtFiles('site/assets', 'assets/');
  // A run's name could otherwise close the script element.
  const json = JSON.stringify(site).replaceAll('<', '\\u003c');
  const page = readFileSync(packagePath('dist', 'site', 'index.html'), 'utf8').replace(SITE_TAG, () => SITE_TAG + json);
  return { ...assets, 'index.html': page };
}

/** The play page, with a model for each rule set that it offers. The first lies at the top, so the site is a model too. */
export function siteFiles(
  models: readonly Model[],
  choices: Partial<Omit<Site, 'models'>> = {},
  encode: (model: Model) => Files = (model) => encodeModel(model, ABOUT),
): Files {
  const files: Record<string, string | Uint8Array> = {};
  function offer(model: Model, folder: string, contents: Files): SiteModel {
    for (const [name, data] of Object.entries(contents)) files[folder + name] = data;
    const stamp = sha256(Object.values(contents).map(sha256).join()).slice(0, 12);
    return { rules: model.info.rules, folder, stamp, about: describeOrigin(model.info) };
  }
  const hasZero = choices.opponents?.some(({ spec }) => spec.kind === 'zero');
  const offered = models.map((model, index) => {
    const { rules } = model.info;
    const book = readFileSync(packagePath('data', `book-${rules}.bin`));
    const own = offer(model, index === 0 ? '' : `${rules}/`, { ...encode(model), 'book.bin': book });
    const zero = hasZero && zeroModel(rules);
    return zero ? { ...own, zero: offer(zero, `${own.folder}zero/`, encodeModel(zero)) } : own;
  });
  const page = pageFiles({ opponents: LEVELS, ...choices, models: offered });
  const hasTensors = models.some(({ info }) => needsTensors(info.network));
  return { ...files, ...(hasTensors && builtFiles('site/tensors', 'assets/tensors/')), ...page };
}
