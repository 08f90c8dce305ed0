import type { Finding } from '../contract/findings.ts';
import type { Check, Subject } from './check.ts';
import { fewEvents } from './checks/few-events.ts';
import { mismodelled } from './checks/mismodelled.ts';
import { noBetterThanChance } from './checks/no-better-than-chance.ts';
import { overtraining } from './checks/overtraining.ts';
import { sculpted } from './checks/sculpted.ts';
import { tooPerfect } from './checks/too-perfect.ts';

const checks: Check[] = [tooPerfect, noBetterThanChance, overtraining, fewEvents, sculpted, mismodelled];

export async function review(subject: Subject): Promise<Finding[]> {
  return (await Promise.all(checks.map(async (check) => check(subject)))).flat();
}
