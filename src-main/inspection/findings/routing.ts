import { addCut } from '../../contract/data/edits.ts';
import { InputError } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import type { Finding } from '../../contract/findings.ts';
import {
  eventsText,
  MIN_CATEGORY_EVENTS,
  numbersInNames,
  signalSamples,
  withNumbersInNames,
} from '../../contract/routing.ts';
import { counted, listed } from '../../contract/wording.ts';
import type { Events } from '../../selection/events.ts';
import { routingView } from '../views/routing.ts';
import { problem } from './finding.ts';

async function findingsOf(events: Events): Promise<Finding[]> {
  const { analysis } = events;
  const { category } = await routingView(events);
  if (!category || !analysis.category) return [];
  const { column } = analysis.category;
  const { title, categories, outside } = category;
  const isRegression = analysis.target?.kind === 'values';
  const findings: Finding[] = [];
  if (outside > 0) {
    const inside = categories.map(({ value }) => `${quoteName(column)} == ${value}`).join(' || ');
    const fixes = categories.every(({ value }) => Number.isInteger(value))
      ? [{ label: 'Cut them away', edit: addCut(analysis, inside) }]
      : [];
    const message =
      `In no category: ${counted(outside, 'event')} where ${title} is missing, or has a value that no training event has. ` +
      (isRegression ? 'They get the median of all targets.' : 'They score 0, so no cut selects them.');
    findings.push(problem('no-category', [column], message, ...fixes));
  }
  const small = categories.filter(({ events: counts }) =>
    counts.some((count) => count < MIN_CATEGORY_EVENTS),
  );
  if (small.length > 0) {
    const names = small.map(({ name, events: counts }) => `${name} (${eventsText(counts)})`);
    const message =
      `Too few training events where ${title} is ${listed(names)}: a model needs ${MIN_CATEGORY_EVENTS}${isRegression ? '' : ' of each class'}. ` +
      'All the events of such a category get the same answer. Merge it with another.';
    findings.push(problem('small-category', [column], message));
  }
  return findings;
}

/** A signal sample that was added later has no value of a parameter that was read from the names. */
function namingFixes({ analysis, schema }: Events): Finding['fixes'] {
  const { name, absentFrom = [] } = schema.columns.get(analysis.parameter?.name ?? '') ?? {};
  const lacking = signalSamples(analysis).filter((sample) => absentFrom.includes(sample.name));
  return name && lacking.length > 0 && numbersInNames(analysis)
    ? [{ label: `Take ${name} from the names`, edit: withNumbersInNames(analysis, name, lacking) }]
    : [];
}

/** A later edit, such as a new sample, may have spoilt the categories or the parameter. Training would refuse them. */
export async function* routingFindings(events: Events): AsyncIterable<Finding> {
  try {
    yield* await findingsOf(events);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield problem('routing', [], error.message, ...namingFixes(events));
  }
}
