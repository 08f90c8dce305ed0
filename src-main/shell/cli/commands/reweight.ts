import { InputError } from '../../../contract/errors.ts';
import { FACTOR, type Reweighting } from '../../../contract/reweighting.ts';
import { samplesAmong } from '../../../contract/runs/reweight.ts';
import { counted, listed } from '../../../contract/wording.ts';
import { reweightingRequest } from '../../../engine/flags/remedies.ts';
import type { Command } from '../command.ts';
import { withFindings } from '../findings.ts';
import { loadData } from '../setup.ts';
import { digits, fixed, paragraphs, table, withError } from '../text.ts';

export const reweight: Command<'reweight'> = async (engine, { out, ...flags }) => {
  const { reweightIn, reweightFrom, reweightTo, reweightIf, reweightCap, reweightOn, ...rest } = flags;
  const { analysis: stated, data, samples, sweight, splot, sidebandsOf } = rest;
  if (!(stated ?? data ?? samples ?? reweightTo))
    throw new InputError('Give the events to match with --data.');
  // Data that are told apart are wanted for their signal.
  const fromData = rest.fromData ?? ((sweight ?? splot ?? sidebandsOf) === undefined ? undefined : 'signal');
  await loadData(engine, { ...rest, fromData }, { needsClasses: false, simulates: true });

  const request = reweightingRequest({ reweightIn, reweightFrom, reweightTo, reweightIf, reweightCap });
  const { setReweighting } = await import('../../../inspection/request/reweighting.ts');
  await engine.data.draft(
    'Choosing the samples',
    (draft) => setReweighting(draft, { ...request, applied: reweightOn ?? [] }, rest.files.length > 0),
    false,
  );
  const { analysis } = engine.session;
  const reweighting = analysis.reweighting as Reweighting;
  const { id, result } = await engine.runs.complete('reweight', reweighting);
  if (out !== undefined) await engine.api.saveModel({ id, path: out });

  const { variables, auc, effectiveEvents, rows, factors, byEventId, warnings } = result;
  const [from, to] = (['from', 'to'] as const).map((side) =>
    samplesAmong(analysis, reweighting[side]).map(({ name }) => name),
  );
  const distances = variables.map(({ name, before, after }) => ({
    name,
    before: before.distance,
    after: after.distance,
  }));
  const { least, most, capped } = factors;
  return withFindings(engine, {
    json: {
      from,
      to,
      rows,
      variables: distances,
      auc,
      effectiveEvents,
      factors: { least, most, capped },
      byEventId,
      warnings,
    },
    text: paragraphs(
      `Reweighted ${counted(rows.from, 'event')} of ${listed(from)} to ${rows.to.toLocaleString('en')} of ${listed(to)}, each by a model that never saw it.`,
      table(
        ['', 'Before', 'After'],
        [
          ...distances.map(({ name, before, after }) => [
            `KS distance in ${name}`,
            fixed(before),
            fixed(after),
          ]),
          [
            'AUC of a fresh BDT',
            ...[auc.before, auc.after].map(({ value, error }) => withError(value, error)),
          ],
          ['Effective events', fixed(effectiveEvents.before, 0), fixed(effectiveEvents.after, 0)],
        ],
      ),
      `The factors run from ${digits(least, 3)} to ${digits(most, 3)}${capped > 0 ? `, which is the cap in ${counted(capped, 'event')}` : ''}.`,
      warnings.map((warning) => `Warning [reweighting] ${warning}`).join('\n'),
      out !== undefined &&
        `Saved the model to ${out}. With it, apply writes ${FACTOR}. ` +
          (byEventId
            ? 'It picks its fold by the event ID.'
            : 'It is the average of its folds, which have seen these events. With --event it keeps them apart.'),
    ),
  });
};
