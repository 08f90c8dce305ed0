import { InputError } from '../contract/errors.ts';
import { nearestName } from './nearest.ts';

/** Whether the name is the pattern, in which `*` stands for any run of characters. */
export function matchesPattern(name: string, pattern: string): boolean {
  const [first, ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return name === pattern;
  if (!name.startsWith(first)) return false;
  let at = first.length;
  for (const piece of rest) {
    at = name.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return name.length - last.length >= at && name.endsWith(last);
}

export function unknownColumn(name: string, names: readonly string[]): InputError {
  if (name.includes('*')) return new InputError(`No column matches "${name}".`);
  if (name.includes(',') && name.split(',').every((piece) => names.includes(piece)))
    return new InputError(`There is no column "${name}". Put spaces between names, not commas.`);
  const nearest = nearestName(name, names);
  return new InputError(`There is no column "${name}".${nearest ? ` Did you mean "${nearest}"?` : ''}`);
}

/** The columns that names and patterns stand for, each once. Every one must match something. */
export function matchColumns(patterns: readonly string[], names: readonly string[]): string[] {
  const known = new Set(names);
  const matched = patterns.flatMap((pattern) => {
    const found = known.has(pattern) ? [pattern] : names.filter((name) => matchesPattern(name, pattern));
    if (found.length === 0) throw unknownColumn(pattern, names);
    return found;
  });
  return [...new Set(matched)];
}

/** The name, numbered if need be so that it is none of those taken. */
export function freeColumnName(name: string, taken: readonly string[]): string {
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}_${number}`;
  return free;
}
