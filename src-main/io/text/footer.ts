import type { Records } from '../../kernels/delimited.ts';
import { sampleIndices } from './layout.ts';
import { countKinds, isComment, isSummaryLabel } from './spelling.ts';

const MAX_FOOTER_RECORDS = 30;

/** The rows of sums and means that end the records. A label that other rows share, such as `max`, is a category. */
export function findFooter(records: Records): Set<number> {
  const labels = new Map<number, string>();
  for (let index = records.count - 1; index > Math.max(0, records.count - MAX_FOOTER_RECORDS); index--) {
    const fields = records.fields(index);
    const label = fields.find(isSummaryLabel);
    if (label) labels.set(index, label);
    else if (!isComment(fields) && countKinds(fields).values > 0) break;
  }
  if (labels.size === 0) return new Set();
  const rows = [...new Set([...sampleIndices(records), ...labels.keys()])].map((index) =>
    records.fields(index),
  );
  const isUnique = (label: string): boolean => rows.filter((row) => row.includes(label)).length === 1;
  return new Set([...labels].filter(([, label]) => isUnique(label)).map(([index]) => index));
}
