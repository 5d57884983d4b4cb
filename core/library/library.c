/* The table of library modules. */
#include "core/library/library.h"

/* Each is defined beside its builtins. */
extern const LibraryModule operators_module;
extern const LibraryModule vector_module;
extern const LibraryModule device_module;
extern const LibraryModule execute_module;
extern const LibraryModule kernel_module;
extern const LibraryModule display_module;
extern const LibraryModule pictures_module;
extern const LibraryModule npy_module;
extern const LibraryModule png_module;
extern const LibraryModule csv_module;
extern const LibraryModule maths_constants_module;
extern const LibraryModule maths_exp_module;
extern const LibraryModule maths_trig_module;
extern const LibraryModule maths_rand_module;
extern const LibraryModule rand_module;

static const LibraryModule *const modules[] = {
    &operators_module,
    &vector_module,
    &device_module,
    &execute_module,
    &kernel_module,
    &display_module,
    &pictures_module,
    &npy_module,
    &png_module,
    &csv_module,
    &maths_constants_module,
    &maths_exp_module,
    &maths_trig_module,
    &maths_rand_module,
    &rand_module,
};

const LibraryModule *library_module_at(size_t index) {
    return index < COUNT_OF(modules) ? modules[index] : NULL;
}
