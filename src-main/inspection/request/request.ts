import type { Analysis, Sample } from '../../contract/analysis.ts';
import type { FromDataOrder } from '../../contract/from-data.ts';
import type { Label } from '../guesses/label.ts';
import type { FileGroup } from '../guesses/samples.ts';

/** A request is an analysis as the command line states it. Whatever is left undefined is guessed. */
export interface DataRequest {
  /** The paths of sample tables. */
  tables: string[];
  groups: FileGroup[];
  needsClasses: boolean;
  needsFeatures: boolean;
  /** Files that were given without a role are simulation, even where nothing tells their class. */
  simulates?: boolean;
  fromData?: FromDataOrder;
  reweighting?: ReweightingRequest;
  /** Otherwise no spelling, class, use, weight, ID or sentinel is guessed. */
  guess: boolean;
  sourceNumbers?: number[];
  renames: Analysis['renames'];
  /** These parts need no look at the files. */
  given: Pick<Analysis, 'formulas' | 'cuts' | 'sentinels' | 'objects' | 'copiesBy' | 'particles'>;
  split?: Analysis['split'];
  label?: Pick<Label, 'column'> & Partial<Label>;
  /** With it there are several classes, and these are the weights that some have in the discriminant. */
  classWeights?: Record<string, number>;
  /** A column or an expression to regress. */
  target?: string;
  weight?: string;
  sampleEdits: [sample: string, edit: Partial<Sample>][];
  /** Each is a FILE argument. */
  friends?: [sample: string, files: string][];
  groupBy?: string;
  category?: string;
  parameter?: { name: string; at?: number };
  variations?: Analysis['variations'];
  /** These hold names or `*` patterns. */
  eventId?: string[];
  spectators: string[];
  rivals?: string[];
  features?: string[];
  ignored: string[];
  dropDuplicates: boolean;
}

/** Samples go by any of their names. What is left undefined is as `proposedReweighting` has it. */
export interface ReweightingRequest extends Partial<
  Record<'variables' | 'from' | 'to' | 'applied', string[]>
> {
  region?: string;
  cap?: number;
}
