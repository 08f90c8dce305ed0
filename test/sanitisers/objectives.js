// No command has a target of K classes or of values, so these fits reach the bindings that such objectives use.
import { summariseInBackground } from '../../src-main/kernels/events.ts';
import { outputs } from '../../src-main/models/score.ts';
import { fitTarget, noisyValues, threeClasses } from '../support/target-toys.ts';

const count = Number(process.argv[2]);
const [classes, values] = [threeClasses(count), noisyValues(count)];
fitTarget('bdt', classes, { trees: 2, patience: 0 });
fitTarget('forest', values, { trees: 8 });
outputs(fitTarget('mlp', classes, { epochs: 1 }), classes);
// Commands call this one only for long columns, which would make the fuzzing slow.
await summariseInBackground(Float64Array.from(values.target.values), Float64Array.of(-999));
