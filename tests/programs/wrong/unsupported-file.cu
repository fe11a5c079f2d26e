#include <cstdio>

int main() {
  return fopen("/etc/passwd", "r") != nullptr;  // error unsupported: file
}
