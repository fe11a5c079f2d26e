import { Unsupported } from '../labs/basics/errors';

const CAUSES = {
  'no-addon': {
    problem: "The lab's link to the NVIDIA driver is not built.",
    remedy:
      'Install a C++ compiler and Python (Debian and Ubuntu: build-essential and python3; Windows: the ' +
      'Visual Studio Build Tools), then run "npm start" again, or for an installed lab "npm rebuild lanelab".',
  },
  'no-driver': {
    problem: 'No NVIDIA driver was found.',
    remedy:
      'If this computer has an NVIDIA GPU, install driver 525 or later; in a container, pass the GPU in. ' +
      'The CUDA toolkit is not needed.',
  },
  'old-driver': {
    problem: 'The NVIDIA driver is too old for the lab.',
    remedy: 'Update to driver 525 or later.',
  },
  'broken-driver': {
    problem: 'The NVIDIA driver would not start.',
    remedy: 'Check that "nvidia-smi" works. After a driver update, restart the computer.',
  },
  'no-gpu': {
    problem: 'The NVIDIA driver sees no GPU.',
    remedy: 'Check that "nvidia-smi" lists one, and that CUDA_VISIBLE_DEVICES does not hide it.',
  },
};

/** Nothing can run on this computer's GPUs. It says what is missing, and how to get it. */
export class Unavailable extends Unsupported {
  readonly problem: string;
  readonly remedy: string;

  constructor(
    readonly code: keyof typeof CAUSES,
    readonly detail = '',
  ) {
    const { problem, remedy } = CAUSES[code];
    super(`${problem} ${remedy}`);
    this.problem = problem;
    this.remedy = remedy;
  }
}
