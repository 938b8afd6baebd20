#include <stdlib.h>

int main(void) { return !malloc(sizeof(long)); }
