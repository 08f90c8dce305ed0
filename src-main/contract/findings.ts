import type { Analysis } from './analysis.ts';

/** Something that looks wrong, with its evidence in the message. */
export interface Finding {
  kind: string;
  columns: string[];
  message: string;
  /** The analysis already deals with it, so its fixes undo that. */
  handled: boolean;
  /** Buttons. Each edit is made from today's analysis, and never from a run's, so that it undoes no other. */
  fixes: Fix[];
}

export interface Fix {
  label: string;
  edit: Partial<Analysis>;
  /** The model under review is then trained again. */
  retrains?: true;
}

/** A check that could not be made, which says nothing for or against the model. */
export interface NotRun {
  /** As a noun: "overtraining". */
  check: string;
  /** Follows "as": "no events were held out". */
  reason: string;
}

export interface Review {
  findings: Finding[];
  /** The checks that ran and found nothing. */
  passed: string[];
  notRun: NotRun[];
}
