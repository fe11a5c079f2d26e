import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** An element's width in pixels, for figures that are drawn to size so that their text never shrinks. */
export class WidthController implements ReactiveController {
  value = 0;
  private readonly observer = new ResizeObserver(([entry]) => {
    const width = Math.floor(entry?.contentRect.width ?? 0);
    if (width === this.value) return;
    this.value = width;
    // A frame later, since drawing changes the height that is being observed.
    requestAnimationFrame(() => this.host.requestUpdate());
  });

  constructor(private readonly host: ReactiveControllerHost & Element) {
    host.addController(this);
  }

  hostConnected(): void {
    this.observer.observe(this.host);
  }

  hostDisconnected(): void {
    this.observer.disconnect();
  }
}
