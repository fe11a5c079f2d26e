// simpleP2P, from NVIDIA's CUDA samples.
import { GiB } from '../basics/units';
import type { Finding, Measurement } from '../result/result';
import { noteGpu, padded, type ParsedGpu, type ParsedOutput, type Reader } from './parsed-output';

const CLAIM =
  /Peer(?:-to-Peer \(P2P\))? access from (.{1,100}?) \(GPU(\d{1,3})\) -> (.{1,100}?) \(GPU(\d{1,3})\) ?: ?(Yes|No)/;
const RATE = /between GPU(\d{1,2}) and GPU(\d{1,2}): (\d{1,6}\.\d{1,4}) ?GB\/s/;
const ERROR = /Verification error @ element (\d{1,12}): val = (\S{1,30}), ref = (\S{1,30})/;

export const readSimpleP2p: Reader = (lines) => {
  const first = (pattern: RegExp) => pattern.exec(lines.find((line) => pattern.test(line)) ?? '');
  const gpus: ParsedGpu[] = [];
  const claims: ParsedOutput['claims'] = [];
  for (const line of lines) {
    const [, fromName, from, toName, to, answer] = CLAIM.exec(line) ?? [];
    if (!answer) continue;
    noteGpu(gpus, Number(from), { name: fromName });
    noteGpu(gpus, Number(to), { name: toName });
    claims.push([Number(from), Number(to), answer === 'Yes']);
  }
  const error = first(ERROR);
  const rate = first(RATE);
  if (claims.length === 0 && !error && !rate && !first(/simpleP2P(\.exe)?\] - Starting/)) return [];

  const findings: Finding[] = [];
  if (error) {
    const message = `simpleP2P read a peer's memory from a kernel, and element ${error[1]} was ${error[2]} where ${error[3]} was sent. CUDA reported no error.`;
    findings.push({ code: 'corrupt-transfer', severity: 'fault', message });
  }
  const measurements: Measurement[] = [];
  const [from = 0, to = 0, printed = 0] = rate?.slice(1).map(Number) ?? [];
  if (rate) {
    // It divides by 1024³ and calls that GB/s.
    const figure = (printed * GiB) / 1e9;
    const subject = {
      name: 'peer-copy',
      title: 'peer copy, in alternating directions',
      labels: { from, to },
      unit: 'GB/s',
    };
    measurements.push(error ? { ...subject, value: null, apparent: figure } : { ...subject, value: figure });
  }
  const count = Math.max(
    Number(first(/CUDA-capable device count: (\d{1,4})/)?.[1] ?? 0),
    rate ? Math.max(from, to) + 1 : 0,
  );
  const verified = !error && Boolean(first(/^Test passed/));
  return [
    {
      format: 'simple-p2p',
      order: 'cuda',
      gpus: padded(gpus, count),
      claims,
      measurements,
      findings,
      verified,
    },
  ];
};
