// The C++ library, the clocks and NVTX.
#include <nvtx3/nvToolsExt.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

using namespace std;

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const vector<T>& values) : count(values.size()) {
    if (cudaMalloc(&data, count * sizeof(T)) != cudaSuccess) throw runtime_error("no memory");
    cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~DeviceArray() { cudaFree(data); }

  vector<T> toHost() const {
    vector<T> values(count);
    cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }

  T* data;
  size_t count;
};

__global__ void transform(float* values, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = min(floor(sqrt(values[i])), 25.0f);
}

int main(int argc, char** argv) try {
  mt19937 random(5263);
  vector<float> values(1000);
  generate(values.begin(), values.end(), [&] { return random() % 900; });

  const auto before = chrono::steady_clock::now();
  const double start = omp_get_wtime();
  nvtxRangePushA("roots");
  auto array = make_unique<DeviceArray<float>>(values);
  ::transform<<<4, 256>>>(array->data, array->count);
  values = array->toHost();
  nvtxRangePop();
  usleep(2000);
  const chrono::duration<double> taken = chrono::steady_clock::now() - before;

  sort(values.begin(), values.end());
  map<int, int> counts;
  for (float value : values) counts[int(value) / 10]++;
  ostringstream text;
  for (auto [tens, count] : counts) text << tens << ':' << count << ' ';
  cout << text.str() << fixed << setprecision(2) << accumulate(values.begin(), values.end(), 0.0) << endl;
  cout << boolalpha << (taken.count() >= 0.002) << ' ' << (omp_get_wtime() - start >= 0.002) << ' ' << max(argc, 1) << '\n';
} catch (const exception& error) {
  cerr << error.what() << endl;
  return 1;
}
