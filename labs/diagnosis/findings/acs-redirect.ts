import { allGpus, canPeer } from '../../machine/abilities';
import { pairsOf } from '../../machine/path-classes';
import { gpuId } from '../../machine/topology';
import { defineFinding } from '../definition/finding';
import { observationsOf } from '../definition/observations';
import { gpuList } from '../definition/phrases';

const MAX_PORTS_NAMED = 4;

export default defineFinding({
  advice: {
    'acs-redirect': {
      title: 'ACS sends peer traffic by way of the CPU',
      causes: ['The firmware or the kernel turned it on, as they do along with the IOMMU.'],
      next: 'Run "lanelab run peer-verify" and "peer-matrix" on GPUs under that switch.',
      remedy: 'On bare metal, turn ACS off in the firmware or with setpci.',
      cost: 'Devices are less isolated, and virtual machines need it.',
      lesson: 'trust-but-verify',
    },
  },

  inMachine(topology) {
    const { machine } = topology;
    const redirecting = machine.switches.filter(({ acsRedirect }) => acsRedirect);
    return redirecting.flatMap(({ id }) => {
      const gpusBelow = allGpus(machine).filter((gpu) => topology.ancestry(gpuId(gpu)).includes(id));
      if (!pairsOf(gpusBelow).some(([a, b]) => canPeer(machine, a, b))) return [];
      const message = `${topology.part(id).name} redirects peer requests upwards, and ${gpuList(gpusBelow)} are peers under it.`;
      return [{ code: 'acs-redirect', severity: 'warning', message, parts: [id] }];
    });
  },

  inPaste(paste) {
    // Redirection on a root port changes nothing, since that traffic has reached the CPU anyway.
    const ports = observationsOf(paste, 'redirecting-port').filter(
      ({ portType }) => portType === undefined || portType === 'Downstream Port',
    );
    if (ports.length === 0) return [];

    const howMany = ports.length === 1 ? 'a port' : `${ports.length} ports`;
    const addresses = ports.flatMap(({ address }) => address ?? []).slice(0, MAX_PORTS_NAMED);
    const which = addresses.length > 0 ? ` (${addresses.join(', ')})` : '';
    const message = `ACSCtl shows redirection on ${howMany}${which}. If GPUs share a switch with such ports, their traffic goes by way of the CPU.`;
    return [{ code: 'acs-redirect', severity: 'warning', message }];
  },
});
