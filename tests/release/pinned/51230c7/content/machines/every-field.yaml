# It uses every key of the format except "assumed", which the class's imported machine has.
version: 1
name: Every field
summary: An invented machine that uses as much of the format as it can.
notes:
  - Its faults are on GPUs 2 to 4, so that GPUs 0 and 1 work.
system:
  os: linux
  cpu: Two invented CPUs
  driver: '580.65'
  virtual: false
  iommu: passthrough
  topologyHidden: false
  managedMemoryOff: false

nodes:
  - { number: 0, socket: 0, cpus: 16, memory: 64GiB, memoryBandwidth: 100, coreReadRate: 8, coreWriteRate: 9 }
  - { number: 2, socket: 1, cpus: 16, memory: 68719476736 }
socketBandwidth: 20

bridges:
  - { id: bridge0, node: 0, address: '0000:00' }
  - { id: bridge1, node: 1 }

switches:
  - { id: switch0, parent: bridge0, link: { generation: 4, width: 8 }, acsRedirect: false, address: '0000:01:00.0' }
  - { id: chipset, parent: bridge1, link: { generation: 3, width: 4 }, chipset: true, acsRedirect: true }

gpus:
  - parent: switch0
    address: '0000:03:00.0'
    link: &link
      generation: 4
      width: 16
      maxGeneration: 4
      maxWidth: 16
      slotGeneration: 4
      slotWidth: 16
      idleGeneration: 1
    card: &card
      name: An invented card
      multiprocessors: 84
      memory: 24GiB
      memoryBandwidth: 936
      cache: 6MiB
      copyEngines: 2
      computeCapability: 8.6
      integrated: false
      clock: 1700
      doubleRatio: 64
      powerLimit: 350
      slices: true
      managed: paging
  - { parent: switch0, link: *link, card: *card }
  - parent: chipset
    link: { generation: 2, width: 4, maxGeneration: 4, maxWidth: 16, slotGeneration: 4, slotWidth: 16 }
    card: *card
  - { parent: chipset, link: *link, card: *card }
  - parent: bridge1
    card: { name: An old card, multiprocessors: 6, memory: 2GiB, managed: limited }

nvlinks:
  - { ends: [gpu0, gpu1], count: 4, bandwidthEach: 14.06 }

peers:
  groups: [[0, 1], [2, 3]]
  refusal: chipset
  acrossSockets: 9.9
  stagingOverlap: false

faults:
  - { effect: zero, at: chipset, traffic: peer, path: engine, operation: write, from: gpu2, rate: 1.5 }
  - { effect: clock-cap, at: gpu3, clock: 600, reason: power-brake }
  - { effect: busy, at: gpu4, share: 0.5 }

defaults:
  host-copy: { size: 3MiB }

changes:
  move-card: { summary: Move GPU 1 off the switch., set: { gpus.1.parent: bridge0 } }
  mend: { summary: Remove the faults and the limits on peers., set: { faults: [], peers: null } }
  iommu-on: { summary: Let the IOMMU translate., set: { system.iommu: translating } }
  windows: { summary: Install Windows., set: { system.os: windows, system.iommu: 'off', peers.refusal: gpu } }
  wsl: { summary: Use WSL2., set: { system.os: wsl2, gpus.4.card.managed: none, peers.refusal: setting } }
  nvswitch:
    summary: Join GPUs 0 and 1 by an NVSwitch.
    set:
      nvlinks:
        - { ends: [gpu0, nvswitch], count: 6, bandwidthEach: 25 }
        - { ends: [gpu1, nvswitch], count: 6, bandwidthEach: 25 }
  more-faults:
    summary: Add every other kind of fault.
    set:
      faults:
        - { effect: flip-bit, at: gpu2, traffic: all }
        - { effect: drop, at: gpu2, path: kernel }
        - { effect: nan, at: gpu3, operation: read }
        - { effect: stale, at: gpu3 }
        - { effect: shift, at: gpu4 }
        - { effect: stall, at: chipset, traffic: peer }
        - { effect: slow, at: gpu4, rate: 0.5 }
        - { effect: clock-cap, at: gpu2, clock: 900, reason: power-cap }
        - { effect: clock-cap, at: gpu3, clock: 900, reason: hardware }
        - { effect: clock-cap, at: gpu4, clock: 900, reason: heat }
