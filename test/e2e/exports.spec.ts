import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { train } from './support/models.ts';

test('a model is exported and checked, and a format that cannot hold it says why', async ({ app, page }) => {
  await app.open();
  await app.step('Train');
  await app.type('Trees', 60);
  await train(app);
  await app.step('Export');

  await expect(app.button('Export as Cut string')).toBeDisabled();
  await expect(page.getByText(/neither straight cuts nor a single tree\. The formats onnx/)).toBeVisible();

  await app.button('Export as ONNX').click();
  await app.choose('jets.onnx');
  await expect(page.getByText(/^Read back by onnxruntime, .* is \d\.\de-[6-9]\.$/)).toBeVisible();
  await app.button('Copy snippet').click();
  expect(await app.copied()).toBe(readFileSync(join(app.folder, 'jets.onnx.snippet.py'), 'utf8'));

  await app.button('Export as XGBoost JSON').click();
  await app.choose('jets.json');
  await app.tab('RBDT');
  await expect(page.getByText('RBDT::LoadText("jets.json.rbdt.txt"')).toBeVisible();

  await app.button('Write results…').click();
  await app.choose('results.root');
  await expect(page.getByText(/holds TrainTree, TestTree and \d histograms/)).toBeVisible();
  await app.shot('export-formats');
});
