import { z } from 'zod';
import type { Views } from '../../src-main/contract/session.ts';

/** A default, whose type says what the field may hold, or a schema that ends in `.catch(default)`. */
type Field = string | number | boolean | z.ZodCatch;
type ValueOf<F> = F extends z.ZodCatch
  ? z.output<F>
  : F extends string
    ? string
    : F extends number
      ? number
      : boolean;
type State<Fields> = { -readonly [Key in keyof Fields]: ValueOf<Fields[Key]> };

interface Declaration {
  name: string;
  isWork: boolean;
  state: object;
  restore(stored: unknown): void;
}

const declarations: Declaration[] = [];
// eslint-disable-next-line local/stray-state -- It is replaced with the session.
let restored: Views = {};

function schemaOf(field: Field): z.ZodType {
  if (typeof field === 'string') return z.string().catch(field);
  if (typeof field === 'number') return z.number().catch(field);
  return typeof field === 'boolean' ? z.boolean().catch(field) : field;
}

/**
 * Declares state of the window that belongs to the session: it is saved, autosaved and restored with it, and is gone
 * with it. Call it once, at the top of a module. A change to state that `isWork`, such as a form, leaves the session
 * unsaved, which a change of tab does not.
 */
export function remembered<Fields extends Record<string, Field>>(
  name: string,
  fields: Fields,
  { isWork = false } = {},
): State<Fields> {
  if (declarations.some((other) => other.name === name)) throw new Error(`${name} is declared twice.`);
  const schema = z.object(
    Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, schemaOf(field)])),
  );
  // It comes from a file, so whatever is missing or unknown takes its default.
  const read = (stored: unknown): object => schema.safeParse(stored).data ?? schema.parse({});
  const state = $state(read(restored[name]));
  declarations.push({ name, isWork, state, restore: (stored) => Object.assign(state, read(stored)) });
  return state as State<Fields>;
}

/** Puts another session's state in the place of today's. */
export function restoreViews(views: Views): void {
  restored = views;
  for (const { name, restore } of declarations) restore(views[name]);
}

/** All the declared state as JSON: that which is work, or the rest. */
export function viewsText({ isWork }: { isWork: boolean }): string {
  const wanted = declarations.filter((declaration) => declaration.isWork === isWork);
  return JSON.stringify(Object.fromEntries(wanted.map(({ name, state }) => [name, state])));
}

export const names = z.array(z.string()).catch([]);
export const nameOrNull = z.string().nullable().catch(null);
