/* The `isarek` command of the wheel and the bundle, where the whole program is in the library so that there is one copy
 * of LLVM. This finds the library from the command's own place, and runs it.
 *
 * A run path could not do that, since the folder of a wheel's package depends on the version of Python. Opening the
 * library also keeps the symbols of those that come with it apart from a GPU driver's, which may use other versions. */
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From the folder above bin/: in the bundle, in a Python environment, and after `pip install --target`. Two Pythons may
 * share that folder, so the file's name holds the version. */
#define PLACES "{lib,lib*/python3*/*-packages/isarek/lib,isarek/lib}/libisarek-" ISAREK_VERSION ".so"

typedef int Main(int argc, char **argv);

/* False if the path of this executable is unknown. The prefix is made a pattern that matches only itself. */
static bool find_pattern(char pattern[static 2 * PATH_MAX + sizeof "/../" PLACES]) {
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return false;
    const char *end = strrchr(self, '/');
    for (const char *at = self; at < end; at++) {
        if (strchr("\\*?[]{},", *at))
            *pattern++ = '\\';
        *pattern++ = *at;
    }
    memcpy(pattern, "/../" PLACES, sizeof "/../" PLACES);
    return true;
}

int main(int argc, char **argv) {
    char pattern[2 * PATH_MAX + sizeof "/../" PLACES];
    if (!find_pattern(pattern)) {
        perror("isarek: cannot find its library without /proc/self/exe");
        return EXIT_FAILURE;
    }
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
        fprintf(stderr, "isarek: its library is not at %s\nLink to this command; do not copy or move it.\n", pattern);
        return EXIT_FAILURE;
    }
    void *library = dlopen(found.gl_pathv[0], RTLD_LAZY | RTLD_LOCAL);
    globfree(&found);
    Main *run = library ? (Main *)dlsym(library, "isarek_main") : NULL;
    if (!run) {
        fprintf(stderr, "isarek: %s\n", dlerror());
        return EXIT_FAILURE;
    }
    return run(argc, argv);
}
