// The report's build puts this in the place of `session/client.ts`.
import type { ReportContents } from '../../src-main/contract/report.ts';

export const report = JSON.parse(document.getElementById('report')?.textContent ?? '') as ReportContents;

const refuse = (): Promise<never> => Promise.reject(new Error('This is not part of the report.'));

export const fetchResult = ({ id }: { id: string }): Promise<unknown> => Promise.resolve(report.results[id]);

export function call(name: string): Promise<unknown> {
  return name in report.answers
    ? Promise.resolve(report.answers[name as keyof ReportContents['answers']])
    : refuse();
}

export const editInTurn = refuse;
export const upload = refuse;
export const editsSettled = (): Promise<void> => Promise.resolve();
