import './no-eval.ts';
import '../theme/base.css';
import { mount } from 'svelte';
import { toFailure } from '../../src-main/contract/errors.ts';
import { notices } from '../controls/notices.svelte.ts';
import { session } from '../session/session.svelte.ts';
import App from './App.svelte';

addEventListener('unhandledrejection', (event) => {
  const { cause, message } = toFailure(event.reason);
  if (cause !== 'cancelled') notices.warn(message);
  if (cause !== 'fault') event.preventDefault();
});

addEventListener('error', ({ error }) => {
  // The browser's harmless complaints about resizing come without an error.
  if (error) notices.warn(toFailure(error).message);
});

session.connect();
// Plots measure their labels, so the font comes first.
await document.fonts.load('13px Inter');
mount(App, { target: document.body });
