import { html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { messageOf } from '../../../labs/basics/errors';
import { DEVICE_LOST } from '../../webgpu/device/adapter';
import { SquareRenderer } from '../../webgpu/device/square-renderer';
import { LabElement } from '../../ui/element';
import { valueOf } from '../../ui/events';
import './film.css';

export const FILM_SECONDS = 12;

function matchScreenPixels(canvas: HTMLCanvasElement): void {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width === width && canvas.height === height) return;
  canvas.width = width;
  canvas.height = height;
}

/** A WebGPU drawing that can be paused and scrubbed. Without WebGPU its SVG and its words still follow the slider. */
export abstract class Film extends LabElement {
  /** From 0 to 1. */
  @state() protected progress = 0;
  @state() private playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  /** Why there is no moving picture. */
  @state() protected missing = '';
  protected abstract readonly shader: string;
  private renderer?: SquareRenderer;
  private canvas?: HTMLCanvasElement;
  private drawing = false;
  /** Whether something has changed since the last drawing began. */
  private stale = false;
  private inView = false;
  private frameRequest?: number;
  private listening?: AbortController;
  private readonly viewObserver = new IntersectionObserver((entries) => {
    this.inView = Boolean(entries.at(-1)?.isIntersecting);
    this.startOrStop();
  });

  protected abstract draw(renderer: SquareRenderer, canvas: HTMLCanvasElement): Promise<unknown> | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.viewObserver.observe(this);
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener('visibilitychange', () => this.startOrStop(), { signal });
    // A still picture would keep the colours of the other scheme.
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.requestUpdate(), {
      signal,
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.viewObserver.disconnect();
    this.listening?.abort();
    this.inView = false;
    this.startOrStop();
    this.renderer?.device.destroy();
  }

  protected override updated(): void {
    this.startOrStop();
    this.paint().catch((error: unknown) => (this.missing ||= messageOf(error)));
  }

  /** A design token as red, green, blue and alpha. */
  protected colour(token: string): number[] {
    const hex = getComputedStyle(this).getPropertyValue(token).trim().slice(1);
    const digits = hex.length === 3 ? hex.replace(/./g, '$&$&') : hex;
    return [...[0, 2, 4].map((start) => parseInt(digits.slice(start, start + 2), 16) / 255), 1];
  }

  protected controls(time: string) {
    const toggle = () => {
      if (this.progress === 1) this.progress = 0;
      this.playing = !this.playing;
    };
    const scrub = (event: Event) => {
      this.progress = Number(valueOf(event));
      this.playing = false;
    };
    return html`<p class="controls">
        <button class="button" @click=${toggle}>${this.playing ? 'Pause' : 'Play'}</button>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext=${time}
          min="0"
          max="1"
          step="0.005"
          .value=${String(this.progress)}
          @input=${scrub}
        />
        <span class="small">${time}</span>
      </p>
      ${this.missingNotice()}`;
  }

  private missingNotice() {
    if (!this.missing) return nothing;
    return html`<p class="notice">
      ${this.missing} The slider and the figures still work without the moving picture.
    </p>`;
  }

  /** Time passes only while the film plays and can be seen, so it waits where the reader left it. */
  private startOrStop(): void {
    if (this.playing && this.inView && !document.hidden) {
      if (this.frameRequest === undefined) this.requestFrame(performance.now());
    } else if (this.frameRequest !== undefined) {
      cancelAnimationFrame(this.frameRequest);
      this.frameRequest = undefined;
    }
  }

  private requestFrame(previous: number): void {
    this.frameRequest = requestAnimationFrame((now) => {
      this.requestFrame(now);
      this.advance(Math.max(0, now - previous));
    });
  }

  private advance(milliseconds: number): void {
    this.progress = Math.min(1, this.progress + milliseconds / 1000 / FILM_SECONDS);
    if (this.progress === 1) this.playing = false;
  }

  private async openRenderer(canvas: HTMLCanvasElement): Promise<SquareRenderer> {
    this.renderer?.device.destroy();
    const renderer = await SquareRenderer.open(canvas, this.shader);
    this.renderer = renderer;
    this.canvas = canvas;
    void renderer.device.lost.then(() => {
      if (this.renderer === renderer) this.missing = DEVICE_LOST;
    });
    return renderer;
  }

  /** Draws one frame at a time. Changes that come meanwhile are drawn together in the next. */
  private async paint(): Promise<void> {
    const canvas = this.querySelector('canvas');
    this.stale = true;
    if (!canvas || this.drawing || this.missing) return;
    this.drawing = true;
    if (canvas !== this.canvas) {
      const { device } = await this.openRenderer(canvas);
      if (!this.isConnected) return device.destroy();
    }
    while (this.stale && this.renderer) {
      this.stale = false;
      matchScreenPixels(canvas);
      await this.draw(this.renderer, canvas);
    }
    this.drawing = false;
  }
}
