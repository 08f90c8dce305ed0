import { sum } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { Analysis } from '../../contract/analysis.ts';
import { counted } from '../../contract/wording.ts';
import { writeResultsFile } from '../../formats/results-file.ts';
import { twoSided } from '../../frames/classes.ts';
import { type FrameFiles, loadFrame } from '../../frames/files.ts';
import { requireMemory } from '../../frames/room.ts';
import { ownColumns } from '../../learners/designs/node.ts';
import { margins } from '../../models/score.ts';
import { isTestedOn, storedMargins, storedModel, trainingMargins } from '../runs/model-folder.ts';

/** Besides its features and scores. The trees are built in memory. */
const BYTES_AN_EVENT = 60;

interface ResultsJob {
  /** Of the runs that made the models. */
  folders: string[];
  frames: { train: FrameFiles; test: FrameFiles; data: FrameFiles | null };
  analysis: Analysis;
  bins: number;
  partial: string;
}

export async function writeResults(job: ResultsJob): ReturnType<typeof writeResultsFile> {
  const { folders, frames, analysis, bins } = job;
  const events = sum(Object.values(frames), (frame) => frame?.rowCount);
  const { columns, auxiliary } = frames.train;
  requireMemory(
    events * (BYTES_AN_EVENT + 4 * (columns.length + auxiliary.length) + 16 * folders.length),
    `Writing the results of ${counted(events, 'event')}`,
    'Choose fewer models or features, or apply the model to the files instead.',
  );
  const [train, test] = [frames.train, frames.test].map((files) => twoSided(loadFrame(files)));
  if (!folders.every((folder) => isTestedOn(folder, test)))
    throw new InputError(
      'These models were not trained and tested on the same events. Write a file for each.',
    );
  const models = folders.map(storedModel);
  const data = frames.data && twoSided(loadFrame(frames.data));

  return writeResultsFile(job.partial, {
    scores: models.map(({ training }, index) =>
      index === 0 ? 'score' : `score${index + 1}_${training.learner}`,
    ),
    samples: analysis.samples.map(({ name }) => name),
    bins,
    evaluation: analysis.evaluation,
    train: { frame: train, margins: folders.map((folder) => trainingMargins(folder, train)) },
    test: { frame: test, margins: folders.map((folder) => storedMargins(folder, 'test')) },
    data: data && {
      frame: data,
      margins: models.map(({ classifier, recipe }) => margins(classifier, ownColumns(recipe, data))),
    },
  });
}
