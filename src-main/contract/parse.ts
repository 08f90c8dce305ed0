import type { z } from 'zod';
import { InputError } from './errors.ts';

/** Checks outside data against a schema, and names the first thing wrong with it. */
export function parseInput<T>(schema: z.ZodType<T>, value: unknown, context = ''): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError([context, path.join('.'), message].filter(Boolean).join(': '));
}
