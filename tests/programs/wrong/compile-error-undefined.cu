void elsewhere(int);

int main() {
  elsewhere(1);  // error compile-error: never defined
}
