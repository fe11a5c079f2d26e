// What the lab's code editors have in common.
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintGutter } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from 'codemirror';
import '../styles/editor.css';

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction], color: 'var(--guess)' },
  { tag: tags.typeName, color: 'var(--gpu)' },
  { tag: tags.number, color: 'var(--host)' },
  { tag: tags.string, color: 'var(--right)' },
  { tag: tags.comment, color: 'var(--ink-soft)' },
]);

/** Tab is left to the browser, so that the keyboard is never trapped. */
export function editorBasics(label: string, onChange: (text: string) => void): Extension {
  return [
    minimalSetup,
    lineNumbers(),
    lintGutter(),
    syntaxHighlighting(colours),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    }),
  ];
}
