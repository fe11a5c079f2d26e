import { standInEnv } from '../support/stand-in';
import { link, sysfsTree } from '../support/sysfs';

/** The environment of an invented computer with three of the stand-in's GPUs, and a translating IOMMU. */
export function standInComputer() {
  const gpu = { ...link(5, 16), 'iommu_group/type': 'DMA-FQ' };
  const devices = { '00:01.0 a1:00.0': gpu, '00:02.0 a2:00.0': gpu, '00:03.0 a3:00.0': gpu };
  return { ...standInEnv, STAND_IN_GPUS: '3', LANELAB_SYSTEM_ROOT: sysfsTree({ devices }) };
}
