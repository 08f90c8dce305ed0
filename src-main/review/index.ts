import type { Review } from '../contract/findings.ts';
import { reviewedColumns } from '../contract/flat.ts';
import { isRegression, type ModelResult, type RegressionResult } from '../contract/runs/train.ts';
import type { Check, Subject } from './check.ts';
import { fewEvents } from './checks/few-events.ts';
import { overtraining } from './checks/overtraining.ts';
import { biased, givenAway, miscovered, noBetterThanConstant, overfitted } from './checks/regression.ts';
import { lookAlike, noBetterThanChance, tooPerfect } from './checks/separation.ts';
import { mismodelled, sculpted, unevenSignal } from './checks/shapes.ts';

const checks: Record<string, Check> = {
  'a suspiciously perfect score': tooPerfect,
  'a result no better than chance': noBetterThanChance,
  overtraining,
  'too few events behind the cut': fewEvents,
  sculpting: sculpted,
  mismodelling: mismodelled,
};

const classChecks: Record<string, Check> = { 'classes that look alike': lookAlike };

const shapeChecks: Record<string, Check> = { "the signal's flatness": unevenSignal };

const regressionChecks: Record<string, Check<RegressionResult>> = {
  'a feature that gives the target away': givenAway,
  'a result no better than a constant': noBetterThanConstant,
  overtraining: overfitted,
  bias: biased,
  "the intervals' coverage": miscovered,
};

export function review({ result, ...rest }: Subject<ModelResult>): Promise<Review> {
  if (isRegression(result)) return reviewBy(regressionChecks, { ...rest, result });
  const hasShapes = reviewedColumns(rest.studied).length > 0;
  const further = result.discriminant ? classChecks : hasShapes && shapeChecks;
  return reviewBy({ ...checks, ...further }, { ...rest, result });
}

async function reviewBy<Result>(
  chosen: Record<string, Check<Result>>,
  subject: Subject<Result>,
): Promise<Review> {
  const results = await Promise.all(
    Object.entries(chosen).map(async ([check, run]) => ({ check, outcomes: await run(subject) })),
  );
  return {
    findings: results.flatMap(({ outcomes }) => outcomes.filter((outcome) => 'kind' in outcome)),
    passed: results.filter(({ outcomes }) => outcomes.length === 0).map(({ check }) => check),
    notRun: results.flatMap(({ check, outcomes }) =>
      outcomes.flatMap((outcome) => ('reason' in outcome ? { check, ...outcome } : [])),
    ),
  };
}
