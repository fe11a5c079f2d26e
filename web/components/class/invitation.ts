import { html } from 'lit';
import { encode } from 'uqr';
import type { Invitation } from '../../../labs/api/class';

/** Always dark on light, since not every phone reads the reverse. */
function qrCode(text: string) {
  const { size, data } = encode(text, { border: 3 });
  const path = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  return html`<svg
    viewBox="0 0 ${size} ${size}"
    role="img"
    aria-label="QR code of the class’s link"
    shape-rendering="crispEdges"
  >
    <rect width=${size} height=${size} fill="#fff" />
    <path d=${path} fill="#000" />
  </svg>`;
}

export const invitationView = ({ address, code, link }: Invitation) =>
  html`<div class="invitation">
    ${qrCode(link)}
    <p>Go to <b>${address}</b> and enter <b class="code">${code}</b></p>
  </div>`;
