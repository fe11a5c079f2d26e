__global__ void lane(unsigned* x) {
  asm("mov.u32 %0, %%laneid;" : "=r"(*x));  // error unsupported: assembly
}

int main() {}
