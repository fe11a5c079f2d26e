int main(int argc, char**) {
  int* values = (int*)malloc(1000 * sizeof(int));  // other
  for (int i = 0; i <= 999 + argc; i++) values[i] = i;  // error out-of-bounds: index 1000 of values
  return values[argc] - 1;
}
