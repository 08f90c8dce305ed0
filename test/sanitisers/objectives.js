// These fits reach the bindings, and the losses, that targets of K classes or of values use.
import { summariseInBackground } from '../../src-main/kernels/events.ts';
import { objectiveFor, objectives } from '../../src-main/learners/objectives/index.ts';
import { outputs } from '../../src-main/models/score.ts';
import { fitTarget, noisyValues, threeClasses } from '../support/target-toys.ts';

const count = Number(process.argv[2]);
const [classes, values] = [threeClasses(count), noisyValues(count)];
fitTarget('bdt', classes, { trees: 2, patience: 0 });
for (const loss of ['squared', 'huber', 'quantile']) {
  fitTarget('bdt', values, { trees: 2, loss });
  outputs(fitTarget('knn', values, { loss }), values);
}
// An objective that the kernel does not know takes the plain path.
objectives.push({ ...objectiveFor(values), name: 'plain', fused: undefined });
fitTarget('bdt', values, { trees: 2 }, { objective: 'plain' });
fitTarget('forest', values, { trees: 8 });
outputs(fitTarget('mlp', classes, { epochs: 1 }), classes);
// Commands call this one only for long columns, which would make the fuzzing slow.
await summariseInBackground(Float64Array.from(values.target.values), Float64Array.of(-999));
