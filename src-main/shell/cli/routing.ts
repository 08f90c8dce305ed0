// The figures of a model by categories, and of a parameterised one.
import { findNode, isCombination } from '../../contract/design.ts';
import type { Estimate } from '../../contract/performance.ts';
import { eventsText, numbersInNames, valueText } from '../../contract/routing.ts';
import { interpolationText } from '../../contract/runs/routing.ts';
import type { TrainResult } from '../../contract/runs/train.ts';
import type { Engine } from '../../engine/engine.ts';
import { canRefit } from '../../engine/run-record.ts';
import type { Outcome } from './command.ts';
import { fixed, paragraphs, table, withError } from './text.ts';

const cell = (estimate?: Estimate | null): string =>
  estimate ? withError(estimate.value, estimate.error) : '';

async function categoriesOutcome({ runs }: Engine, model: string): Promise<Outcome> {
  const { title, metric, part, figures: categories } = (await runs.complete('categories', { model })).result;
  return {
    json: { categories },
    text: table(
      [title, 'Events', `${metric} (${part})`, 'Single model', 'Gain'],
      categories.map(({ name, events, values }) => [
        name,
        eventsText(events),
        ...[values?.own, values?.single, values?.gain].map(cell),
      ]),
    ),
  };
}

async function scanOutcome({ runs }: Engine, model: string): Promise<Outcome> {
  const { name, points } = (await runs.complete('scan', { model })).result;
  const hasYields = points.some(({ all }) => all?.significance);
  const rows = points.map(({ value, events, all, single, leftOut }) => [
    valueText(value),
    events,
    ...[all?.auc, single?.auc, leftOut?.auc].map(cell),
    ...(hasYields ? [all, single, leftOut] : []).map((own) =>
      own?.significance ? fixed(own.significance.value, 2) : '',
    ),
  ]);
  const titles = [
    name,
    'Events',
    'AUC',
    'Trained alone',
    'Left out',
    ...(hasYields ? ['Z', 'Z alone', 'Z left out'] : []),
  ];
  return {
    json: { scan: points },
    text: `Out of fold, at each value:\n${table(titles, rows)}\n${interpolationText(name, points)}`,
  };
}

export const scoredAtText = ({ scoredAt }: Pick<TrainResult, 'scoredAt'>): string | undefined =>
  scoredAt &&
  `Here every event is scored at ${scoredAt.name} = ${scoredAt.value}. --at chooses another value, and train --scan judges each at its own.`;

/** It is empty for any other model. A blend's single model would take as long as Auto did, so that is left to `study`. */
export async function routingOutcome(engine: Engine, id: string, scans = false): Promise<Outcome> {
  const record = engine.runs.record(id);
  const { design, scoredAt } = await engine.runs.model(id);
  const compares = canRefit(record) && findNode(design, 'category') && !isCombination(design);
  const categories = compares ? await categoriesOutcome(engine, id) : undefined;
  const scan = scans ? await scanOutcome(engine, id) : undefined;
  return {
    json: { ...categories?.json, ...scan?.json },
    text: paragraphs(
      categories?.text,
      scoredAtText({ scoredAt }),
      !scoredAt &&
        !record.analysis.target &&
        numbersInNames(record.analysis) !== null &&
        "The signals' names differ by a number. With --parameter mass, one model would learn how they depend on it.",
      scan?.text,
    ),
  };
}
