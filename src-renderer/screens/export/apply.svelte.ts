import type { Applied } from '../../../src-main/contract/data/views.ts';
import type { CallInput } from '../../session/client.ts';

interface ApplyForm {
  /** Null uses the focused model. */
  modelFile: string | null;
  paths: string[];
  renames: { from: string; to: string }[];
  format: 'csv' | 'parquet' | 'root';
  keep: string[];
  /** With it, a column says whether each event passes this cut. */
  threshold: number | null;
  raw: boolean;
  idColumn: string | null;
  outcome: { applied: Applied; options: CallInput<'applyModel'> } | null;
}

/** Kept while the user is on another step. */
export const form = $state<ApplyForm>({
  modelFile: null,
  paths: [],
  renames: [],
  format: 'csv',
  keep: [],
  threshold: null,
  raw: false,
  idColumn: null,
  outcome: null,
});

/** Whatever named the earlier files' columns is forgotten. */
export function useFiles(paths: string[]): void {
  if (paths.length > 0) Object.assign(form, { paths, renames: [], keep: [], idColumn: null, outcome: null });
}
