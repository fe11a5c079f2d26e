// Whether a PCIe link gives less than the device at its end can take.
import type { PcieLink } from './schema';

export const isNarrowerThanDevice = ({ width, maxWidth = width }: PcieLink) => width < maxWidth;

export const isSlowerThanDevice = ({ generation, maxGeneration = generation }: PcieLink) =>
  generation < maxGeneration;

export const isHeldBack = (link: PcieLink) => isNarrowerThanDevice(link) || isSlowerThanDevice(link);
