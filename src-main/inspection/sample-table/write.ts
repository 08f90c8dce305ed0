// The open samples as a table that would give them again.
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groups, range } from 'd3-array';
import { type Analysis, type Sample, sourcesOf } from '../../contract/analysis.ts';
import { SAMPLE_COLUMNS, type SampleTable } from '../../contract/sample-table.ts';
import { isNetworkPath } from '../../contract/session.ts';
import { type Location, placeOf } from '../../contract/sources.ts';
import { commonFolder, findFiles } from '../../io/files/find.ts';
import { sharedStart } from '../guesses/sample-names.ts';

/** A pattern that finds exactly these files of one folder, or else the files. */
async function shortened(paths: string[]): Promise<string[]> {
  if (paths.length < 2 || isNetworkPath(paths[0])) return paths;
  const start = sharedStart(paths.map((path) => basename(path))).replace(/\d+$/, '');
  const pattern = join(dirname(paths[0]), `${start}*${extname(paths[0])}`);
  const found = await findFiles(pattern).catch(() => []);
  return isDeepStrictEqual(
    found.map(({ path }) => path),
    paths,
  )
    ? [pattern]
    : paths;
}

const argumentFor = ({ path, tree }: Location, folder: string): string =>
  placeOf({ path: relative(folder, path).replaceAll(sep, '/'), tree });

async function filesCell({ sources }: Sample, folder: string): Promise<string> {
  const alike = groups(sources, ({ path, tree }) => `${dirname(path)}:${tree}`);
  const pieces = alike.map(async ([, same]) => {
    const [{ tree }] = same;
    const paths = await shortened(same.map(({ path }) => path));
    return paths.map((path) => argumentFor({ path, tree }, folder));
  });
  return (await Promise.all(pieces)).flat().join('; ');
}

/** Every file's first friend, then every file's second. */
function friendsCell({ sources }: Sample, folder: string): string {
  const most = Math.max(...sources.map(({ friends = [] }) => friends.length));
  const friends = range(most).flatMap((at) => sources.flatMap((source) => source.friends?.[at] ?? []));
  return friends.map((friend) => argumentFor(friend, folder)).join('; ');
}

/** A plain factor is a cross section with a luminosity and a sum of 1. */
function scaleCells({ role, scale }: Sample): (string | number)[] {
  if (role === 'data' || (scale.kind === 'factor' && scale.factor === 1)) return ['', '', ''];
  if (scale.kind === 'factor') return [scale.factor, 1, 1];
  return [scale.crossSection, scale.luminosity, scale.sumOfWeights ?? ''];
}

export async function tableOfSamples(analysis: Analysis): Promise<SampleTable> {
  const { samples } = analysis;
  const folder =
    samples.length > 0 ? commonFolder(sourcesOf(analysis).map(({ path }) => path)) : process.cwd();
  const constants = [...new Set(samples.flatMap(({ constants = [] }) => constants.map(({ name }) => name)))];
  const rows = samples.map(async (sample, index) => {
    const { name, role, group, weight, cut } = sample;
    const files = await filesCell(sample, folder);
    const friends = friendsCell(sample, folder);
    const values = constants.map((wanted) => sample.constants?.find((own) => own.name === wanted)?.value);
    const cells = [name, files, role, group, ...scaleCells(sample), weight, cut, friends, ...values];
    return {
      number: index + 1,
      cells: cells.map((cell) => String(cell ?? '')),
      was: { name, folder, files, friends },
    };
  });
  return {
    title: 'The table',
    folder,
    columns: [...SAMPLE_COLUMNS, ...constants],
    rows: await Promise.all(rows),
  };
}
