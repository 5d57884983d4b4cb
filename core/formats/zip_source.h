/* A File as libzip's source of an archive, so that archives share the interrupts and the atomic saves of all files. */
#pragma once

#include "core/formats/file.h"

#include <zip.h>

/* The file is open or, for a new archive, created. NULL if a failure was recorded. */
zip_t *zip_open_file(File *file, bool is_new);
/* Records libzip's error, unless the file has its own. It gives false. */
bool zip_fail(File *file, zip_error_t *error);
