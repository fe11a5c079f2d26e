// The timeline covers the whole run, so there is nothing to start or stop.
#pragma once

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
