#pragma once

extern "C" {
/// Starts a named range, which the timeline shows.
int nvtxRangePushA(const char* name);
/// Ends the latest range.
int nvtxRangePop();
/// Marks one moment on the timeline.
void nvtxMarkA(const char* name);
}

#define nvtxRangePush nvtxRangePushA
#define nvtxMark nvtxMarkA
