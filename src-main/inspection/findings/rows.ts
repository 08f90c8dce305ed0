import { basename } from 'node:path';
import { groups, sum } from 'd3-array';
import { quoteName } from '../../contract/expressions.ts';
import type { Finding } from '../../contract/findings.ts';
import { targetColumn } from '../../contract/target.ts';
import { counted, listed } from '../../contract/wording.ts';
import { columnsBehind, enabledCuts } from '../../expressions/recipe.ts';
import type { Events } from '../../selection/events.ts';
import { selectionOf } from '../../selection/selection.ts';
import { classYields } from '../../selection/target.ts';
import { whatIsEmpty } from '../../selection/usable.ts';
import { effectiveCount } from '../../statistics/scores.ts';
import { overview } from '../views/overview.ts';
import { note, problem } from './finding.ts';

export function* unreadParts({ sources }: Events): Iterable<Finding> {
  for (const { table } of sources) {
    const { skipped } = table.info;
    if (!skipped?.count) continue;
    const examples = skipped.examples
      .slice(0, 3)
      .map(({ line, text }) => `line ${line} ("${text.slice(0, 60)}")`);
    const message = `Skipped ${counted(skipped.count, 'line')} of ${basename(table.location.path)} that held no event: ${examples.join(', ')}.`;
    yield note('skipped-rows', [], message);
  }
  const unreadable = sources.flatMap(({ table }) => table.info.unreadable);
  for (const [reason, same] of groups(unreadable, ({ reason }) => reason)) {
    const names = [...new Set(same.map(({ name }) => name))];
    yield note('unreadable', names, `Cannot read ${listed(names)}: ${reason}`);
  }
}

export function* emptySources({ sources }: Events): Iterable<Finding> {
  const empty = sources.filter(({ table }) => table.info.entries === 0);
  const report = empty.length < sources.length ? note : problem;
  if (empty.length > 0) yield report('empty', [], `No events: ${whatIsEmpty(empty)}.`);
}

export async function* droppedRows(events: Events): AsyncIterable<Finding> {
  const { label } = events.analysis;
  const dropped = sum((await overview(events)).samples, (sample) => sample.dropped);
  if (dropped === 0) return;
  const claim = `Dropped ${counted(dropped, 'row')}`;
  const target = targetColumn(events.analysis);
  if (target !== null)
    yield note('skipped-rows', [target], `${claim} whose target, ${target}, is missing or not finite.`);
  else if (label) {
    const values = listed([...label.signal, ...label.background]);
    yield note(
      'skipped-rows',
      [label.column],
      `${claim} whose ${label.column} is missing or none of ${values}.`,
    );
  } else yield problem('skipped-rows', [], `${claim}, as no label column has been chosen.`);
}

/** With fewer effective training events, a class's efficiency is not known to a tenth. */
const FEW_OF_A_CLASS = 50;

export async function* smallClasses(events: Events): AsyncIterable<Finding> {
  if (events.analysis.target?.kind !== 'classes') return;
  for (const { name, rows, weight, weightSquared } of await classYields(
    events,
    await selectionOf(events),
    'train',
  )) {
    const effective = effectiveCount(weight, weightSquared);
    if (effective >= FEW_OF_A_CLASS) continue;
    const worth = Math.round(effective) < rows ? `, worth ${effective.toFixed(1)} by their weights` : '';
    const message = `The class "${name}" has only ${counted(rows, 'training event')}${worth}, yet counts as much as any other. Merge it with another, or simulate more.`;
    yield problem('few-events', [], message);
  }
}

/** The user has said what a missing value is to do. */
const handlesMissing = (cut: string): boolean => /(Alt\$|present|isnan|finite)\s*\(/i.test(cut);

export function cutsOnAbsentColumns(events: Events): Finding[] {
  const { analysis } = events;
  return enabledCuts(analysis).flatMap((expression) => {
    const absent = [...columnsBehind(analysis, [expression])].filter(
      (name) => events.column(name).absentFrom.length > 0,
    );
    if (absent.length === 0 || handlesMissing(expression)) return [];
    const { name, absentFrom } = events.column(absent[0]);
    const cuts = analysis.cuts.map((cut) => ({
      ...cut,
      enabled: cut.enabled && cut.expression !== expression,
    }));
    const message =
      `The cut ${expression} reads ${name}, which is not in every file of ${listed(absentFrom)}. ` +
      `A comparison with a missing value fails; Alt$(${quoteName(name)}, …) gives it a value there.`;
    return problem('absent', absent, message, { label: 'Turn the cut off', edit: { cuts } });
  });
}
