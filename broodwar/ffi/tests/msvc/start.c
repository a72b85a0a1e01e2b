/* The entry point of a program that has only msvcrt.dll. */
int __cdecl __getmainargs(int *count, char ***arguments, char ***environment, int expand, int *mode);
void __cdecl exit(int code);
int __cdecl main(int count, char **arguments);

int _fltused;

void __cdecl start(void) {
    int count, mode = 0;
    char **arguments, **environment;
    __getmainargs(&count, &arguments, &environment, 0, &mode);
    exit(main(count, arguments));
}
