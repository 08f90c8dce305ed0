import { isUsed } from '../../src-main/contract/particles.ts';
import { kinematicCandidates } from '../../src-main/features/construction/kinematics.ts';
import { generalCandidates } from '../../src-main/features/construction/general.ts';

/** The first and the last of each kind of formula that a search can write for these particles. */
export function candidatesOfEachKind(particles) {
  const kinds = new Map();
  for (const own of kinematicCandidates(particles.filter(isUsed), () => 1)) {
    const kind = `${own.title.split('(')[0]} ${own.title.split(',').length}`;
    kinds.set(kind, [kinds.get(kind)?.[0] ?? own, own]);
  }
  const physical = [...new Set([...kinds.values()].flat())];
  const [a, b] = [physical[0], physical.at(-1)].map((own) => ({ ...own, low: 0, high: 1 }));
  return [...physical, ...generalCandidates(a, b)];
}
