/* Opening Vulkan's loader. */
#include "backends/vulkan/loader.h"

#include "backends/gpu/library.h"

#include <pthread.h>

VulkanLoader vk;
static Buffer failure;

static const LibrarySymbol symbols[] = {
#define VULKAN_SYMBOL(name) {"vk" #name, offsetof(VulkanLoader, name)},
    VULKAN_FUNCTIONS(VULKAN_SYMBOL)
#undef VULKAN_SYMBOL
};

static void load(void) {
    static const Library library = {.file = "libvulkan.so.1",
                                    .title = "Vulkan loader",
                                    .symbols = symbols,
                                    .symbol_count = COUNT_OF(symbols),
                                    .is_interposable = true};
    library_load(&library, &vk, &failure);
}

bool vulkan_load(Buffer *absence) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (failure.length > 0)
        buffer_puts(absence, failure.data);
    return failure.length == 0;
}
