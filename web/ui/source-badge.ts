import { html } from 'lit';
import { describeSource, type Origin } from '../../labs/result/describe';
import { lab } from '../state/lab';

export const sourceBadge = (result: Origin) =>
  html`<span class="badge ${result.source}">${describeSource(result, lab.here)}</span>`;
