// An engine with no history, which computes everything anew from an analysis file.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { request } from '@playwright/test';
import { startEngine } from '../../../support/browser.ts';

const RUN_ID = /(?<=")[0-9a-f]{20}(?=")/g;

/** Without what may differ between two engines that agree: timings, and the IDs of runs. */
export const comparable = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, part) => (/seconds$/i.test(key) ? undefined : part)).replace(RUN_ID, 'run'),
  );

export class Reference {
  #engine;
  #client;
  #runs = new Map();

  static async of(app) {
    const folder = mkdtempSync(join(app.folder, '.reference-'));
    const path = join(folder, 'analysis.json');
    await app.call('saveAnalysis', { path });
    const reference = new Reference();
    reference.#engine = await startEngine(folder);
    reference.#client = await request.newContext({ baseURL: reference.#engine.url });
    await reference.#client.get(reference.#engine.url);
    await reference.#post('openSession', { path });
    return reference;
  }

  async #post(name, data) {
    const response = await this.#client.post(`/api/${name}`, { data, timeout: 0 });
    if (!response.ok())
      throw new Error(`A new engine refuses ${name} ${JSON.stringify(data)}: ${await response.text()}`);
    return response.json();
  }

  /** Makes a call, after repeating the runs among `runs` that its input names. */
  async call(name, input, runs) {
    let text = JSON.stringify(input);
    for (const id of text.match(RUN_ID) ?? []) {
      const { kind, options } = runs.find((run) => run.id === id);
      if (!this.#runs.has(id)) this.#runs.set(id, (await this.call('startRun', { kind, options }, runs)).id);
      text = text.replaceAll(id, this.#runs.get(id));
    }
    return this.#post(name, JSON.parse(text));
  }

  async close() {
    await this.#client.dispose();
    await this.#engine.stop();
  }
}

export const runsNamedIn = (input) => JSON.stringify(input).match(RUN_ID) ?? [];
