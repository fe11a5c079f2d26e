import { html } from 'lit';
import { customElement } from 'lit/decorators.js';
import { LabElement } from '../../ui/element';

/** The dashboard's assignments, and its gradebook. */
@customElement('assignments-card')
export class AssignmentsCard extends LabElement {
  override render() {
    return html``;
  }
}
