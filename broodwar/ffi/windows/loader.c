/* The import library. A bot's DLL lies in bwapi-data/AI, where Windows does not look for what it
 * depends on, so each function here finds tempi_mining.dll itself on its first call.
 *
 * It uses no C runtime, and so links with every compiler and every runtime.
 */
#include "tempi.h"

#define DLL "tempi_mining.dll"
#define PATH_ROOM 1000
#define FROM_ADDRESS_UNCOUNTED 6

typedef unsigned short Wide;
typedef void (*Function)(void);

__declspec(dllimport) int __stdcall GetModuleHandleExW(unsigned long flags, const void *address, void **module);
__declspec(dllimport) unsigned long __stdcall GetModuleFileNameW(void *module, Wide *path, unsigned long room);
__declspec(dllimport) void *__stdcall LoadLibraryW(const Wide *path);
__declspec(dllimport) Function __stdcall GetProcAddress(void *module, const char *name);

static const Wide name[] = L"" DLL;
static void *volatile library;
/* Why the last function could not be found, until tempi_last_error tells it. */
static const char *volatile problem;

static void *load_beside_caller(void) {
    Wide path[PATH_ROOM + sizeof name / sizeof *name];
    void *caller;
    if (!GetModuleHandleExW(FROM_ADDRESS_UNCOUNTED, name, &caller)) return 0;
    unsigned long end = GetModuleFileNameW(caller, path, PATH_ROOM);
    while (end > 0 && path[end - 1] != '\\') end--;
    for (unsigned i = 0; i < sizeof name / sizeof *name; i++) path[end + i] = name[i];
    return LoadLibraryW(path);
}

/* Threads may race here, since they all store the same values. */
static Function find(Function volatile *found, const char *function) {
    if (*found) return *found;
    if (!library) library = load_beside_caller();
    if (!library) library = LoadLibraryW(name);
    *found = library ? GetProcAddress(library, function) : 0;
    if (!*found)
        problem = library ? DLL " is older than the tempi.h that this bot was built with"
                          : DLL " cannot be loaded: put the one of the bot's bitness beside the bot";
    return *found;
}

/* `missing` is what the function returns if there is none to call. */
#define FORWARD(type, function, parameters, arguments, missing)            \
    type TEMPI_CALL function parameters {                                             \
        static Function volatile found;                                    \
        __typeof__(&function) real = (__typeof__(&function))find(&found, #function); \
        return real ? real arguments : missing;                            \
    }

const char *TEMPI_CALL tempi_last_error(void) {
    static Function volatile found;
    const Function real = find(&found, "tempi_last_error");
    const char *own = problem;
    problem = 0;
    return own || !real ? own : ((const char *(*)(void))real)();
}

#include "functions.inc"
