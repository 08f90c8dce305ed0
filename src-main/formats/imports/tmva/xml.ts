import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { InputError } from '../../../contract/errors.ts';

export type { XmlElement };

/** The parser expands only XML's own five entities, and opens nothing. */
export function rootElement(text: string): XmlElement | null {
  try {
    return parseXml(text).root;
  } catch (error) {
    if (error instanceof RangeError) throw new InputError('its elements are nested thousands deep');
    if (!(error instanceof XmlError)) throw error;
    throw new InputError(`its XML is damaged at line ${error.line}`);
  }
}

/** The children with this name, or all of them. */
export function childrenOf(parent: XmlElement | undefined, name?: string): XmlElement[] {
  return (parent?.children ?? []).filter(
    (child): child is XmlElement =>
      child instanceof XmlElement && (name === undefined || child.name === name),
  );
}

/** The last child of that name. Where TMVA writes one for each class, the last is for all of them together. */
export function childOf(parent: XmlElement, name?: string): XmlElement {
  const child = childrenOf(parent, name).at(-1);
  if (!child) throw new InputError(`it is damaged, as its ${parent.name} has no ${name ?? 'content'}`);
  return child;
}

/** What is built from these elements can grow as the square of their number. */
export function atMost<T>(limit: number, what: string, items: T[]): T[] {
  if (items.length > limit) throw new InputError(`it has ${items.length} ${what}, and the limit is ${limit}`);
  return items;
}

function numberFrom(text: string | undefined, what: string): number {
  const value = text?.trim() ? Number(text) : NaN;
  if (!Number.isFinite(value)) throw new InputError(`it is damaged, as ${what} is not a number`);
  return value;
}

export function numberAt({ name, attributes }: XmlElement, attribute: string): number {
  return numberFrom(attributes[attribute], `the ${attribute} of a ${name}`);
}

export function numbersIn({ name, text }: XmlElement): number[] {
  return text
    .trim()
    .split(/\s+/)
    .map((word) => numberFrom(word, `a value of a ${name}`));
}
