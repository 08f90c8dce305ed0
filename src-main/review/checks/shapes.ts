// These checks compare shapes: each class's before and after the cut, and the data's with the simulation's.
import { pValueText } from '../../contract/wording.ts';
import type { Fix } from '../../contract/findings.ts';
import {
  alsoFlatIn,
  type ClassName,
  DEFAULT_STRENGTH,
  isFlatIn,
  MAX_STRENGTH,
  reviewedColumns,
} from '../../contract/flat.ts';
import { hasShapeIn } from '../../contract/data/twins.ts';
import { appliedReweighting, proposedReweighting, tellsApart } from '../../contract/runs/reweight.ts';
import { efficiencyText } from '../../contract/runs/studies.ts';
import { type Check, leaveOut, type Obstacle, type Subject } from '../check.ts';

const STRONGER = 3;

/** Trains flat in the variable or, if the analysis already does, more strongly. */
function flatten({ analysis: { flat, target } }: Subject, variable: string, group: ClassName): Fix[] {
  if (target) return [];
  if (!flat || !isFlatIn(flat, variable, group)) {
    const label = `Train with the ${group} flat in ${variable}`;
    return [{ label, edit: { flat: alsoFlatIn(flat, variable, group) }, retrains: true }];
  }
  const strength = Number((STRONGER * flat.strength).toPrecision(2)) || DEFAULT_STRENGTH;
  if (strength > MAX_STRENGTH) return [];
  return [
    { label: `Train flat at strength ${strength}`, edit: { flat: { ...flat, strength } }, retrains: true },
  ];
}

const shapeCheck =
  (group: ClassName): Check =>
  async (subject) => {
    const { model, cut, analysis, studied } = subject;
    const isSignal = group === 'signal';
    const watched = reviewedColumns({ ...studied, spectators: analysis.spectators });
    if (watched.length === 0) return [{ reason: 'no column, such as a mass, is a spectator' }];
    const spectators = await subject.study('sculpting', { model, cut, ...(isSignal && { of: group }) });
    const obstacles = watched.flatMap((name): Obstacle[] => {
      if (!hasShapeIn(studied, name, group))
        return [{ reason: `the data's weights cannot show the ${group}'s shape in ${name}` }];
      const own = spectators.find(({ spectator }) => spectator === name);
      const reason = own ? own.untested : `the model is older than the column ${name}. Train it again`;
      return reason === null ? [] : [{ reason }];
    });
    const findings = spectators
      .filter((result) => result.sculpted)
      .map(({ spectator, efficiency, p, responsible }) => {
        const names = responsible.map(({ name }) => name);
        const message =
          `A cut at ${cut} changes the ${group}'s shape in ${spectator} ` +
          `(${efficiencyText(efficiency)}${pValueText(p)}), ` +
          (isSignal
            ? 'which a measurement of that shape must correct for. '
            : 'which can fake or hide a peak. ') +
          (names.length > 0
            ? `It reaches the model through ${names.join(', ')}.`
            : 'No one feature is responsible.');
        const matters =
          isFlatIn(studied.flat, spectator, group) || (!isSignal && analysis.spectators.includes(spectator));
        return {
          kind: isSignal ? 'signal-efficiency' : 'sculpting',
          columns: [spectator, ...names],
          message,
          handled: !matters,
          fixes: [...(isSignal ? [] : leaveOut(subject, names)), ...flatten(subject, spectator, group)],
        };
      });
    return [...findings, ...obstacles];
  };

export const sculpted = shapeCheck('background');
export const unevenSignal = shapeCheck('signal');

const MAX_NAMED = 5;

export const mismodelled: Check = async (subject) => {
  const { model, analysis, studied } = subject;
  const [hasData, hadData] = [analysis, studied].map(({ samples }) =>
    samples.some(({ role }) => role === 'data'),
  );
  if (!hasData) return [{ reason: 'no sample holds unlabelled data' }];
  if (!hadData) return [{ reason: 'the model is older than the unlabelled data. Train it again' }];
  const comparison = await subject.study('mismodelling', { model, cut: await subject.loosestCut() });
  if (!comparison) return [{ reason: 'too few events lie outside the blinded region' }];
  const { features, classifierAuc, blindFrom } = comparison;
  const worst = features.filter((feature) => feature.mismodelled);
  if (worst.length === 0 && !tellsApart(classifierAuc)) return [];

  const columns = worst.map(({ name }) => name);
  const named = worst.slice(0, MAX_NAMED).map(({ name, distance }) => `${name} (${distance.toFixed(2)})`);
  const message =
    `Data and simulation disagree${blindFrom === null ? '' : ` below a score of ${blindFrom}`}: a classifier tells them ` +
    `apart with an AUC of ${classifierAuc.value.toFixed(3)} ± ${classifierAuc.error.toFixed(3)}. ` +
    (worst.length > 0
      ? `By Kolmogorov-Smirnov distance the worst features are ${named.join(', ')}.`
      : 'Each feature alone agrees, so they differ in their correlations.');
  const reweighting = proposedReweighting(
    analysis,
    subject.result.features.filter((name) => analysis.features.includes(name)),
  );
  const remedy = appliedReweighting(analysis)
    ? []
    : [{ label: 'Reweight the simulation', edit: { reweighting } }];
  return [
    {
      kind: 'mismodelling',
      columns,
      message,
      handled: false,
      fixes: [...leaveOut(subject, columns), ...remedy],
    },
  ];
};
