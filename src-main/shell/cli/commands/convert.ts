import type { Command } from '../command.ts';
import { findingsText } from '../findings.ts';
import { loadData } from '../setup.ts';
import { paragraphs } from '../text.ts';

export const convert: Command<'convert'> = async (engine, flags) => {
  await loadData(engine, flags.analysis ? { ...flags, ignore: undefined } : flags, {
    needsClasses: false,
    needsFeatures: false,
  });
  const written = await engine.api.convert({
    path: flags.out,
    columns: flags.features,
    ignored: flags.ignore,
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
};

export const example: Command<'example'> = async (engine, { out }) => {
  await engine.api.openExample({});
  const written = await engine.api.convert({ path: out });
  return {
    json: { ...written, out },
    text: `Wrote ${written.rows} toy jets to ${out}. The label is 1 for quarks and 0 for gluons.`,
  };
};
