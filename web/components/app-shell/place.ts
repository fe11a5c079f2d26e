// Where a reader is on a page. A page that is opened again may be laid out differently, with a panel closed or a chart
// not yet drawn, so a place is an element and its height in the window, and not a distance from the page's top.

interface Step {
  /** Among its parent's children. */
  index: number;
  tag: string;
  /** Pixels from the top of the window. */
  top: number;
}

/** The way down from the page's root to the first element that starts in view. The top of a page has no steps. */
export type Place = Step[];

const followsWindow = (element: Element) => ['fixed', 'sticky'].includes(getComputedStyle(element).position);

/** As it is laid out, and not where an animation has it just now. */
function topInWindow(element: HTMLElement): number {
  const { offsetParent, offsetTop } = element;
  return offsetTop + (offsetParent instanceof HTMLElement ? topInWindow(offsetParent) : -scrollY);
}

const isShown = (element?: Element): element is HTMLElement =>
  element instanceof HTMLElement && element.offsetHeight > 0;

function stepsBelow(parent: HTMLElement): Step[] {
  for (const [index, child] of [...parent.children].entries()) {
    if (!isShown(child) || child.getBoundingClientRect().bottom <= 0 || followsWindow(child)) continue;
    const step = { index, tag: child.localName, top: topInWindow(child) };
    if (step.top >= 0) return [step];
    const below = stepsBelow(child);
    if (below.length > 0) return [step, ...below];
  }
  return [];
}

export function placeIn(root: HTMLElement): Place {
  if (scrollY === 0) return [];
  return [{ index: 0, tag: root.localName, top: topInWindow(root) }, ...stepsBelow(root)];
}

/** Goes by the deepest element of the place that the page has so far. */
export function scrollToPlace(root: HTMLElement, [first, ...steps]: Place): void {
  if (!first) return window.scrollTo(0, 0);
  let element = root;
  let { top } = first;
  for (const step of steps) {
    const child = element.children[step.index];
    if (!isShown(child) || child.localName !== step.tag) break;
    element = child;
    top = step.top;
  }
  window.scrollBy(0, topInWindow(element) - top);
}
