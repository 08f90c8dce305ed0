import type { Analysis } from './analysis.ts';

/** Something that looks wrong, with its evidence in the message. */
export interface Finding {
  kind: string;
  columns: string[];
  message: string;
  /** The analysis already deals with it, so its fixes undo that. */
  handled: boolean;
  /** Buttons. Each replaces the given parts of the analysis that the finding was made for. */
  fixes: { label: string; edit: Partial<Analysis> }[];
}
