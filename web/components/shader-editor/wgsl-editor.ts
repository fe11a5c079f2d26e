import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorView, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from 'codemirror';
import type { CompileError } from '../../webgpu/tasks';

/** CodeMirror takes a set of words as the keys of an object. */
const words = (text: string) => Object.fromEntries(text.split(' ').map((word) => [word, true]));

const wgsl = StreamLanguage.define(
  clike({
    name: 'wgsl',
    keywords: words('fn let var const struct if else for while loop break continue return'),
    types: words('u32 i32 f32 bool vec2u vec3u vec4u array atomic storage workgroup read read_write'),
    blockKeywords: words('fn struct if else for while loop'),
    atoms: words('true false'),
  }),
);

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--guess)' },
  { tag: tags.typeName, color: 'var(--gpu)' },
  { tag: tags.number, color: 'var(--host)' },
  { tag: tags.comment, color: 'var(--ink-soft)' },
]);

/** Tab is left to the browser, so that the keyboard is never trapped. */
export function openEditor(parent: Element, text: string, onChange: (text: string) => void) {
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      minimalSetup,
      lineNumbers(),
      lintGutter(),
      wgsl,
      syntaxHighlighting(colours),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Your shader' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onChange(state.doc.toString());
      }),
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    replace: (insert: string) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    showErrors: (errors: CompileError[]) =>
      view.dispatch(
        setDiagnostics(
          view.state,
          errors.map((error) => ({ ...error, severity: 'error' })),
        ),
      ),
    close: () => view.destroy(),
  };
}
