import { StreamLanguage } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView } from '@codemirror/view';
import { editorBasics } from '../../ui/editor-basics';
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

export function openEditor(parent: Element, text: string, onChange: (text: string) => void) {
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [editorBasics('Your shader', onChange), wgsl],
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
