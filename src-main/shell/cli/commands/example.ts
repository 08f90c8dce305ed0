import type { CommandDefinition } from '../command.ts';

export const example: CommandDefinition<{ out: string }> = {
  name: 'example',
  description: 'write the built-in toy quark and gluon jets',
  declare: (command) => command.requiredOption('--out <file>', 'a .parquet, .csv or .root file'),
  async run(engine, _files, { out }) {
    await engine.api.openExample({});
    const written = await engine.api.convert({ path: out, ignored: [] });
    return {
      json: { ...written, out },
      text: `Wrote ${written.rows} toy jets to ${out}. The label is 1 for quarks and 0 for gluons.`,
    };
  },
};
