/** An attribute that is `undefined` is left out. */
export type Attributes = Readonly<Record<string, string | number | undefined>>;
/** Strings become text, never markup. */
export type Child = Node | string;
type Make<Made> = (tag: string, attributes?: Attributes, ...children: readonly Child[]) => Made;

/** Makes the elements of one document: a browser's, or one that Node builds. */
export interface Dom {
  readonly document: Document;
  readonly svg: Make<SVGElement>;
  readonly html: Make<HTMLElement>;
}

export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

export function setAttributes(target: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) target.setAttribute(name, String(value));
  }
}

export function domOf(document: Document): Dom {
  function maker<Made extends Element>(create: (tag: string) => Made): Make<Made> {
    return (tag, attributes = {}, ...children) => {
      const made = create(tag);
      setAttributes(made, attributes);
      made.append(...children);
      return made;
    };
  }
  return {
    document,
    svg: maker((tag) => document.createElementNS(SVG_NAMESPACE, tag) as SVGElement),
    html: maker((tag) => document.createElement(tag)),
  };
}

/** Only for code that runs in a browser. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}
