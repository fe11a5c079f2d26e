// A canvas on which one shader draws many small squares, over whatever the page has behind it.
import { openDevice } from './adapter';

export class SquareRenderer {
  private readonly buffers: GPUBuffer[] = [];
  private bindings?: GPUBindGroup;

  private constructor(
    readonly device: GPUDevice,
    private readonly context: GPUCanvasContext,
    private readonly pipeline: GPURenderPipeline,
  ) {}

  static async open(canvas: HTMLCanvasElement, code: string): Promise<SquareRenderer> {
    const { device } = await openDevice(navigator.gpu);
    const context = canvas.getContext('webgpu') as GPUCanvasContext;
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device, format, alphaMode: 'premultiplied' });
    const module = device.createShaderModule({ code });
    const over = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' } as const;
    const pipeline = await device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format, blend: { color: over, alpha: over } }] },
      primitive: { topology: 'triangle-strip' },
    });
    return new SquareRenderer(device, context, pipeline);
  }

  /** Each array is bound in turn. Resolves when the picture is made, so that a slow GPU is never flooded. */
  draw(squares: number, ...arrays: number[][]): Promise<unknown> {
    const { device, buffers, pipeline } = this;
    arrays.forEach((array, binding) => this.upload(binding, Float32Array.from(array)));
    this.bindings ??= device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
    });

    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        { view: this.context.getCurrentTexture().createView(), loadOp: 'clear', storeOp: 'store' },
      ],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.bindings);
    pass.draw(4, squares);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return device.queue.onSubmittedWorkDone();
  }

  /** A buffer is made anew when its size changes, and then the bind group must be too. */
  private upload(binding: number, values: Float32Array<ArrayBuffer>): void {
    let buffer = this.buffers[binding];
    if (buffer?.size !== values.byteLength) {
      buffer?.destroy();
      buffer = this.device.createBuffer({
        size: values.byteLength,
        usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
      });
      this.buffers[binding] = buffer;
      this.bindings = undefined;
    }
    this.device.queue.writeBuffer(buffer, 0, values);
  }
}
