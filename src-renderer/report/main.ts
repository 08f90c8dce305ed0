import '../app/no-eval.ts';
import '../theme/base.css';
import './page.css';
import { mount } from 'svelte';
import { view } from '../screens/evaluate/view.svelte.ts';
import { modelChoice, models } from '../session/models.svelte.ts';
import { runsOf } from '../session/runs.svelte.ts';
import { session } from '../session/session.svelte.ts';
import { report } from './recording.ts';
import Report from './Report.svelte';

const { state, model, features } = report;
session.adopt(state);
modelChoice.picked = model;
modelChoice.ticked = models.runs.map(({ id }) => id);
view.variables = {
  column: state.analysis.spectators[0] ?? features[0],
  first: features[0],
  second: features[1],
};
if (runsOf('refitBand').length > 0) view.band = 'refits';

// Plots measure their labels, so the font comes first.
await document.fonts.load('13px Inter');
mount(Report, { target: document.body });
