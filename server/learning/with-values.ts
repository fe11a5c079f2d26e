import { escapeHtml } from '../../labs/basics/html';
import { formatQuantity } from '../../labs/basics/units';
import { lookUp, type Basis } from '../../labs/lesson/conditions';
import type { Html } from '../../labs/lesson/lesson';

const TERM_TAG = /<\/?lab-term[^>]*>/g;
const VALUE_ELEMENT = /<lab-value of="([^"]*)" fact="([^"]*)"><\/lab-value>/g;

/** Writes a lesson's cited facts into its text, for use away from the lesson's page, which usually does that. */
export function withValues(html: Html, basis: Basis, unknown = '…'): Html {
  return html.replace(TERM_TAG, '').replace(VALUE_ELEMENT, (_element, of: string, name: string) => {
    const apparent = basis.runs[of]?.unverified?.[name];
    if (apparent) return `<s>${formatQuantity(apparent)}</s> (not verified)`;
    const value = lookUp({ of, name }, basis) ?? unknown;
    return escapeHtml(typeof value === 'string' ? value : formatQuantity(value));
  });
}
