import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { InputError, messageOf } from '../base/errors.ts';
import { unfenced } from '../base/text.ts';
import { readText } from '../node/files.ts';

const MAX_CONFIG_MEGABYTES = 1;
/** The parser compares every key of a section with every other. */
const MAX_ITEMS = 10_000;
/** Text from a web page has no-break spaces in its indents and after its colons, where YAML takes them for letters. */
const NO_BREAK_SPACE = /\u00a0(?<=(?:^|[:-])[ \u00a0]{1,200})/gm;

export interface YamlFile {
  readonly data: unknown;
  /** Where a key is written, such as "my-run.yaml:7". */
  placeOf(keys: readonly string[]): string;
}

/** Reads YAML, of which JSON is a part. */
export function readYaml(file: string): YamlFile {
  const text = unfenced(readText(file, MAX_CONFIG_MEGABYTES)).replace(NO_BREAK_SPACE, ' ');
  if (text.split(/[\n,]/).length > MAX_ITEMS)
    throw new InputError(`${file} has more than ${MAX_ITEMS} lines and items`);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const placeAt = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [fault] = document.errors;
  if (fault) throw new InputError(`${placeAt(fault.pos[0])}: ${fault.message}`);
  function placeOf(keys: readonly string[]): string {
    const parent = document.getIn(keys.slice(0, -1), true);
    const key =
      isMap(parent) && parent.items.find((item) => isScalar(item.key) && String(item.key.value) === keys.at(-1))?.key;
    if (isScalar(key) && key.range) return placeAt(key.range[0]);
    // A key that comes from an alias has the place of its section.
    return keys.length > 1 ? placeOf(keys.slice(0, -1)) : file;
  }
  try {
    return { data: document.toJS() ?? {}, placeOf };
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`);
  }
}
