import { columnRoles } from '../../../contract/data/edits.ts';
import { hasGroups } from '../../../contract/groups.ts';
import { processFlows } from '../../../statistics/cut-flow.ts';
import type { Command } from '../command.ts';
import { findingsJson, findingsText } from '../findings.ts';
import { loadData } from '../setup.ts';
import { paragraphs, table } from '../text.ts';

const brief = (value: number | null): string => (value === null ? '-' : String(Number(value.toPrecision(6))));

export const inspect: Command<'inspect'> = async (engine, flags) => {
  await loadData(engine, flags, { needsClasses: false });
  const { analysis } = engine.session;
  const overview = await engine.api.overview({});
  const statistics = await engine.api.columnStatistics({
    columns: overview.columns.map(({ name }) => name),
  });
  const [cutFlow, findings] = [await engine.api.cutFlow({}), await engine.api.dataFindings({})];

  const roleOf = columnRoles(analysis);
  const columns = overview.columns.map(({ type, list }, index) => {
    const { name, ...numbers } = statistics[index];
    return { name, type: list ? `${type}[]` : type, role: roleOf(name), ...numbers };
  });
  const samples = overview.samples.map(({ name, selected: { rows, weight }, dropped, sources }, index) => {
    const { role, use, group } = analysis.samples[index];
    return { name, role, use, group, rows, weight, dropped, sources };
  });
  const rows = samples.reduce((sum, sample) => sum + sample.rows, 0);
  const named = overview.named?.map(({ name, train, test }) => {
    return [
      name,
      { rows: train.rows + test.rows, weight: train.weight + test.weight, testRows: test.rows },
    ] as const;
  });
  const classes = named ? Object.fromEntries(named) : (overview.classes ?? undefined);
  const flows = processFlows(cutFlow);
  const groups = flows.map(({ process, group, yields }) => ({
    name: process,
    class: group,
    ...yields[yields.length - 1],
  }));
  const variations = await engine.api.variations({});
  return {
    json: { rows, columns, findings: findingsJson(findings), classes, samples, groups, variations, cutFlow },
    text: paragraphs(
      table(
        ['sample', 'role', 'use', 'files', 'rows', 'weight'],
        samples.map((sample) => [
          sample.name,
          sample.role,
          sample.use,
          sample.sources.length,
          sample.rows,
          brief(sample.weight),
        ]),
      ),
      hasGroups(analysis) &&
        table(
          ['group', 'class', 'rows', 'weight', 'error'],
          groups.map((own) => [
            own.name,
            own.class,
            own.rows,
            brief(own.weight),
            brief(Math.sqrt(own.weightSquared)),
          ]),
        ),
      variations.length > 0 &&
        table(
          ['variation', 'kind', 'samples', 'reads'],
          variations.map(({ name, kind, samples, problem, text }) => [
            name,
            kind,
            samples.length,
            problem ?? text,
          ]),
        ),
      classes &&
        table(
          ['class', 'rows', 'weight', 'held out'],
          Object.entries(classes).map(([name, own]) => [name, own.rows, brief(own.weight), own.testRows]),
        ),
      cutFlow.steps.length > 1 &&
        table(
          ['rows (weight)', ...flows.map(({ process, group }) => `${process} (${group})`)],
          cutFlow.steps.map(({ title }, step) => [
            title,
            ...flows.map(({ yields }) => `${yields[step].rows} (${brief(yields[step].weight)})`),
          ]),
        ),
      table(
        ['column', 'type', 'role', 'missing', 'min', 'max', 'mean'],
        columns.map(({ name, type, role, missing, min, max, mean }) => [
          name,
          type,
          role,
          missing,
          ...[min, max, mean].map(brief),
        ]),
      ),
      findingsText(findings),
    ),
  };
};
