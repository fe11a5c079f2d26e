// A ring of three parts, on as many devices as there are. It prints the same on any number.
#include <cstdio>

const int PARTS = 3, N = 1 << 14, BYTES = N * sizeof(int);
__device__ int launches;

__global__ void step(const int* in, int* out, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + amount;
  if (i == 0) launches++;
}

int main() {
  int count, device[PARTS], *own[PARTS], *inbox[PARTS], last;
  cudaStream_t stream[PARTS];
  cudaEvent_t done[PARTS];
  cudaGetDeviceCount(&count);
  for (int part = 0; part < PARTS; part++) {
    device[part] = part % count;
    cudaSetDevice(device[part]);
    cudaMalloc(&own[part], BYTES);
    cudaMalloc(&inbox[part], BYTES);
    cudaMemset(own[part], 0, BYTES);
    cudaStreamCreateWithFlags(&stream[part], cudaStreamNonBlocking);
    cudaEventCreate(&done[part]);
    cudaDeviceSynchronize();
  }

  for (int turn = 1; turn <= 2 * PARTS; turn++) {
    const int part = turn % PARTS, before = (turn - 1) % PARTS;
    int direct = device[part] == device[before];
    cudaSetDevice(device[part]);
    cudaStreamWaitEvent(stream[part], done[before]);
    if (!direct && turn > PARTS) {
      cudaDeviceCanAccessPeer(&direct, device[part], device[before]);
      if (direct && cudaDeviceEnablePeerAccess(device[before], 0) == cudaErrorPeerAccessAlreadyEnabled) cudaGetLastError();
    }
    if (!direct) cudaMemcpyPeerAsync(inbox[part], device[part], own[before], device[before], BYTES, stream[part]);
    step<<<N / 256, 256, 0, stream[part]>>>(direct ? own[before] : inbox[part], own[part], turn);
    cudaEventRecord(done[part], stream[part]);
  }

  // These two order themselves against the devices' other work.
  cudaMemcpyPeer(inbox[1], device[1], own[0], device[0], BYTES);
  cudaMemcpy(inbox[2], inbox[1], BYTES, cudaMemcpyDeviceToDevice);
  cudaSetDevice(device[2]);
  cudaMemcpy(&last, inbox[2] + N - 1, sizeof last, cudaMemcpyDeviceToHost);

  int total = 0;
  for (int i = 0; i < count && i < PARTS; i++) {
    int here;
    cudaSetDevice(i);
    cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(&here, launches, sizeof here);
    total += here;
  }
  printf("%d after %d launches\n", last, total);
  return cudaGetLastError();
}
