import {
  CONSTANT_WORDS,
  functionHelp,
  type FunctionName,
  functionSpellings,
  quoteName,
  signatureOf,
  type Span,
} from '../../../src-main/contract/expressions.ts';
import type { ColumnInfo } from '../../../src-main/contract/sources.ts';

export interface Suggestion {
  name: string;
  insert: string;
  help: string;
}

export interface Completion extends Span {
  suggestions: Suggestion[];
}

const MAX_SUGGESTIONS = 8;
/** Text, a quoted name, a number or a word, any of which may be unfinished. */
const PIECE = /"[^"]*"?|'[^']*'?|`[^`]*`?|\d[\w.]*|[\p{L}_](?:[\p{L}\p{N}_.$]|::)*/gu;

/** As much of a call as can be typed for the user. */
export function openingOf(spelling: string, name: FunctionName): string {
  const { parameters } = functionHelp[name];
  return parameters ? `${spelling}(` : signatureOf(spelling, name);
}

const FUNCTIONS: Suggestion[] = [...functionSpellings].map(([spelling, name]) => ({
  name: spelling,
  insert: openingOf(spelling, name),
  help: functionHelp[name].help,
}));

const CONSTANTS: Suggestion[] = CONSTANT_WORDS.map((name) => ({ name, insert: name, help: 'constant' }));

export const typeName = ({ type, list }: Pick<ColumnInfo, 'type' | 'list'>): string =>
  list ? `list of ${type}` : type;

/** For the name that ends at the caret: what starts with it, then what contains it. */
export function complete(text: string, caret: number, columns: ColumnInfo[]): Completion | null {
  const piece = [...text.matchAll(PIECE)].find(({ index, 0: match }) => index + match.length === caret);
  if (!piece || /^["'\d]|^`.*`$/.test(piece[0])) return null;
  const typed = piece[0].replace('`', '');
  const known = [
    ...columns.map((column) => ({
      name: column.name,
      insert: quoteName(column.name),
      help: typeName(column),
    })),
    ...(piece[0].startsWith('`') ? [] : [...FUNCTIONS, ...CONSTANTS]),
  ];
  const rank = ({ name }: Suggestion): number =>
    name === typed ? 0 : name.toLowerCase().startsWith(typed.toLowerCase()) ? 1 : 2;
  const suggestions = known
    .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_SUGGESTIONS);
  const finished = suggestions.length === 1 && suggestions[0].insert === piece[0];
  return suggestions.length === 0 || finished ? null : { start: piece.index, end: caret, suggestions };
}

/** How to call the function whose brackets the caret is in. */
export function callHelp(text: string, caret: number): string | null {
  const open: string[] = [];
  for (const [bracket, word] of text.slice(0, caret).matchAll(/([\w:$]*)\s*\(|\)/g)) {
    if (bracket === ')') open.pop();
    else open.push(word);
  }
  const spelling = open.findLast(Boolean) ?? '';
  const name = functionSpellings.get(spelling);
  return name ? `${signatureOf(spelling, name)}: ${functionHelp[name].help}` : null;
}
