import type { Finding, NotRun } from '../../contract/findings.ts';
import { listed } from '../../contract/wording.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Outcome } from './command.ts';
import { paragraphs } from './text.ts';

/** Once handled, these say only that a column is no feature, as the guesses already have. */
const LEFT_OUT = ['leak', 'constant', 'absent', 'variation'];

export const findingsJson = (findings: Finding[]): object[] =>
  findings.map(({ kind, columns, message, handled }) => ({ kind, columns, message, handled }));

export function findingsText(findings: Finding[]): string {
  return findings
    .map(({ kind, message, handled }) => `${handled ? 'Note' : 'Warning'} [${kind}] ${message}`)
    .join('\n');
}

/** The warnings come first, and the columns that were left out share one line. */
export function briefFindings(findings: Finding[], notRun: NotRun[] = []): string {
  const isLeftOut = ({ kind, handled }: Finding): boolean => handled && LEFT_OUT.includes(kind);
  const leftOut = findings.filter(isLeftOut).flatMap(({ columns }) => columns);
  return paragraphs(
    findingsText(findings.filter(({ handled }) => !handled)),
    [
      findingsText(findings.filter((finding) => finding.handled && !isLeftOut(finding))),
      leftOut.length > 0 && `Left out of the features: ${listed(leftOut)}. The inspect command says why.`,
      ...notRun.map(({ check, reason }) => `Not run: the check for ${check}, as ${reason}.`),
    ]
      .filter(Boolean)
      .join('\n'),
  );
}

/** Adds what looks wrong in the data, on which the command's figures rest. */
export async function withFindings(engine: Engine, { json, text }: Outcome): Promise<Outcome> {
  const findings = await engine.api.dataFindings({});
  return {
    json: { ...json, findings: findingsJson(findings) },
    text: paragraphs(text, briefFindings(findings)),
  };
}
