import type { Design, DesignKind } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import { type Frame, selectColumns } from '../../frames/frame.ts';
import type { Rows } from '../../numerics/rows.ts';
import type { FitContext, Fitted } from '../learner.ts';

export interface DesignContext extends FitContext {
  /** The classifiers of the design's children, where these have already been trained on the same rows. A blend has one for each fit. */
  trained?: Classifier[];
  /** A lone learner stops early on these other rows, and so keeps none of its own aside. */
  validation?: Rows;
}

export interface NodeContext extends DesignContext {
  /** This fits a child. A node is handed it because the code that fits designs imports every node. */
  fit(child: Design, frame: Frame, rows: Rows, context: DesignContext): Fitted;
}

/** The code of one kind of node. The classifier that it returns reads the frame's columns. */
export type FitNode<K extends DesignKind> = (
  design: Design<K>,
  frame: Frame,
  rows: Rows,
  context: NodeContext,
) => Fitted;

/** The positions of a child's features among its parent's columns. */
export function inputsOf({ features }: Pick<Design, 'features'>, { columns }: Frame): number[] {
  const positions = new Map(columns.map(({ name }, position) => [name, position]));
  return (features ?? [...positions.keys()]).map((name) => {
    const position = positions.get(name);
    if (position === undefined)
      throw new InputError(`One of the models needs ${name}, which these events lack.`);
    return position;
  });
}

export const ownColumns = (child: Pick<Design, 'features'>, frame: Frame): Frame =>
  selectColumns(frame, inputsOf(child, frame));
