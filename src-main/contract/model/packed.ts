import { z } from 'zod';

/** Little-endian float32 in base64. As JSON numbers, a model that stores events would be four times the size. */
export const packedSchema = z.string().regex(/^[A-Za-z0-9+/]*={0,2}$/, 'expected base64');

export function packedLength(text: string): number {
  const padding = text.endsWith('==') ? 2 : Number(text.endsWith('='));
  return ((text.length / 4) * 3 - padding) / 4;
}
