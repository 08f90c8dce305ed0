/** Why a file cannot be read, worded to follow "Cannot read FILE: ". */
export class Refusal extends Error {}

/** Of objects, branches and fields within each other. Real ones reach about ten. */
export const MAX_DEPTH = 200;

export const damage = (what: string): Refusal => new Refusal(`it is damaged (${what})`);

export function verify(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw damage(otherwise);
}
