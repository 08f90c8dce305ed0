import type { Review } from '../contract/findings.ts';
import type { Check, Subject } from './check.ts';
import { fewEvents } from './checks/few-events.ts';
import { overtraining } from './checks/overtraining.ts';
import { noBetterThanChance, tooPerfect } from './checks/separation.ts';
import { mismodelled, sculpted } from './checks/shapes.ts';

const checks: Record<string, Check> = {
  'a suspiciously perfect score': tooPerfect,
  'a result no better than chance': noBetterThanChance,
  overtraining,
  'too few events behind the cut': fewEvents,
  sculpting: sculpted,
  mismodelling: mismodelled,
};

export async function review(subject: Subject): Promise<Review> {
  const results = await Promise.all(
    Object.entries(checks).map(async ([check, run]) => ({ check, outcomes: await run(subject) })),
  );
  return {
    findings: results.flatMap(({ outcomes }) => outcomes.filter((outcome) => 'kind' in outcome)),
    passed: results.filter(({ outcomes }) => outcomes.length === 0).map(({ check }) => check),
    notRun: results.flatMap(({ check, outcomes }) =>
      outcomes.flatMap((outcome) => ('reason' in outcome ? { check, ...outcome } : [])),
    ),
  };
}
