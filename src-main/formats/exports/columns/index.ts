// An export's second entry point, which takes the file's own columns and computes the formulas and the preselection itself.
import { InputError } from '../../../contract/errors.ts';
import type { Snippet } from '../../../contract/exports.ts';
import type { Model } from '../../../contract/model/file.ts';
import { answersOf } from '../answers.ts';
import { differenceText, EXPORT_TOLERANCE, largestDifference } from '../check.ts';
import { COLUMNS_ENDING, type Format, type Written } from '../format.ts';
import type { Target } from '../target.ts';
import { type Computation, computationOf, computesAnything } from './computation.ts';
import { columnVectors, columnVectorsJson } from './vectors.ts';

interface ColumnsExport {
  computation?: Computation;
  files: NonNullable<Written['companions']>;
  snippets: Snippet[];
  notes: string[];
  checks: string[];
  difference?: number;
}

const NOTHING: ColumnsExport = { files: [], snippets: [], notes: [], checks: [] };

/** The computation, or why there is none. */
function attempt(model: Model): Computation | string {
  try {
    return computationOf(model);
  } catch (error) {
    if (error instanceof InputError) return error.message.replace(/\.$/, '');
    throw error;
  }
}

function workOf({ recipe: { formulas, cuts, objects, columns } }: Model): string {
  const hasFormulas = formulas.length > 0 || columns?.some(({ alias }) => alias);
  const parts = [hasFormulas && 'the formulas', cuts.length > 0 && 'the preselection'];
  return (
    parts.filter(Boolean).join(' and ') || (objects === null ? 'the features' : "each object's features")
  );
}

/** Whatever stands in its way, the entry point of features is still written, and a note says what is left to the user. */
export async function columnsExport(
  model: Model,
  { columns }: Format,
  target: Target,
): Promise<ColumnsExport> {
  const computation = attempt(model);
  const isPossible = typeof computation !== 'string';
  const obstacle = isPossible ? columns?.obstacle?.(computation) : computation;
  if (!computesAnything(model.recipe)) return isPossible && !obstacle ? { ...NOTHING, computation } : NOTHING;

  const work = workOf(model);
  const leftToUser = (reason?: string): ColumnsExport => ({
    ...NOTHING,
    notes: [
      `This export leaves ${work} to you${reason ? `, as ${reason}` : ''}. ` +
        (isPossible ? 'The C++ header does not.' : 'The card lists what is needed.'),
    ],
  });
  if (!columns) return leftToUser();
  if (!isPossible || obstacle) return leftToUser(obstacle);

  const { entry, companions = [], snippets, reread } = columns.write(model, target, computation);
  const vectors = await columnVectors(model, computation);
  const difference =
    reread &&
    largestDifference(model, await reread.answers(vectors.events), answersOf(model, vectors.outputs));
  const found = difference === undefined ? null : differenceText(model, difference, vectors.events.length);
  if ((difference ?? 0) > EXPORT_TOLERANCE) return leftToUser(`from the file's columns ${found}`);

  const json = columnVectorsJson(computation, vectors, target.scale.of(vectors.outputs));
  const marked = <T extends { ending: string }>(file: T): T => ({
    ...file,
    ending: COLUMNS_ENDING + file.ending,
  });
  const vectorFile = marked({ ending: '.vectors.json', content: json });
  return {
    computation,
    difference,
    files: [...companions.map(marked), vectorFile],
    snippets: snippets.map(marked),
    notes: [`${entry} takes the file's own columns, and works out ${work} itself.`],
    checks: [
      found
        ? `From the file's columns, ${found}.`
        : `For the file's columns, ${target.file}${vectorFile.ending} has ${vectors.events.length} more.`,
    ],
  };
}
