import type { FormatOffer, Snippet } from '../../contract/exports.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Frame } from '../../frames/frame.ts';
import type { Computation } from './columns/computation.ts';
import type { Event } from './columns/vectors.ts';
import type { Scale, Target } from './target.ts';

export interface Written {
  content: string | Uint8Array;
  /** Further files, by what their names add to the model's. */
  companions?: { ending: string; content: string | Uint8Array }[];
  snippets: Snippet[];
  notes?: string[];
  /** Reads what was written, and gives its answers as `answersOf` would. */
  reread?: { by: string; answers(vectors: Frame): Promise<Float64Array[]> | Float64Array[] };
}

/** The endings of the files for the entry point of columns come after this. */
export const COLUMNS_ENDING = '.columns';

/** What goes with the entry point that takes the file's own columns. */
export interface WrittenForColumns extends Pick<Written, 'companions' | 'snippets'> {
  /** As the subject of a sentence. */
  entry: string;
  /** Gives NaN where the preselection fails. */
  reread?: { by: string; answers(events: Event[]): Promise<Float64Array[]> };
}

export interface Format extends Omit<FormatOffer, 'offersRaw' | 'refusal'> {
  offersRaw?: boolean;
  /** It replaces the score of two classes. */
  scale?(model: Model): Scale;
  /** Why it cannot express the model exactly, as in "cannot hold this model: …". */
  obstacle?(model: Model): string | undefined;
  /** The computation is there if the format has `columns`, and nothing stands in their way. */
  write(model: Model, target: Target, computation?: Computation): Written;
  /** It can compute the formulas and the preselection itself. */
  columns?: {
    /** Why it cannot, to follow "as". */
    obstacle?(computation: Computation): string | undefined;
    write(model: Model, target: Target, computation: Computation): WrittenForColumns;
  };
}
