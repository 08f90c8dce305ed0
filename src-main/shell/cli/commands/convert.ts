import type { CommandDefinition } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { findingsText, paragraphs } from '../text.ts';

export const convert: CommandDefinition<DataFlags & { out: string }> = {
  name: 'convert',
  description: 'write the events after cuts and formulas; --features and --ignore choose the columns',
  declare: (command) =>
    addDataFlags(command).requiredOption('--out <file>', 'a .parquet, .csv or .root file'),
  async run(engine, files, flags) {
    await loadData(engine, files, flags, { needsClasses: false, needsFeatures: false });
    const written = await engine.api.convert({
      path: flags.out,
      columns: flags.features,
      ignored: flags.ignore ?? [],
    });
    // What is said of features has no bearing on the rows that were written.
    const findings = (await engine.api.dataFindings({})).filter(({ kind }) => kind !== 'leak');
    return {
      json: {
        ...written,
        out: flags.out,
        findings: findings.map(({ kind, columns, message }) => ({ kind, columns, message })),
      },
      text: paragraphs(
        `Wrote ${written.rows} rows of ${written.columns.length} columns to ${flags.out}.`,
        findingsText(findings),
      ),
    };
  },
};
