import { z } from 'zod';

/** `via` is the host memory that a staged copy stops at. */
export const route = z.object({ from: z.string(), to: z.string(), via: z.string().optional() });
