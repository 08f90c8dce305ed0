import { z } from 'zod';
import { byId, byModel, call, type CallsOf, path } from './calls.ts';
import type { NamedCut } from './working-points.ts';

/** Of a results file's histograms, by default. */
export const RESULTS_BINS = 40;

export interface FormatOffer {
  name: string;
  title: string;
  extension: string;
  /** What reads it. */
  consumers: string;
  /** Whether it can give the log-odds in place of the score, if asked. */
  offersRaw: boolean;
  /** Why it cannot express the model exactly, and which formats can. */
  refusal: string | null;
}

export interface Snippet {
  /** The program that it is for. */
  title: string;
  /** What its file's name ends in. */
  ending: string;
  code: string;
}

export interface Exported {
  /** The model first. */
  files: string[];
  vectors: number;
  /** From reading the file back and scoring the test vectors. Null where nothing here can run it. */
  difference: number | null;
  /** The same in a sentence. */
  check: string;
  /** The chosen cut, on the consumer's scale. Null where the output is no single score, and then the first note says what it is. */
  cut: number | null;
  /** The signal that it was chosen for, if the model says. */
  cutFor?: string;
  /** The named working points, on the consumer's scale. */
  points?: NamedCut[];
  notes: string[];
  snippets: Snippet[];
}

/** Where an export's cuts lie, in sentences. */
export const cutLines = ({ cut, cutFor = 'signal', points = [] }: Exported): string[] => [
  ...(cut === null
    ? []
    : [
        `An event is signal${cutFor === 'signal' ? '' : ` (${cutFor})`} where the output is at least ${cut}.`,
      ]),
  ...points.map((point) => `The working point ${point.name} is at ${point.cut}.`),
];

export interface Imported {
  features: string[];
  trees: number;
  notes: string[];
}

export const exportCalls = {
  exportFormats: call<FormatOffer[]>()(byId),
  /** Writes the model at `out`, and the files that go with it under the same name with further endings. */
  exportModel: call<Exported>()(
    byModel.extend({ format: z.string(), out: path, raw: z.boolean().default(false) }),
  ),
  /** From TMVA, XGBoost or LightGBM to a model file. `features` replace the names of its inputs. */
  importModel: call<Imported>()(
    z.object({ path, out: path, features: z.array(z.string().min(1)).nullable().default(null) }),
  ),
  /** A ROOT file with the events and scores of these runs' models. It answers with the names of what is in it. */
  writeResults: call<{ trees: string[]; histograms: string[] }>()(
    z.object({
      models: z.array(z.string()).min(1),
      out: path,
      bins: z.int().min(1).max(10_000).optional(),
    }),
  ),
};
export type ExportApi = CallsOf<typeof exportCalls>;
