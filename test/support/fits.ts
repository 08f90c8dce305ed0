import { range, sum } from 'd3-array';
import { randomStream } from '../../src-main/numerics/random.ts';
import { realFile } from './real-data.ts';

/** A rising signal on falling backgrounds, where each nuisance tilts, bends and scales every process by up to `size`. */
export function randomChannel(
  seed,
  { bins = 20, nuisances = 20, backgrounds = 3, signal = 40, size = 0.1 } = {},
) {
  const random = randomStream(seed, 'channel');
  const signed = () => size * (2 * random() - 1);
  const places = range(bins).map((bin) => (bin + 0.5) / bins);
  const scaled = (values, total) => values.map((value) => (value * total) / sum(values));
  const process = (name, total, slope) => {
    const yields = scaled(
      places.map((x) => Math.exp(slope * x)),
      total,
    );
    const shifts = range(nuisances).map((index) => {
      const [scale, tilt, bend] = [signed(), signed(), signed()];
      const shape = (way) =>
        scaled(
          yields.map(
            (value, bin) => value * Math.exp(way * tilt * places[bin] + 0.3 * bend * places[bin] ** 2),
          ),
          total,
        );
      return { nuisance: `n${index}`, factors: [1 - 0.7 * scale, 1 + scale], shapes: [shape(-1), shape(1)] };
    });
    return { name, yields, variances: yields.map((value) => (value * total) / 5000), shifts };
  };
  return {
    name: 'signal',
    signals: [process('signal', signal, 3)],
    backgrounds: range(backgrounds).map((index) => process(`b${index}`, 300 * (index + 1), -3 - index)),
  };
}

export const darkMatter = (names) => names.map((name) => realFile(`atlas-dark-matter/${name}.csv`));
export const darkMatterFlags = [
  ...['--signal', ...darkMatter(['DM_300', 'DM_800'])],
  ...['--background', ...darkMatter(['Non-resonant_ll', 'WZ', 'Z+jets', 'ZZ'])],
];
