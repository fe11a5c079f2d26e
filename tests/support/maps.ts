// For tests of the map: a machine that is hard to draw, and a check that a drawing can be read.

/** A DGX-1 with V100s. Its hybrid cube mesh joins each GPU to four others. */
export function dgx1Text() {
  const link = { generation: 3, width: 16 };
  const card = { name: 'Tesla V100-SXM2-32GB', computeCapability: 7, multiprocessors: 80, memory: '32GiB' };
  const pairsByCount = {
    1: ['01', '02', '13', '26', '37', '45', '46', '57'],
    2: ['03', '04', '12', '15', '23', '47', '56', '67'],
  };
  const switches = [0, 1, 2, 3];
  return JSON.stringify({
    version: 1,
    name: 'DGX-1',
    nodes: [{ socket: 0 }, { socket: 1 }],
    bridges: [0, 1].map((node) => ({ id: `bridge${node}`, node })),
    switches: switches.map((index) => ({ id: `switch${index}`, parent: `bridge${index >> 1}`, link })),
    gpus: switches.flatMap((index) => Array(2).fill({ parent: `switch${index}`, link, card })),
    nvlinks: Object.entries(pairsByCount).flatMap(([count, pairs]) =>
      pairs.map(([a, b]) => ({ ends: [`gpu${a}`, `gpu${b}`], count: Number(count), bandwidthEach: 25 })),
    ),
  });
}

/** For `page.evaluate`. Pairs of labels that overlap, and labels of links that run into a box or an NVLink. */
export function collisions(root = 'machine-map') {
  const boxes = (selector) =>
    [...document.querySelectorAll(`${root} ${selector}`)]
      .map((element) => ({ text: element.textContent.trim(), box: element.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  const clashes = (these, those) =>
    these.flatMap((a) =>
      those.filter((b) => a !== b && overlap(a.box, b.box)).map((b) => `${a.text} and ${b.text}`),
    );
  const texts = boxes('text');
  const rects = boxes('rect[rx]');
  const linkLabels = boxes('g[data-id]:not(:has(rect)) text');
  return [
    ...clashes(texts, texts),
    ...clashes(rects, rects),
    ...clashes(linkLabels, [...rects, ...boxes('circle')]),
  ];
}
