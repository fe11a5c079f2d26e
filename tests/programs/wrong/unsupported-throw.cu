int main() {
  try {
    throw 1;  // error unsupported: exception
  } catch (int) {
  }
}
