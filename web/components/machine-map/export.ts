const PAINT = [
  'fill',
  'fill-opacity',
  'opacity',
  'stroke',
  'stroke-opacity',
  'stroke-width',
  'stroke-dasharray',
  'stroke-linecap',
  'font-family',
  'font-size',
  'font-weight',
  'text-anchor',
];

/** A drawing as a file that needs no style sheet: every shape carries the paint that it has on the page. */
export function standaloneSvg(drawing: SVGSVGElement, title: string): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const originals = drawing.querySelectorAll('*');
  copy.querySelectorAll('*').forEach((element, index) => {
    const style = getComputedStyle(originals.item(index));
    for (const name of ['class', 'role', 'tabindex', 'aria-pressed']) element.removeAttribute(name);
    if (element.localName === 'g') return;
    for (const name of PAINT) element.setAttribute(name, style.getPropertyValue(name));
  });

  const create = (name: string) => document.createElementNS(copy.namespaceURI, name);
  const background = create('rect');
  const fill = getComputedStyle(document.documentElement).getPropertyValue('--card');
  for (const [name, value] of Object.entries({ width: '100%', height: '100%', fill }))
    background.setAttribute(name, value);
  copy.prepend(Object.assign(create('title'), { textContent: title }), background);
  for (const name of ['class', 'style', 'role']) copy.removeAttribute(name);
  // The comments are Lit's markers.
  return new XMLSerializer().serializeToString(copy).replace(/<!--.*?-->/g, '');
}
