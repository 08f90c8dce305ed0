import { InputError } from '../../contract/errors.ts';
import type { Design } from '../../contract/model/details.ts';
import type { TrainResult } from '../../contract/runs/train.ts';
import { type Frame, selectColumns } from '../../frames/frame.ts';

export function designOf({ learner, settings, features, members }: TrainResult): Design {
  if (!members) return { learner, settings, features };
  return { method: learner === 'stack' ? 'stack' : 'average', members: members.map(({ design }) => design) };
}

/** In the order in which its model takes them. */
function featuresOf(design: Design): string[] {
  return 'features' in design ? design.features : [...new Set(design.members.flatMap(featuresOf))];
}

/** Where a design's features are among the frame's columns. */
export function inputsOf(design: Design, { columns }: Frame): number[] {
  const positions = new Map(columns.map(({ name }, position) => [name, position]));
  return featuresOf(design).map((name) => {
    const position = positions.get(name);
    if (position === undefined)
      throw new InputError(`One of the models needs ${name}, which these events lack.`);
    return position;
  });
}

export function ownColumns(design: Design, frame: Frame): Frame {
  return selectColumns(frame, inputsOf(design, frame));
}

/** How many averages and stacks lie one within another. */
export function depthOf(design: Design): number {
  return 'features' in design ? 0 : 1 + Math.max(...design.members.map(depthOf));
}
