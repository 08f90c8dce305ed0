import '../app/no-eval.ts';
import '../theme/base.css';
import './page.css';
import { mount } from 'svelte';
import { view } from '../screens/evaluate/view.svelte.ts';
import { pinDiagnostics } from '../session/diagnostics.ts';
import { modelChoice, models } from '../session/models.svelte.ts';
import { session } from '../session/session.svelte.ts';
import { report } from './recording.ts';
import Report from './Report.svelte';

const { state, model, diagnostics } = report;
session.adopt(state);
modelChoice.picked = model;
modelChoice.ticked = models.runs.map(({ id }) => id);
pinDiagnostics(diagnostics);
if (diagnostics.some(({ name }) => name === 'refitBand')) view.band = 'refits';

// Plots measure their labels, so the font comes first.
await document.fonts.load('13px Inter');
mount(Report, { target: document.body });
