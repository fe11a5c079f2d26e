import { readFromTab, writeToTab } from '../../state/tab-storage';
import { placeIn, scrollToPlace, type Place } from './place';

/** The id that this class gave to the history's present entry. */
const idInHistory = () => (history.state as { entry?: string } | null)?.entry;

const newId = () => Math.random().toString(36).slice(2);

const pageHeight = () => document.documentElement.scrollHeight;

function scrollToFragment(): void {
  const target = [...document.querySelectorAll('[id]')].find(
    ({ id }) => `#${encodeURI(id)}` === location.hash,
  );
  target?.scrollIntoView();
}

/**
 * Brings a reader back to their place after Back, Forward or a reload, and to the heading that an address names. The
 * browser gives up on both before a page's content has come, so this holds the place while the page grows, until the
 * reader scrolls, clicks or types.
 */
export class PlaceKeeper {
  private entry = '';
  /** Scrolls to the place that is being held. */
  private goToPlace?: () => void;
  private lastSet = { scrollY: 0, height: 0 };

  constructor(private readonly root: HTMLElement) {
    history.scrollRestoration = 'manual';
    new ResizeObserver(() => this.holdPlace()).observe(document.body);
    window.addEventListener('scroll', () => this.scrolled());
    window.addEventListener('click', () => this.clicked(), { capture: true });
    window.addEventListener('keydown', () => this.hold(undefined), { capture: true });
    window.addEventListener('pagehide', () => this.save());
    // A browser may discard a hidden tab without another word.
    document.addEventListener('visibilitychange', () => this.save());
    window.addEventListener('popstate', () => {
      // An entry with no id is a new one for a #fragment, which the browser may have scrolled to already.
      if (idInHistory()) this.save();
      this.arrive();
    });
    this.arrive();
  }

  /** Adds an entry to the history, for a page that is read from its top. */
  push(address: string): void {
    this.save();
    history.pushState(null, '', address);
    this.arrive();
  }

  private get storageKey(): string {
    return `place ${this.entry}`;
  }

  private save(): void {
    if (!this.goToPlace) writeToTab(this.storageKey, JSON.stringify(placeIn(this.root)));
  }

  private arrive(): void {
    this.entry = idInHistory() ?? newId();
    this.markEntry();
    const saved = readFromTab(this.storageKey);
    if (saved) this.hold(() => scrollToPlace(this.root, JSON.parse(saved) as Place));
    else this.hold(location.hash ? scrollToFragment : undefined);
  }

  private markEntry(): void {
    if (!idInHistory()) history.replaceState({ entry: this.entry }, '');
  }

  private hold(goToPlace?: () => void): void {
    this.goToPlace = goToPlace;
    // The browser's own corrections for a growing page would look like the reader's scrolling.
    document.documentElement.style.overflowAnchor = goToPlace ? 'none' : '';
    this.holdPlace();
  }

  private holdPlace(): void {
    if (!this.goToPlace) return;
    this.goToPlace();
    this.lastSet = { scrollY, height: pageHeight() };
  }

  private scrolled(): void {
    // A page that rewrites its address clears the entry's id.
    this.markEntry();
    if (!this.goToPlace) return;
    // A page that has become shorter scrolls by itself.
    if (pageHeight() !== this.lastSet.height) this.holdPlace();
    else if (Math.abs(scrollY - this.lastSet.scrollY) > 1) this.hold(undefined);
  }

  /** The place is saved first, since the click may follow a link to a #fragment. */
  private clicked(): void {
    this.save();
    this.hold(undefined);
  }
}
