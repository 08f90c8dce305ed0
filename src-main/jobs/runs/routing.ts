// These runs judge a model by categories, and a parameterised one.
import type { Design } from '../../contract/design.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import { stageOf } from '../../contract/progress.ts';
import { categoryNames, formulaOf, withoutCategories } from '../../contract/routing.ts';
import { quantilesOf } from '../../contract/target.ts';
import type { Frame } from '../../frames/frame.ts';
import { columnValues } from '../../frames/frame.ts';
import { categoryValues } from '../../frames/levels.ts';
import { ownColumns } from '../../learners/designs/node.ts';
import { fitDesign } from '../../learners/fit.ts';
import { metricFor } from '../../metrics/index.ts';
import { allRows } from '../../numerics/rows.ts';
import { categoryFigures } from '../../validation/categories.ts';
import { scan } from '../../validation/scan.ts';
import type { FamilyCode } from './context.ts';
import { judgedPart, storedModel } from './model-folder.ts';

export const code: FamilyCode<'routing'> = {
  categories: ({ design, column }, { frames, recipe, seed, report, used: [model] }) => {
    const [{ train }, part] = [frames, judgedPart(frames)];
    const rows = allRows(train.rowCount);
    const fit = (own: Design, frame: Frame): Classifier =>
      fitDesign(own, frame, rows, { seed, report: stageOf(report, 0, 1) }).classifier;
    const features = recipe.features.filter((name) => name !== column || !formulaOf(recipe, column));
    const single = {
      classifier: fit(withoutCategories(design, features), ownColumns({ features }, train)),
      frame: ownColumns({ features }, frames[part]),
    };
    // A model that was retrained has seen the test events.
    const classifier = model.result.retrained ? fit(design, train) : storedModel(model.folder).classifier;
    const { title, of } = categoryNames(recipe, column);
    const values = categoryValues(title, columnValues(train, column), rows);
    const figures = categoryFigures(
      [{ classifier, frame: frames[part] }, single],
      columnValues(frames[part], column),
      values.map((value) => ({ value, name: of(value) })),
      quantilesOf(design),
    );
    return { title, metric: metricFor(train).title, part, figures };
  },

  scan: (input, context) => ({ name: input.parameter.name, points: scan(input, context.frames, context) }),
};
