import type { Api, EngineState } from './api.ts';
import type { DiagnosticRun } from './diagnostics.ts';
import type { ClassHistogram } from './histogram.ts';
import type { Reweighted } from './runs/reweight.ts';
import type { ChosenCut } from './models.ts';

/** Stands in the template where the report's JSON goes. */
export const REPORT_SLOT = '{{report}}';

type AnsweredCall =
  'massView' | 'overview' | 'cutFlow' | 'dataFindings' | 'review' | 'learners' | 'metrics' | 'selectors';

/** All that a report shows: what the window would be told about one model, with nothing to ask afterwards. */
export interface ReportContents {
  version: string;
  /** In ISO 8601. */
  written: string;
  /** The ID of the model's run. */
  model: string;
  /** It trains that model again, and writes its report. */
  command: string;
  /** The one that the command is quoted for. */
  shell: string;
  /** Its runs are only those that the report draws. */
  state: EngineState;
  /** By run ID. */
  results: Record<string, unknown>;
  diagnostics: DiagnosticRun[];
  /** By the name of the call. */
  answers: { [Name in AnsweredCall]: Awaited<ReturnType<Api[Name]>> } & { chosenCut?: ChosenCut };
  /** Where a reweighting's factor is in the weight. */
  reweighted: Reweighted | null;
  /** The model's features, the most useful first. */
  features: string[];
  /** Of the first of those, on the training events. */
  shapes: { column: string; histogram: ClassHistogram }[];
}
