import { greatest, median, rollup } from 'd3-array';
import type { OurTiming } from '../row.ts';
import type { Click } from './visitor.ts';

const inMs = (time: number) => `${Math.round(time)} ms`;

/** The worst time is the one that is judged. Every miss is printed by name. */
function part(title: string, limit: number, clicks: Click[], timeOf: (click: Click) => number): OurTiming[] {
  if (clicks.length === 0) return [];
  const worstOfEach = rollup(
    clicks,
    (alike) => greatest(alike, timeOf),
    ({ name }) => name,
  );
  const slowestFirst = [...worstOfEach.values()].sort((a, b) => timeOf(b) - timeOf(a));
  const over = slowestFirst.filter((click) => timeOf(click) > limit);
  for (const click of over) console.log(`  ${title} in ${inMs(timeOf(click)).padStart(8)}  ${click.name}`);
  const typical = `the median is ${inMs(median(slowestFirst, timeOf))}`;
  const count = `${slowestFirst.length - over.length} of ${slowestFirst.length} in time`;
  return [
    {
      part: `${title.toLowerCase()}, at worst (${count}; ${typical})`,
      seconds: timeOf(slowestFirst[0]) / 1000,
      limit: limit === Infinity ? undefined : limit / 1000,
      note: slowestFirst[0].name,
    },
  ];
}

export function summarise(all: Click[]): OurTiming[] {
  const clicks = all.filter(({ cancels }) => !cancels);
  const settled = ({ settled }) => settled;
  return [
    // A later freeze would keep the next click waiting just as long.
    ...part('Answers', 100, clicks, ({ answer, freeze }) => Math.max(answer, freeze)),
    ...part(
      'Redraws',
      300,
      clicks.filter(({ ranJob }) => !ranJob),
      settled,
    ),
    ...part(
      'Cancels',
      200,
      all.filter(({ cancels }) => cancels),
      settled,
    ),
    ...part(
      'Computes a view',
      Infinity,
      clicks.filter(({ ranJob, unfinished }) => ranJob && !unfinished),
      settled,
    ),
  ];
}
