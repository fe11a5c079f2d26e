import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** A card counts as reached once its top has come this far up the window. */
const READING_LINE = 0.6;

/** Follows which of a lesson's runs the reader is at. Cards say which run they are about in `data-run`. */
export class ReadingPlace implements ReactiveController {
  private reached?: string;
  private inSight: string[] = [];

  constructor(private readonly host: ReactiveControllerHost) {
    host.addController(this);
  }

  hostConnected(): void {
    window.addEventListener('scroll', this.look, { passive: true });
  }

  hostDisconnected(): void {
    window.removeEventListener('scroll', this.look);
  }

  /** Cards come and go with the learner's work, and are drawn after the host. */
  hostUpdated(): void {
    requestAnimationFrame(this.look);
  }

  /** The run that was last made or picked while its card is in sight, and otherwise the last that has been reached. */
  run(lastUsed?: string): string | undefined {
    return lastUsed && this.inSight.includes(lastUsed) ? lastUsed : this.reached;
  }

  private readonly look = () => {
    const cards = [...document.querySelectorAll<HTMLElement>('article > [data-run]')].map((card) => {
      const { top, bottom } = card.getBoundingClientRect();
      return { run: card.dataset.run ?? '', top, bottom };
    });
    const reached = cards.findLast(({ top }) => top < innerHeight * READING_LINE)?.run;
    const inSight = cards.filter(({ top, bottom }) => top < innerHeight && bottom > 0).map(({ run }) => run);
    if (reached === this.reached && inSight.join() === this.inSight.join()) return;
    this.reached = reached;
    this.inSight = inSight;
    this.host.requestUpdate();
  };
}
