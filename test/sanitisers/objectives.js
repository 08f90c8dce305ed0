// No command has a target of K classes or of values, so these fits reach the bindings that such objectives use.
import { outputs } from '../../src-main/models/score.ts';
import { fitTarget, noisyValues, threeClasses } from '../support/target-toys.ts';

const count = Number(process.argv[2]);
const [classes, values] = [threeClasses(count), noisyValues(count)];
fitTarget('bdt', classes, { trees: 2, patience: 0 });
fitTarget('forest', values, { trees: 8 });
outputs(fitTarget('mlp', classes, { epochs: 1 }), classes);
