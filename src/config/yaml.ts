import { type Document, isMap, isScalar, LineCounter, parseDocument, type Scalar, visit } from 'yaml';
import { InputError, messageOf, quote } from '../base/errors.ts';
import { unfenced } from '../base/text.ts';
import { readText } from '../node/files.ts';

const MAX_CONFIG_MEGABYTES = 1;
const MAX_ITEMS = 20_000;

export interface YamlFile {
  readonly data: unknown;
  /** Such as "my-run.yaml:7". */
  placeOf(keys: readonly string[]): string;
}

/** The library's own check compares every key with every other, which takes seconds on a large file. */
function findRepeatedKey(document: Document): Scalar | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map(_, { items }): symbol | undefined {
      const seen = new Set<string>();
      const keys = items.map(({ key }) => key).filter(isScalar);
      repeated = keys.find(({ value }) => seen.size === seen.add(String(value)).size);
      return repeated && visit.BREAK;
    },
  });
  return repeated;
}

/** A line up to its value: the indent, a list's dash, and the key. */
const LINE_START = /^[ \u00a0]*(?:-[ \u00a0]+)?(?:"?[\w.-]+"?:[ \u00a0]+)?/gm;

/** Text from a web page is indented with no-break spaces, which YAML takes for letters. */
function withPlainIndents(text: string): string {
  return text.replace(LINE_START, (start) => start.replaceAll('\u00a0', ' '));
}

/** Reads YAML, of which JSON is a part. */
export function readYaml(file: string): YamlFile {
  const lineCounter = new LineCounter();
  const text = readText(file, MAX_CONFIG_MEGABYTES);
  if ((text.match(/[\n,]/g)?.length ?? 0) > MAX_ITEMS)
    throw new InputError(`${file} has more than ${MAX_ITEMS} lines and items`);
  const document = parseDocument(withPlainIndents(unfenced(text)), {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
  });
  const placeAt = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [fault] = document.errors;
  if (fault) throw new InputError(`${placeAt(fault.pos[0])}: ${fault.message}`);
  const repeated = findRepeatedKey(document);
  if (repeated)
    throw new InputError(
      `${placeAt(repeated.range?.[0] ?? 0)}: ${quote(String(repeated.value))} is set twice; keys must be unique`,
    );
  function placeOf(keys: readonly string[]): string {
    const parent = document.getIn(keys.slice(0, -1), true);
    const key =
      isMap(parent) && parent.items.find((item) => isScalar(item.key) && String(item.key.value) === keys.at(-1))?.key;
    if (isScalar(key) && key.range) return placeAt(key.range[0]);
    // It may be written with a dot.
    return keys.length > 1 ? placeOf([...keys.slice(0, -2), keys.slice(-2).join('.')]) : file;
  }
  try {
    return { data: document.toJS() ?? {}, placeOf };
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`);
  }
}
