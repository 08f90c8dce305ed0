import { cutIndex, totalOf } from '../../statistics/cuts.ts';
import { shownSignal, withCutAt } from '../../contract/evaluation.ts';
import { ROUND_SCORES } from '../../statistics/scores.ts';
import { MIN_EFFECTIVE_EVENTS } from '../../statistics/significance.ts';
import { minEventsInTraining } from '../../statistics/best-cut.ts';
import { byProcess, classYieldAt, hypotheses, processYieldAt } from '../../statistics/yields.ts';
import type { Check } from '../check.ts';

/** A background is sizeable when it is this share of them all, before the cut or after it. */
const SIZEABLE_SHARE = 0.05;

export const fewEvents: Check = async ({ tables, cut, analysis: { evaluation } }) => {
  const { train, test } = await tables();
  const cuts = test ?? train;
  const index = cutIndex(cuts, cut);
  const [hypothesis] = hypotheses(cuts, evaluation);
  const { background, samples } = hypothesis;
  const total = classYieldAt(hypothesis, 'background', index);
  const backgrounds = byProcess(samples).filter(({ signal }) => !signal);
  const thin = backgrounds.flatMap((process) => {
    const { value, error, effective } = processYieldAt(process, index);
    const isSizeable =
      totalOf(process.weight) >= SIZEABLE_SHARE * totalOf(background.weight) ||
      Math.max(Math.abs(value), error) >= SIZEABLE_SHARE * total.value;
    return isSizeable && effective < MIN_EFFECTIVE_EVENTS
      ? [`${process.name} (${effective.toFixed(1)})`]
      : [];
  });
  if (thin.length === 0 && total.effective >= MIN_EFFECTIVE_EVENTS) return [];

  const which =
    backgrounds.length > 1 && thin.length > 0
      ? thin.join(', ')
      : `the background (${total.effective.toFixed(1)})`;
  const message =
    `Fewer than ${MIN_EFFECTIVE_EVENTS} effective ${test ? 'test' : 'training'} events pass a score of ${cut} in ${which}, ` +
    'so the background estimate there is unreliable. Loosen the cut, or simulate more.';
  // Found on the training events, as the test events decide nothing.
  const signals = hypotheses(train, evaluation);
  const trained = shownSignal(signals, evaluation);
  const needed = minEventsInTraining({ train, test });
  const score = ROUND_SCORES.find(
    (looser) =>
      looser < cut && classYieldAt(trained, 'background', cutIndex(train, looser)).effective >= needed,
  );
  const fixes =
    score === undefined || total.effective >= MIN_EFFECTIVE_EVENTS
      ? []
      : [
          {
            label: `Loosen the cut to ${score}`,
            edit: { evaluation: withCutAt(evaluation, signals, trained.name, score) },
          },
        ];
  return [{ kind: 'few-events', columns: [], message, handled: false, fixes }];
};
