// The shaders that a lesson can ask a learner to write. web/webgpu/tasks runs and checks them.
export const SHADER_TASKS = ['copy', 'stride', 'check', 'sum'] as const;

export type ShaderTask = (typeof SHADER_TASKS)[number];
