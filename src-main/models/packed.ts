import { InputError } from '../contract/errors.ts';

export function pack(values: Float32Array): string {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64');
}

export function unpack(text: string): Float32Array {
  const values = new Float32Array(Buffer.byteLength(text, 'base64') / 4);
  Buffer.from(values.buffer).write(text, 'base64');
  let zero = 0;
  for (let index = 0; index < values.length; index++) zero += values[index] * 0;
  if (zero !== 0) throw new InputError('The model is damaged: one of its numbers is not finite.');
  return values;
}
