int deeper(int n) {
  return deeper(n + 1) + 1;  // error too-much-work: stack
}

int main() { return deeper(0); }
