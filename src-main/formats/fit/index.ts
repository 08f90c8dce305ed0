import { writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import type { BinnedFit } from '../../contract/fit.ts';
import { writeRootFile } from '../../io/root/write/index.ts';
import { channelsOf } from '../../statistics/fit/inference.ts';
import { summed } from '../../statistics/fit/likelihood.ts';
import { datacardOf } from './datacard.ts';
import { identifiers } from './names.ts';
import { workspaceText } from './workspace.ts';

export interface FitFile {
  path: string;
  write(partial: string): Promise<unknown>;
}

const textFile = (path: string, text: string): FitFile => ({
  path,
  write: (partial) => writeFile(partial, text),
});

/** Puts a word before the ending of a file's name. */
const tagged = (path: string, tag: string, ending = extname(path)): string =>
  join(dirname(path), `${basename(path, extname(path))}.${tag}${ending}`);

/** The named files are those of the signal `shown`. Where there are several, each also has its own under its name. */
export function fitFiles(
  fit: BinnedFit,
  shown: string,
  { workspace, datacard }: { workspace?: string; datacard?: string },
): FitFile[] {
  const data = fit.data?.every((count) => count !== null) ? fit.data : null;
  const observation = { edges: fit.edges, counts: data ?? summed(fit.backgrounds), isData: data !== null };
  const channels = channelsOf(fit);
  const tags = identifiers(channels.map(({ name }) => name));

  function filesOf(index: number, pathOf: (path: string) => string): FitFile[] {
    const files: FitFile[] = [];
    if (workspace !== undefined)
      files.push(
        textFile(pathOf(workspace), workspaceText(channels[index], fit.signals[index], observation.counts)),
      );
    if (datacard !== undefined) {
      // The card names this file, and there a space, a colon, a # or a $ would mean something else.
      const name = basename(tagged(pathOf(datacard), 'shapes', '.root')).replace(/[^\w.-]/g, '_');
      const { text, histograms } = datacardOf(channels[index], observation, name);
      files.push(textFile(pathOf(datacard), text), {
        path: join(dirname(datacard), name),
        write: (partial) => writeRootFile(partial, [], histograms),
      });
    }
    return files;
  }

  const first = channels.findIndex(({ name }) => name === shown);
  if (channels[first].signals.length === 0)
    throw new InputError(`${shown} has no positive yield to fit. Choose another signal.`);
  const each = channels.flatMap(({ signals }, index) =>
    channels.length > 1 && signals.length > 0 ? filesOf(index, (path) => tagged(path, tags[index])) : [],
  );
  return [...filesOf(first, (path) => path), ...each];
}
