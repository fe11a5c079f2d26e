#include <cstdio>

int main() {
  for (int i = 0;; i++) printf("line %d\n", i);  // error too-much-work: prints more
}
