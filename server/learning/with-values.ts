import { escapeHtml } from '../../labs/basics/html';
import { formatQuantity } from '../../labs/basics/units';
import type { Html } from '../../labs/lesson/lesson';
import { lookUp, type Work } from '../../labs/lesson/work';
import type { Machine } from '../../labs/machine/schema';

const TERM_TAG = /<\/?lab-term[^>]*>/g;
const VALUE_ELEMENT = /<lab-value of="([^"]*)" fact="([^"]*)"><\/lab-value>/g;

/** Writes a lesson's cited facts into its text, for use away from the lesson's page, which usually does that. */
export function withValues(html: Html, work: Work, machine: Machine): Html {
  return html.replace(TERM_TAG, '').replace(VALUE_ELEMENT, (_element, of: string, name: string) => {
    const value = lookUp({ of, name }, work, machine) ?? '…';
    return escapeHtml(typeof value === 'string' ? value : formatQuantity(value));
  });
}
