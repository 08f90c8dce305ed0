import type { Finding } from '../../contract/findings.ts';
import type { Events } from '../../selection/events.ts';
import { columnFindings, textLeaks } from './columns.ts';
import { repeatedRows, testSampleCopies } from './duplicates.ts';
import { cutsOnAbsentColumns, droppedRows, emptySources, smallClasses, unreadParts } from './rows.ts';
import { routingFindings } from './routing.ts';
import { formulasOnSentinels, sentinelFindings } from './sentinels.ts';
import { badWeights, missingWeights, signsOfWeights, sumsWithoutYield } from './weights.ts';

const checks: ((events: Events) => Iterable<Finding> | AsyncIterable<Finding>)[] = [
  sentinelFindings,
  columnFindings,
  textLeaks,
  testSampleCopies,
  repeatedRows,
  formulasOnSentinels,
  cutsOnAbsentColumns,
  missingWeights,
  badWeights,
  sumsWithoutYield,
  signsOfWeights,
  smallClasses,
  droppedRows,
  routingFindings,
  unreadParts,
  emptySources,
];

/** Those that need a decision come first. */
export async function dataFindings(events: Events): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const check of checks) for await (const finding of check(events)) findings.push(finding);
  return findings.sort((a, b) => Number(a.handled) - Number(b.handled));
}
