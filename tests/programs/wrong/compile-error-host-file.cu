#include "/etc/passwd"  // error compile-error: not found

int main() {}
