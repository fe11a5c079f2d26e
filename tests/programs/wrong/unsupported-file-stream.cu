#include <fstream>

int main() {
  std::ifstream file("/etc/passwd");  // error unsupported: file
}
