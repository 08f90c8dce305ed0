// What a flag is. The command line's options and the copied commands are both made from these declarations.
import type { Analysis } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';

/** What a command is printed from. */
export interface Action {
  analysis: Analysis;
  /** The same analysis where flags can state its events, and null where only its JSON can. */
  events: Analysis | null;
  options: Record<string, unknown>;
}

/** True is a switch that is given. False, null, undefined and an empty list leave the flag out. */
type Printed = string | number | boolean | null | undefined | readonly string[];

/** Its key in a table is its name: `testIf` is spelt `--test-if`. */
export interface Flag {
  /** Its value as the help shows it, such as `<n>` or `<files...>`. A switch takes none. */
  takes?: string;
  help: string;
  /** It is known by its place among the arguments, and has no spelling. */
  positional?: true;
  /** A switch that is on unless `--no-NAME` is given. */
  negated?: true;
  /** It may be given many times, and is printed before each of its values. */
  repeated?: true;
  required?: true;
  choices?: readonly string[];
  default?: string | number;
  /** No output may replace an input, or another output. */
  file?: 'input' | 'output';
  /** The files in one parsed value, where it is not itself their name. */
  pathsOf?(value: never): string[];
  /** Whether the word after this one is also the flag's, where that depends on the word. */
  takesMore?(text: string): boolean;
  /** Reads one word. By default the word is the value. */
  parse?(text: string, spelling: string): unknown;
  /** The words that `parse` reads back. By default, the action's option of the same name. */
  print?(action: Action): Printed;
}
export type Flags = Record<string, Flag>;

/** Declares a flag that takes a value, and keeps the types from which that of the value follows. */
export const flag = <Takes extends string, const More extends Partial<Flag>>(
  takes: Takes,
  help: string,
  more?: More,
): { takes: Takes; help: string } & NoInfer<More> => ({ takes, help, ...(more as More) });

type Parsed<F> = F extends { parse(text: string, spelling: string): infer Value }
  ? Value
  : F extends { choices: readonly (infer Choice)[] }
    ? Choice
    : F extends { takes: string }
      ? string
      : boolean;
type Value<F> = F extends { repeated: true } | { takes: `${string}...${string}` } ? Parsed<F>[] : Parsed<F>;
type AlwaysSet = { required: true } | { positional: true } | { default: unknown };

/** What the flags of a table come to, once parsed. */
export type ValuesOf<T> = { [K in keyof T]?: Value<T[K]> } & {
  [K in keyof T as T[K] extends AlwaysSet ? K : never]: Value<T[K]>;
};

export const spellingOf = (name: string, { negated }: Flag): string =>
  `--${negated ? 'no-' : ''}${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** The unquoted words of an action. A table lists its positional arguments first. */
export function printFlags(flags: Flags, action: Action): string[] {
  return Object.entries(flags).flatMap(([name, flag]) => {
    const printed = (flag.print ? flag.print(action) : (action.options[name] as Printed)) ?? false;
    const spelling = spellingOf(name, flag);
    if (typeof printed === 'boolean') return printed ? [spelling] : [];
    const words = [printed].flat().map(String);
    if (flag.positional || words.length === 0) return words;
    return flag.repeated ? words.flatMap((word) => [spelling, word]) : [spelling, ...words];
  });
}

/** A parser's refusal that the shell puts after the flag and the word, such as "It must be a number." */
export class InvalidValue extends InputError {}

/** Has the shell say which flag and word a parser's refusal is about. */
export const refusedAsValue =
  <Value>(parse: (text: string) => Value) =>
  (text: string): Value => {
    try {
      return parse(text);
    } catch (error) {
      throw error instanceof InputError ? new InvalidValue(error.message) : error;
    }
  };

export function numberBetween(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= min && value <= max) return value;
    throw new InvalidValue(`It must be a number from ${min} to ${max}.`);
  };
}

export function integerBetween(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidValue(`It must be a whole number from ${min} to ${max}.`);
  };
}

export type Pair<Value = string> = [name: string, value: Value];

/** Splits `NAME=VALUE` at its first equals sign. */
export function parsePair(text: string, spelling: string): Pair {
  const at = text.indexOf('=');
  if (at < 1) throw new InputError(`${spelling} takes NAME=VALUE, not "${text}".`);
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

export function pairOf<Value>(parse: (text: string, spelling: string) => Value) {
  return (text: string, spelling: string): Pair<Value> => {
    const [name, value] = parsePair(text, spelling);
    return [name, parse(value, spelling)];
  };
}

export function printPairs(values: unknown, print: (value: never) => string = String): string[] {
  return Object.entries(values ?? {}).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}=${print(value as never)}`],
  );
}

/** Numbers, lists and objects are written as JSON, and anything else is text. */
export function parseJsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
