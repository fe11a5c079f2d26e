template <int N>
struct Deeper {
  static const int value = Deeper<N + 1>::value;  // error compile-error: depth
};

int main() { return Deeper<0>::value; }
