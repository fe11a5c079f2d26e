__managed__ int x;  // error unsupported: __managed__

int main() {}
