import { createHighlighterCore } from 'shiki/core';
import { createOnigurumaEngine } from 'shiki/engine/oniguruma';

const highlighter = await createHighlighterCore({
  themes: [
    import('shiki/themes/github-light-high-contrast.mjs'),
    import('shiki/themes/github-dark-high-contrast.mjs'),
  ],
  langs: [
    import('shiki/langs/c.mjs'),
    import('shiki/langs/typescript.mjs'),
    import('shiki/langs/yaml.mjs'),
    import('shiki/langs/wgsl.mjs'),
  ],
  engine: createOnigurumaEngine(import('shiki/wasm')),
});

function options(language: string) {
  // Shiki has no CUDA grammar. That of C colours it well enough, and loads ten times faster than that of C++.
  const lang = ['cuda', 'cpp'].includes(language) ? 'c' : language;
  return {
    lang: highlighter.getLoadedLanguages().includes(lang) ? lang : 'text',
    themes: { light: 'github-light-high-contrast', dark: 'github-dark-high-contrast' },
    defaultColor: false as const,
  };
}

export const highlightToTree = (code: string, language: string) =>
  highlighter.codeToHast(code, options(language));
export const highlightToHtml = (code: string, language: string) =>
  highlighter.codeToHtml(code, options(language));
