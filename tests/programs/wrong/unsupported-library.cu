#include <thrust/device_vector.h>  // error unsupported: thrust/device_vector.h

int main() {}
