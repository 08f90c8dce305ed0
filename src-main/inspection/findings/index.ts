import type { Finding } from '../../contract/findings.ts';
import type { Events } from '../../selection/events.ts';
import { columnFindings, textLeaks } from './columns.ts';
import { duplicateFindings } from './duplicates.ts';
import { cutsOnAbsentColumns, droppedRows, emptySources, unreadParts } from './rows.ts';
import { formulasOnSentinels, sentinelFindings } from './sentinels.ts';
import { badWeights, missingWeights, unusualWeights } from './weights.ts';

const checks: ((events: Events) => Finding[] | Promise<Finding[]>)[] = [
  sentinelFindings,
  columnFindings,
  textLeaks,
  duplicateFindings,
  formulasOnSentinels,
  cutsOnAbsentColumns,
  missingWeights,
  badWeights,
  unusualWeights,
  droppedRows,
  unreadParts,
  emptySources,
];

/** Those that need a decision come first. */
export async function dataFindings(events: Events): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const check of checks) findings.push(...(await check(events)));
  return findings.sort((a, b) => Number(a.handled) - Number(b.handled));
}
