import { type FrameFiles, loadFrame } from '../../frames/files.ts';
import { saveFrame } from '../../frames/portable.ts';

export function packFrames(frames: { files: FrameFiles; folder: string }[]): void {
  for (const { files, folder } of frames) saveFrame(loadFrame(files), folder);
}
