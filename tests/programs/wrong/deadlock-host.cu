int main() {
  int* flag;
  cudaMallocHost(&flag, sizeof(int));
  *flag = 0;
  while (*(volatile int*)flag == 0) {}  // error deadlock: nothing that has been queued
}
