import { html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { messageOf } from '../../../labs/basics/errors';
import { DEVICE_LOST } from '../../webgpu/device/adapter';
import { SquareRenderer } from '../../webgpu/device/square-renderer';
import { LabElement } from '../../ui/element';
import { valueOf } from '../../ui/events';
import './film.css';

export const FILM_SECONDS = 12;

/** A WebGPU drawing that can be paused and scrubbed. Without WebGPU its SVG and its words still follow the slider. */
export abstract class Film extends LabElement {
  /** From 0 to 1. */
  @state() protected position = 0;
  @state() private playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  @state() protected missing = '';
  protected abstract readonly shader: string;
  private stage?: SquareRenderer;
  private canvas?: HTMLCanvasElement;
  private drawing = false;
  private stale = false;
  private frame = 0;

  protected abstract draw(stage: SquareRenderer, canvas: HTMLCanvasElement): Promise<unknown> | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    let last = performance.now();
    const tick = (now: number) => {
      if (this.playing)
        this.position = Math.min(1, this.position + Math.max(0, now - last) / 1000 / FILM_SECONDS);
      this.playing &&= this.position < 1;
      [last, this.frame] = [now, requestAnimationFrame(tick)];
    };
    this.frame = requestAnimationFrame(tick);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    cancelAnimationFrame(this.frame);
    this.stage?.device.destroy();
  }

  protected override updated(): void {
    this.paint().catch((error: unknown) => (this.missing ||= messageOf(error)));
  }

  /** A design token as red, green, blue and alpha. */
  protected colour(token: string): number[] {
    const hex = getComputedStyle(this).getPropertyValue(token).trim().slice(1);
    const digits = hex.length === 3 ? hex.replace(/./g, '$&$&') : hex;
    return [...[0, 2, 4].map((start) => parseInt(digits.slice(start, start + 2), 16) / 255), 1];
  }

  protected controls(now: string) {
    const toggle = () => {
      if (this.position === 1) this.position = 0;
      this.playing = !this.playing;
    };
    const scrub = (event: Event) => ([this.position, this.playing] = [Number(valueOf(event)), false]);
    return html`<p class="controls">
        <button class="button" @click=${toggle}>${this.playing ? 'Pause' : 'Play'}</button>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext=${now}
          min="0"
          max="1"
          step="0.005"
          .value=${String(this.position)}
          @input=${scrub}
        />
        <span class="small">${now}</span>
      </p>
      ${this.missing ? html`<p class="notice">${this.missing} The slider and the figures still work without the moving picture.</p>` : nothing}`;
  }

  private async paint(): Promise<void> {
    const canvas = this.querySelector('canvas');
    this.stale = true;
    if (!canvas || this.drawing || this.missing) return;
    this.drawing = true;
    if (canvas !== this.canvas) {
      this.stage?.device.destroy();
      [this.canvas, this.stage] = [canvas, await SquareRenderer.open(canvas, this.shader)];
      const { device } = this.stage;
      void device.lost.then(() => this.stage?.device === device && (this.missing = DEVICE_LOST));
      if (!this.isConnected) return device.destroy();
    }
    while (this.stale && this.stage) {
      this.stale = false;
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) =>
        Math.max(1, Math.round(length * devicePixelRatio)),
      );
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      await this.draw(this.stage, canvas);
    }
    this.drawing = false;
  }
}
