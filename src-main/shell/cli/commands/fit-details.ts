import type {
  Coefficients,
  CutSet,
  Filtered,
  FitDetails,
  MemberSummary,
} from '../../../contract/model/details.ts';
import { fixed, paragraphs, table } from '../text.ts';

const SHOWN_EVENTS = 10;

const figure = (value: number | null): string => value?.toPrecision(5) ?? '-';

function coefficientsText({ intercept, terms }: Coefficients): string {
  const bySize = terms.toSorted((a, b) => Math.abs(b.scaled) - Math.abs(a.scaled));
  return table(
    ['Coefficient of', 'Per deviation', 'Per unit'],
    [
      ...bySize.map(({ name, scaled, raw }) => [name, figure(scaled), figure(raw)]),
      ['(intercept)', '', figure(intercept)],
    ],
  );
}

function cutSetsText(sets: CutSet[]): string {
  return table(
    ['Signal eff.', 'Background eff.', 'Score', 'Cuts, with their efficiencies on the training events'],
    sets.map((set) => [
      fixed(set.signalEfficiency),
      fixed(set.backgroundEfficiency),
      fixed(set.score),
      set.expression,
    ]),
  );
}

function filteredText({ signal, background, events }: Filtered): string {
  const worst = events
    .slice(0, SHOWN_EVENTS)
    .map((event) => [event.entry, event.signal ? 'signal' : 'background', fixed(event.score)]);
  return paragraphs(
    `The label filter removed ${signal.removed} of ${signal.of} signal and ${background.removed} of ${background.of} background training events.`,
    worst.length > 0 && table(['Most doubted entry', 'Labelled', "Voters' score"], worst),
  );
}

const nameOf = (design: MemberSummary): string =>
  'learner' in design ? design.learner : `${design.method}(${design.members.map(nameOf).join(', ')})`;

/** Whatever a model has to show besides its performance. */
export function detailsText({
  coefficients,
  byCategory = [],
  cutSets,
  filtered,
  outOfBag,
  members,
}: FitDetails): string {
  return paragraphs(
    coefficients && coefficientsText(coefficients),
    ...byCategory.map((own) => `Where ${own.where}:\n${coefficientsText(own.coefficients)}`),
    cutSets && cutSetsText(cutSets),
    outOfBag && `Out of bag: AUC ${fixed(outOfBag.auc)}, accuracy ${fixed(outOfBag.accuracy)}.`,
    members &&
      table(
        ['Member', 'Weight'],
        members.map(({ design, weight }) => [nameOf(design), fixed(weight)]),
      ),
    filtered && filteredText(filtered),
  );
}
