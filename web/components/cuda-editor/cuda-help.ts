// Completion of CUDA's names, and a line of help for each. The help is read from the headers that programs are
// compiled with, so that it can never offer what the lab lacks.
import {
  autocompletion,
  completeAnyWord,
  ifNotIn,
  type Completion,
  type CompletionSource,
} from '@codemirror/autocomplete';
import { hoverTooltip } from '@codemirror/view';
import { ENUMERATIONS, FLAGS } from '../../../labs/programs/definition/cuda-constants';

const HEADERS = import.meta.glob<string>('../../../labs/programs/include/*.h', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const DOCUMENTED = /^\/\/\/ (.*)\n(.*)$/gm;
/** A function, an atomic that a macro declares, and a variable. */
const DECLARATIONS = [/^LANELAB_(?!DEVICE)\w+\((\w+)/, /(\w+)(\([^)]*\))/, /(\w+);$/];

const WORDS: Record<string, string> = {
  __global__: 'Marks a kernel: the host launches it, and it runs on a GPU.',
  __device__: 'Marks a function that kernels call, or a variable in a GPU’s memory.',
  __host__: 'Marks a function for the host. With __device__ it is compiled for both.',
  __shared__: 'Marks a variable that the threads of one block share.',
  __constant__: 'Marks a variable that the host sets, and kernels only read.',
  cudaError_t: 'What every CUDA call returns. It is cudaSuccess if all went well.',
  cudaStream_t: 'A queue of work, which a GPU carries out in order.',
  cudaEvent_t: 'A mark in a stream, to wait for or to time.',
  cudaDeviceProp: 'A GPU’s name, sizes and limits.',
  dim3: 'The size of a grid or a block, in up to three dimensions.',
  warpSize: 'The threads in a warp: 32.',
};

function documentedIn(header: string): Completion[] {
  return [...header.matchAll(DOCUMENTED)].flatMap(([, info, declaration = '']) => {
    const [, label, parameters] =
      DECLARATIONS.map((pattern) => pattern.exec(declaration)).find(Boolean) ?? [];
    return label ? { label, info, detail: parameters, boost: 1 } : [];
  });
}

const CONSTANTS = [
  ...Object.values(ENUMERATIONS).flatMap((members) => Object.keys(members)),
  ...Object.keys(FLAGS),
];

const NAMES: Completion[] = [
  ...Object.values(HEADERS).flatMap(documentedIn),
  ...Object.entries(WORDS).map(([label, info]) => ({ label, info, boost: 1 })),
  ...CONSTANTS.map((label) => ({ label })),
];

const BY_LABEL = new Map(NAMES.map((name) => [name.label, name]));

/** The list opens by itself only for what begins like one of CUDA's names, so that Enter stays a new line. */
const complete: CompletionSource = async (context) => {
  const word = context.matchBefore(/\w*/);
  if (!word) return null;
  if (!context.explicit) {
    const options =
      word.text.length < 3 || BY_LABEL.has(word.text)
        ? []
        : NAMES.filter(({ label }) => label.startsWith(word.text));
    return /^(?:cud|__|atomic|nvtx|(?:thread|block)I|(?:block|grid)D)/.test(word.text)
      ? { from: word.from, options }
      : null;
  }
  const own = (await completeAnyWord(context))?.options.filter(({ label }) => !BY_LABEL.has(label)) ?? [];
  return { from: word.from, options: [...NAMES, ...own] };
};

function helpView({ label, detail, info }: Completion): HTMLElement {
  const view = document.createElement('div');
  view.className = 'cuda-help';
  view.append(
    Object.assign(document.createElement('code'), { textContent: label + (detail ?? '') }),
    Object.assign(document.createElement('p'), { textContent: info }),
  );
  return view;
}

const helpOnHover = hoverTooltip(({ state }, position) => {
  const word = state.wordAt(position);
  const name = word && BY_LABEL.get(state.sliceDoc(word.from, word.to));
  return name?.info
    ? { pos: word?.from ?? position, end: word?.to, create: () => ({ dom: helpView(name) }) }
    : null;
});

/** Each entry of the list shows its help beside it, and has no room for its parameters. */
const listed: CompletionSource = async (context) => {
  const found = await complete(context);
  const options = found?.options.map((name) =>
    name.info ? { label: name.label, boost: name.boost, info: () => helpView(name) } : name,
  );
  return found && options ? { from: found.from, options } : null;
};

export const cudaHelp = [
  autocompletion({ override: [ifNotIn(['LineComment', 'BlockComment', 'String'], listed)], icons: false }),
  helpOnHover,
];
