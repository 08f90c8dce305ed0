/** Why a file cannot be read, worded to follow "Cannot read FILE: ". */
export class Refusal extends Error {}

export const damage = (what: string): Refusal => new Refusal(`it is damaged (${what})`);

export function verify(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw damage(otherwise);
}
