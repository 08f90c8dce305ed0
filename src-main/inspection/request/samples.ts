import { basename } from 'node:path';
import type { Sample } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import { withRenames } from '../../contract/evaluation.ts';
import { groupName } from '../../contract/groups.ts';
import { listed } from '../../contract/wording.ts';
import { addTable } from '../sample-table/add.ts';
import { readSampleTable, sortOutTables } from '../sample-table/read.ts';
import type { SampleRow } from '../sample-table/rows.ts';
import type { Draft } from '../guesses/draft.ts';
import { fileStem } from '../guesses/sample-names.ts';
import { addSamples, type FileGroup } from '../guesses/samples.ts';
import type { DataRequest } from './request.ts';

/** A sample is named after its file or its tree. */
export function aliasesOf({ sources: [{ path, tree }] }: Sample): string[] {
  return [fileStem(path), basename(path), path, ...(tree ? [tree, basename(tree)] : [])];
}

export function renumber(draft: Draft, numbers: number[]): void {
  const { samples, nextSourceNumber } = draft.analysis;
  if (numbers.length !== nextSourceNumber)
    throw new InputError(`--source-numbers needs one number for each of the ${nextSourceNumber} files.`);
  const numbered = samples.map((sample) => ({
    ...sample,
    sources: sample.sources.map((source) => ({ ...source, number: numbers[source.number] })),
  }));
  draft.edit({
    samples: numbered.sort((a, b) => a.sources[0].number - b.sources[0].number),
    nextSourceNumber: Math.max(...numbers) + 1,
  });
}

export function samplesCalled(draft: Draft, wanted: string): Sample[] {
  const { samples } = draft.analysis;
  const ways: ((sample: Sample) => boolean)[] = [
    ({ name }) => name === wanted,
    ({ name }) => name === draft.otherNames.get(wanted),
    ({ group }) => group === wanted,
    (sample) => aliasesOf(sample).includes(wanted),
  ];
  const found = ways.map((way) => samples.filter(way)).find(({ length }) => length > 0);
  if (!found) {
    throw new InputError(
      `There is no sample "${wanted}". The samples are ${listed(
        samples.map(({ name }) => name),
        20,
      )}.`,
    );
  }
  return found;
}

export function editSample(draft: Draft, wanted: string, edit: Partial<Sample>): void {
  const found = samplesCalled(draft, wanted);
  draft.editSamples((sample) => found.includes(sample) && edit);
}

/** The flag adds to a table's cut, without which stitched samples would overlap. */
export function addSampleCut(draft: Draft, wanted: string, cut: string): void {
  const found = samplesCalled(draft, wanted);
  draft.editSamples(
    (sample) => found.includes(sample) && { cut: sample.cut ? `(${sample.cut}) && (${cut})` : cut },
  );
}

/** A factor multiplies the scale that a table gives, as a K-factor does. */
export function scaleSample(draft: Draft, wanted: string, scale: Sample['scale'], rows: SampleRow[]): void {
  const found = samplesCalled(draft, wanted);
  const isInTable = ({ name }: Sample): boolean => rows.some(({ sample }) => sample.name === name);
  if (scale.kind === 'crossSection' && found.filter(isInTable).length > 1)
    throw new InputError(
      `--scale would give one cross-section to each of the ${found.length} samples of "${wanted}". Give a factor, or change the table.`,
    );
  draft.editSamples((sample) => {
    if (!found.includes(sample)) return false;
    const own = sample.scale;
    if (scale.kind === 'crossSection' || !isInTable(sample)) return { scale };
    if (own.kind === 'factor') return { scale: { ...own, factor: own.factor * scale.factor } };
    return { scale: { ...own, crossSection: own.crossSection * scale.factor } };
  });
}

/** Adds the tables' samples and then the files'. Gives the tables' rows, and the samples that have no role yet. */
export async function addAll(
  draft: Draft,
  request: DataRequest,
): Promise<[SampleRow[], undecided: string[]]> {
  const { variations } = request;
  const paths = [...request.tables];
  const fileGroups: FileGroup[] = [];
  for (const group of request.groups) {
    const { tables, others } = await sortOutTables(group.paths);
    paths.push(...tables);
    fileGroups.push({ ...group, paths: others, variations });
  }
  const rows: SampleRow[] = [];
  for (const path of paths)
    rows.push(...(await addTable(draft, await readSampleTable(path), { variations })));
  const added = await addSamples(draft, fileGroups);
  // Yields and cuts were given before the files were read, and perhaps under a sample's other name.
  const known = new Set(draft.analysis.samples.map(groupName));
  const renames = new Map([...draft.otherNames].filter(([other]) => !known.has(other)));
  draft.edit({ evaluation: withRenames(draft.analysis.evaluation, renames) });
  return [rows, added.filter((_, index) => !fileGroups[index].role).flat()];
}
