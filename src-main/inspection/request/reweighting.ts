import { InputError } from '../../contract/errors.ts';
import {
  ABSORBS_SIGNAL,
  mayAbsorbSignal,
  numberOf,
  proposedReweighting,
  whyUnusable,
} from '../../contract/runs/reweight.ts';
import { matchColumns } from '../../expressions/patterns.ts';
import type { Draft } from '../guesses/draft.ts';
import { columnNames } from '../guesses/open.ts';
import type { ReweightingRequest } from './request.ts';
import { samplesCalled } from './samples.ts';

/** With `fromAll`, every sample that is not matched is reweighted. By default those that are reweighted take the factor. */
export function setReweighting(draft: Draft, request: ReweightingRequest, fromAll = false): void {
  const { analysis } = draft;
  const numbers = (names?: string[]): number[] | undefined =>
    names?.flatMap((name) => samplesCalled(draft, name).map(numberOf));
  const proposed = proposedReweighting(
    analysis,
    request.variables && matchColumns(request.variables, columnNames(draft)),
  );
  const to = numbers(request.to) ?? proposed.to;
  const others =
    fromAll || request.to
      ? analysis.samples.filter((sample) => !sample.fromData).map(numberOf)
      : proposed.from;
  const from = numbers(request.from) ?? others.filter((number) => !to.includes(number));
  const { region = proposed.region, cap = proposed.cap } = request;
  const reweighting = {
    ...proposed,
    from,
    to,
    region: region === '1' ? null : region,
    cap,
    applied: numbers(request.applied) ?? from,
  };
  const refusal = whyUnusable(analysis, reweighting);
  if (refusal !== null) throw new InputError(refusal);
  if (request.region === undefined && mayAbsorbSignal(analysis, reweighting))
    throw new InputError(`${ABSORBS_SIGNAL} Give a control region with --reweight-if, or 1 for everywhere.`);
  draft.edit({ reweighting });
}
