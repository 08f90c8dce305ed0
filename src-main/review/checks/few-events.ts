import { cutIndex, totalOf } from '../../contract/cuts.ts';
import { ROUND_SCORES } from '../../contract/performance.ts';
import {
  FEWEST_EFFECTIVE_EVENTS,
  fewestInTraining,
  hypotheses,
  yieldAt,
} from '../../contract/significance.ts';
import type { Check } from '../check.ts';

/** A background is sizeable when it is this share of them all, before the cut or after it. */
const SIZEABLE_SHARE = 0.05;

export const fewEvents: Check = ({ result: { train, test }, cut, analysis: { evaluation } }) => {
  const { cuts } = test ?? train;
  const index = cutIndex(cuts, cut);
  const [{ background, samples }] = hypotheses(cuts, evaluation);
  const total = yieldAt(background, index);
  const backgrounds = samples.filter(({ signal }) => !signal);
  const thin = backgrounds.flatMap((sample) => {
    const { value, effective } = yieldAt(sample, index, sample.scale);
    const isSizeable =
      totalOf(sample.weight) * sample.scale >= SIZEABLE_SHARE * totalOf(background.weight) ||
      (value !== 0 && Math.abs(value) >= SIZEABLE_SHARE * total.value);
    return isSizeable && effective < FEWEST_EFFECTIVE_EVENTS
      ? [`${sample.name} (${effective.toFixed(1)})`]
      : [];
  });
  if (thin.length === 0 && total.effective >= FEWEST_EFFECTIVE_EVENTS) return [];

  const which =
    backgrounds.length > 1 && thin.length > 0
      ? thin.join(', ')
      : `the background (${total.effective.toFixed(1)})`;
  const message =
    `Fewer than ${FEWEST_EFFECTIVE_EVENTS} effective ${test ? 'test' : 'training'} events pass a score of ${cut} in ${which}, ` +
    'so the background estimate there is unreliable. Loosen the cut, or simulate more.';
  // Found on the training events, as the test events decide nothing.
  const [{ background: trained }] = hypotheses(train.cuts, evaluation);
  const needed = fewestInTraining({ train, test });
  const score = ROUND_SCORES.find(
    (looser) => looser < cut && yieldAt(trained, cutIndex(train.cuts, looser)).effective >= needed,
  );
  const fixes =
    score === undefined || total.effective >= FEWEST_EFFECTIVE_EVENTS
      ? []
      : [
          {
            label: `Loosen the cut to ${score}`,
            edit: { evaluation: { ...evaluation, workingPoint: { kind: 'score', score } as const } },
          },
        ];
  return [{ kind: 'few-events', columns: [], message, handled: false, fixes }];
};
