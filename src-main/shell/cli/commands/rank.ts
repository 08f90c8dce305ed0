import { format } from 'd3-format';
import {
  beatsProbes,
  keepLine,
  MEASURE_TITLES,
  rankingSettings,
} from '../../../contract/runs/features/ranking.ts';
import { resolveSettings, type SettingValues } from '../../../contract/settings.ts';
import { mainMetric, worseningTitle } from '../../../contract/target.ts';
import type { Engine } from '../../../engine/engine.ts';
import type { Command, Outcome } from '../command.ts';
import { withFindings } from '../findings.ts';
import { loadData, setLearner } from '../setup.ts';
import { paragraphs, table, withError } from '../text.ts';

const figure = format('.4r');

async function ranking(engine: Engine, sigmas: number): Promise<Outcome> {
  const { measure, features } = (await engine.runs.complete('rank', {})).result;
  const rows = features.map((feature) => {
    const { name, contrast, score, low, high } = feature;
    return {
      name,
      contrast,
      score,
      low,
      high,
      keep: beatsProbes(feature, sigmas),
      keepLine: keepLine(feature, sigmas),
    };
  });
  return {
    json: { measure, features: rows },
    text: paragraphs(
      table(
        [
          'Feature',
          MEASURE_TITLES[measure],
          '2.5%',
          '97.5%',
          'Keep line',
          'Keep',
          ...(rows[0].contrast ? ['Best at'] : []),
        ],
        rows.map((row) => [
          row.name,
          ...[row.score, row.low, row.high, row.keepLine].map(figure),
          row.keep ? 'yes' : 'no',
          ...(row.contrast ? [row.contrast] : []),
        ]),
      ),
      `${rows.filter(({ keep }) => keep).length} of ${rows.length} features are over ${sigmas}σ above their shuffled copies, on the training events.`,
    ),
  };
}

async function pairs(engine: Engine): Promise<Outcome> {
  const { result } = await engine.runs.complete('screenPairs', {});
  const rows = result.pairs.map(({ features, together, alone }) => [
    ...features,
    ...[together, ...alone].map(figure),
  ]);
  return {
    json: result,
    text: paragraphs(
      rows.length > 0 && table(['First', 'Second', 'Bits together', 'First alone', 'Second alone'], rows),
      `Of ${result.screened} pairs, ${rows.length || 'none'} separate much better together than apart.`,
    ),
  };
}

async function importances(engine: Engine): Promise<Outcome> {
  const { id } = await engine.runs.complete('train', {});
  const { result } = await engine.runs.complete('importance', { model: id });
  const shown = (estimate: { value: number; error: number } | null): string =>
    estimate ? withError(estimate.value, estimate.error) : '-';
  const lost = worseningTitle(mainMetric(engine.session.analysis));
  const groups = result.groups.map(({ features, permutation }) => [shown(permutation), features.join(' ')]);
  return {
    json: { importance: result },
    text: paragraphs(
      table(
        ['Feature', 'Share of gain', `${lost} when shuffled`],
        result.features.map(({ name, gain, permutation }) => [name, shown(gain), shown(permutation)]),
      ),
      groups.length > 0 && table([lost, 'Correlated features, shuffled as one'], groups),
    ),
  };
}

export const rank: Command<'rank'> = async (engine, flags) => {
  const given = Object.entries(flags).filter(([name]) => name in rankingSettings);
  const settings = resolveSettings(rankingSettings, Object.fromEntries(given) as SettingValues);
  const trains = flags.model !== undefined || flags.set !== undefined;
  if (trains) await setLearner(engine, flags);
  await engine.api.edit({ edit: { selectorSettings: { probes: settings } } });
  await loadData(engine, flags);

  const parts = [await ranking(engine, settings.sigmas)];
  if (flags.pairs) parts.push(await pairs(engine));
  if (trains) parts.push(await importances(engine));
  return withFindings(engine, {
    json: Object.assign({}, ...parts.map(({ json }) => json)) as object,
    text: paragraphs(...parts.map(({ text }) => text)),
  });
};
