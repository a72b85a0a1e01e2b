/* As little of a C runtime as the test programs need, since Visual C++'s own is not at hand. */
int __cdecl printf(const char *format, ...);
#define fprintf(stream, ...) printf(__VA_ARGS__)
