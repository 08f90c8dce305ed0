import { basename } from 'node:path';
import { groups } from 'd3-array';
import { quoteName } from '../../contract/expressions.ts';
import type { Finding } from '../../contract/findings.ts';
import { counted, listed } from '../../contract/wording.ts';
import { columnsBehind, enabledCuts } from '../../expressions/recipe.ts';
import type { Events } from '../../selection/events.ts';
import { whatIsEmpty } from '../../selection/usable.ts';
import { overview } from '../views/overview.ts';

const note = (kind: string, columns: string[], message: string): Finding => ({
  kind,
  columns,
  message,
  handled: true,
  fixes: [],
});

export function unreadParts({ sources }: Events): Finding[] {
  const tables = sources.map(({ table }) => table);
  const lines = tables.flatMap(({ location, info: { skipped } }) => {
    if (!skipped?.count) return [];
    const examples = skipped.examples
      .slice(0, 3)
      .map(({ line, text }) => `line ${line} ("${text.slice(0, 60)}")`);
    return note(
      'skipped-rows',
      [],
      `Skipped ${counted(skipped.count, 'line')} of ${basename(location.path)} that held no event: ${examples.join(', ')}.`,
    );
  });
  const branches = groups(
    tables.flatMap(({ info }) => info.unreadable),
    ({ reason }) => reason,
  ).map(([reason, same]) => {
    const names = [...new Set(same.map(({ name }) => name))];
    return note('unreadable', names, `Cannot read ${listed(names)}: ${reason}`);
  });
  return [...lines, ...branches];
}

export function emptySources({ sources }: Events): Finding[] {
  const empty = sources.filter(({ table }) => table.info.entries === 0);
  if (empty.length === 0) return [];
  return [
    { ...note('empty', [], `No events: ${whatIsEmpty(empty)}.`), handled: empty.length < sources.length },
  ];
}

export async function droppedRows(events: Events): Promise<Finding[]> {
  const { label } = events.analysis;
  const dropped = (await overview(events)).samples.reduce((sum, sample) => sum + sample.dropped, 0);
  if (dropped === 0) return [];
  if (!label)
    return [
      {
        ...note(
          'skipped-rows',
          [],
          `Dropped ${counted(dropped, 'row')}, as no label column has been chosen.`,
        ),
        handled: false,
      },
    ];
  const values = [...label.signal, ...label.background];
  return [
    note(
      'skipped-rows',
      [label.column],
      `Dropped ${counted(dropped, 'row')} whose ${label.column} is missing or none of ${listed(values)}.`,
    ),
  ];
}

/** The user has said what a missing value is to do. */
const handlesMissing = (cut: string): boolean => /(Alt\$|present|isnan|finite)\s*\(/i.test(cut);

export function cutsOnAbsentColumns(events: Events): Finding[] {
  const { analysis } = events;
  return enabledCuts(analysis).flatMap((expression) => {
    const absent = [...columnsBehind(analysis, [expression])]
      .map((name) => events.column(name))
      .filter(({ absentFrom }) => absentFrom.length > 0);
    if (absent.length === 0 || handlesMissing(expression)) return [];
    const [{ name, absentFrom }] = absent;
    const cuts = analysis.cuts.map((cut) => ({
      ...cut,
      enabled: cut.enabled && cut.expression !== expression,
    }));
    return {
      kind: 'absent',
      columns: absent.map((column) => column.name),
      message:
        `The cut ${expression} reads ${name}, which is not in every file of ${listed(absentFrom)}. ` +
        `A comparison with a missing value fails; Alt$(${quoteName(name)}, …) gives it a value there.`,
      handled: false,
      fixes: [{ label: 'Turn the cut off', edit: { cuts } }],
    };
  });
}
