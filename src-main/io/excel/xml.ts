// As much XML as a workbook's parts use, found by patterns: building a tree costs ten times as much.
// Text is held as Latin-1, one character for each byte of UTF-8, so that it passes through unconverted.

/** Why a workbook cannot be read, worded to follow "Cannot read FILE: ". */
export class WorkbookRefusal extends Error {}

export const damage = (what: string): WorkbookRefusal =>
  new WorkbookRefusal(`this workbook is damaged (${what}). Open it in Excel and save it again.`);

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
/** The last form is Office's own, for characters that XML forbids. */
const ESCAPE = /&(lt|gt|amp|quot|apos);|&#(\d{1,7}|x[\da-fA-F]{1,6});|_(x[\da-fA-F]{4})_/g;

function character(code: number): string {
  return Buffer.from(code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd').toString('latin1');
}

const unescaped = (text: string): string =>
  text.replaceAll(ESCAPE, (_, name?: string, code?: string, own?: string) =>
    name ? ENTITIES[name] : character(Number(`0${code ?? own}`)),
  );

export const asUnicode = (text: string): string => Buffer.from(text, 'latin1').toString();

/** By their names without any prefix. */
export function attributesOf(tag: string): Map<string, string> {
  const found = tag.matchAll(/\s(?:\w+:)?(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g);
  return new Map(Array.from(found, ([, name, double, single]) => [name, unescaped(double ?? single)]));
}

/** Finds elements of one name, whatever their prefix. They must not lie within each other. */
export function elementFinder(name: string): (xml: string) => Generator<{ tag: string; content: string }> {
  const opening = new RegExp(`<(?:\\w+:)?${name}(?=[\\s/>])(?:[^<>"]|"[^<"]{0,9999}"){0,9999}>`, 'g');
  const closing = new RegExp(`</(?:\\w+:)?${name}\\s*>`, 'g');
  return function* (xml) {
    for (let at = 0; ;) {
      opening.lastIndex = at;
      const tag = opening.exec(xml)?.[0];
      if (!tag) return;
      const start = (closing.lastIndex = opening.lastIndex);
      const end = tag.endsWith('/>') ? start : closing.exec(xml)?.index;
      if (end === undefined) throw damage(`a <${name}> is never closed`);
      yield { tag, content: xml.slice(start, (at = end)) };
    }
  };
}

export function textOf(content: string): string {
  const pieces = content.split(/<!\[CDATA\[(.*?)(?:\]\]>|$)/s);
  return pieces.map((piece, index) => (index % 2 ? piece : unescaped(piece))).join('');
}

const findTexts = elementFinder('t');

/** A string's runs of text, without the readings that follow Japanese ones. */
export function richText(content: string): string {
  const [written] = content.split(/<(?:\w+:)?rPh\s/, 1);
  return Array.from(findTexts(written), (run) => textOf(run.content)).join('');
}
