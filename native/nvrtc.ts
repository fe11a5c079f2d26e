// NVRTC, which compiles a program's device code for a real GPU. It is loaded at run time, like the driver.
import { messageOf, Unsupported } from '../labs/basics/errors';
import type { DeviceSource } from '../labs/programs/definition/program';
import { cString, fromCString, type Addon, type Argument, type Library } from './addon';
import { findNvrtc } from './find-nvrtc';

const OLDEST_MAJOR = 12;
/** A constexpr function counts as device code, as it does in the sandbox. */
const OPTIONS = ['--std=c++17', '--device-as-default-execution-space'];
const MAX_LOG = 300;

export interface DeviceCode {
  /** For cuModuleLoadData. */
  image: Buffer;
  /** The name in the image of each kernel and variable, by its name in the sandbox. */
  names: Map<string, string>;
}

function howToGet(driverMajor: number): string {
  const wheel = driverMajor > OLDEST_MAJOR ? 'nvidia-cuda-nvrtc' : 'nvidia-cuda-nvrtc-cu12';
  return (
    `Kernels are compiled for a GPU by NVRTC, and the lab found none that suits this driver. Get it with "pip install ${wheel}" or ` +
    '"conda install -c conda-forge cuda-nvrtc", and start the lab in that environment. PyTorch and the CUDA toolkit bring it too.'
  );
}

export class Nvrtc {
  private constructor(
    private readonly addon: Addon,
    private readonly library: Library,
  ) {}

  /** A driver loads only what an NVRTC of its own major version or an earlier one has made. */
  static open(addon: Addon, driverMajor: number): Nvrtc {
    let failure = '';
    for (const { path, builtIns } of findNvrtc().filter(
      ({ major }) => major >= OLDEST_MAJOR && major <= driverMajor,
    )) {
      try {
        for (const library of builtIns) addon.loadNvrtc(library);
        return new Nvrtc(addon, addon.loadNvrtc(path));
      } catch (error) {
        failure = ` (${messageOf(error)})`;
      }
    }
    throw new Unsupported(howToGet(driverMajor) + failure);
  }

  /** `architecture` is a compute capability times ten. For a GPU that is newer than NVRTC, the driver finishes the job. */
  compile({ text, expressions }: DeviceSource, architecture: number): DeviceCode {
    const nearest = this.architectures().findLast((known) => known <= architecture);
    if (!nearest)
      throw new Unsupported(
        'This NVRTC no longer compiles for a GPU as old as this one. NVRTC 12 goes back further.',
      );
    const format = nearest === architecture ? 'CUBIN' : 'PTX';
    const target = `--gpu-architecture=${format === 'CUBIN' ? 'sm' : 'compute'}_${nearest}`;

    const program = this.number((out) =>
      this.call('nvrtcCreateProgram', out, cString(text), cString('program.cu'), 0, 0n, 0n),
    );
    for (const expression of Object.values(expressions))
      this.call('nvrtcAddNameExpression', program, cString(expression));
    // Buffers of their own, since a small one may move.
    const options = [...OPTIONS, target].map(
      (option) => new Uint8Array(new Uint8Array(cString(option)).buffer),
    );
    const pointers = BigUint64Array.from(options, (option) => this.addon.addressOf(option));
    if (this.library.nvrtcCompileProgram?.(program, options.length, pointers) !== 0)
      throw this.refusal(program);

    const names = Object.entries(expressions).map(([symbol, expression]) => {
      const name = this.number((out) => this.call('nvrtcGetLoweredName', program, cString(expression), out));
      return [symbol, this.addon.textAt(name)] as const;
    });
    return { image: this.fetch(program, format), names: new Map(names) };
  }

  private architectures(): number[] {
    const count = new Int32Array(1);
    this.call('nvrtcGetNumSupportedArchs', count);
    const architectures = new Int32Array(count[0] ?? 0);
    this.call('nvrtcGetSupportedArchs', architectures);
    return [...architectures];
  }

  private refusal(program: bigint): Unsupported {
    const firstError = /error: .*/
      .exec(fromCString(this.fetch(program, 'ProgramLog')))?.[0]
      .slice(0, MAX_LOG);
    return new Unsupported(
      `NVRTC, which compiles its kernels for a GPU, refused them (${firstError ?? 'with no message'}). Kernels can use no more of the C++ library there than its maths.`,
    );
  }

  private fetch(program: bigint, what: 'CUBIN' | 'PTX' | 'ProgramLog'): Buffer {
    const bytes = Buffer.alloc(
      Number(this.number((out) => this.call(`nvrtcGet${what}Size`, program, out))) + 1,
    );
    this.call(`nvrtcGet${what}`, program, bytes);
    return bytes;
  }

  /** A handle, an address or a size that a call gives through a pointer. */
  private number(call: (out: BigUint64Array) => void): bigint {
    const out = new BigUint64Array(1);
    call(out);
    return out[0] ?? 0n;
  }

  private call(name: string, ...args: Argument[]): void {
    const status = this.library[name]?.(...args);
    if (status !== 0)
      throw new Unsupported(`${name} failed, with NVRTC's error ${status ?? 'of having no such function'}.`);
  }
}
