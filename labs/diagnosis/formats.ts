// A report's sections as Markdown or as one HTML file. All text in them stays text.
import { escapeHtml } from '../basics/html';
import type { Section } from './report';

const plain = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&#~@]/g, '\\$&');

export function asMarkdown(sections: Section[]): string {
  const row = (cells: string[]) => `| ${cells.map(plain).join(' | ')} |`;
  const blocks = sections.flatMap((section) => {
    if ('heading' in section) return `${'#'.repeat(section.level + 1)} ${plain(section.heading)}`;
    if ('text' in section)
      return `${section.lead ? `**${plain(section.lead)}** ` : ''}${plain(section.text)}`.trim();
    if ('list' in section) return section.list.map((item) => `- ${plain(item)}`).join('\n');
    if ('svg' in section) return [];
    const [head = [], ...rows] = section.table;
    return [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');
  });
  return `${blocks.join('\n\n')}\n`;
}

const STYLE =
  'body{max-width:46rem;margin:2rem auto;padding:0 1rem;font:1rem/1.5 system-ui,sans-serif;color:#1f2126}' +
  'table{display:block;overflow-x:auto;margin:1rem 0;border-collapse:collapse;font-size:.9rem}' +
  'td,th{padding:.3rem .6rem;border-bottom:1px solid #ccc;text-align:left}svg{width:100%;max-width:32rem}';

export function asHtml(sections: Section[]): string {
  const tags = (name: string, texts: string[]) =>
    texts.map((text) => `<${name}>${escapeHtml(text)}</${name}>`).join('');
  const blocks = sections.map((section) => {
    if ('heading' in section) return tags(`h${section.level}`, [section.heading]);
    if ('text' in section)
      return `<p>${section.lead ? `${tags('b', [section.lead])} ` : ''}${escapeHtml(section.text)}</p>`;
    if ('list' in section) return `<ul>${tags('li', section.list)}</ul>`;
    if ('svg' in section) return section.svg;
    return `<table>${section.table.map((cells, index) => `<tr>${tags(index ? 'td' : 'th', cells)}</tr>`).join('')}</table>`;
  });
  const title = sections.flatMap((section) => ('heading' in section ? section.heading : [])).slice(0, 1);
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width">${tags('title', title)}<style>${STYLE}</style>`;
  return `<!doctype html>\n<html lang="en">\n<head>${head}</head>\n<body>\n${blocks.join('\n')}\n</body>\n</html>\n`;
}
