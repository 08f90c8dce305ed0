import type { SampleName } from '../contract/groups.ts';
import type { Frame } from './frame.ts';

/**
 * Yields are kept apart by sample and by process. Where a column names the processes, each sample is cut into a piece for
 * each that it holds in any of the frames, and the frames that are returned take the pieces for their samples.
 */
export function splitByProcess(samples: string[], frames: Frame[]): { names: SampleName[]; frames: Frame[] } {
  const [{ groups }] = frames;
  if (!groups) return { names: samples.map((name) => ({ name })), frames };
  const nameOf = (sample: number): SampleName => {
    const [name, group] = [samples[sample], groups.names[groups.ofSample[sample]]];
    return group === name ? { name } : { name, group };
  };
  if (!groups.areSplit) return { names: samples.map((_, sample) => nameOf(sample)), frames };

  const count = groups.names.length;
  const processes = frames.map((frame) => frame.processes().indices);
  const pieces = new Uint16Array(samples.length * count);
  for (const [at, frame] of frames.entries())
    for (let row = 0; row < frame.rowCount; row++)
      pieces[frame.samples[row] * count + processes[at][row]] = 1;
  const names: SampleName[] = [];
  const ofSample: number[] = [];
  for (const [piece, isHeld] of pieces.entries()) {
    if (!isHeld) continue;
    pieces[piece] = names.length;
    const sample = Math.floor(piece / count);
    names.push({ ...nameOf(sample), process: groups.names[piece % count] });
    ofSample.push(groups.ofSample[sample]);
  }
  return {
    names,
    frames: frames.map((frame, at) => ({
      ...frame,
      groups: { ...groups, ofSample },
      samples: frame.samples.map((sample, row) => pieces[sample * count + processes[at][row]]),
    })),
  };
}
