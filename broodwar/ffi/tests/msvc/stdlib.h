#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
int __cdecl atoi(const char *text);
