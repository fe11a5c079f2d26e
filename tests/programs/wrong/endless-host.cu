int main() {
  for (;;) {}  // error too-much-work: host’s loops
}
