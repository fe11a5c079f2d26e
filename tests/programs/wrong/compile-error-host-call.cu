int helper() { return 1; }

__global__ void fill(int* x) {
  *x = helper();  // error compile-error: __host__ function
}

int main() {}
