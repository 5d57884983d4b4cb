/* A profile as tables: each kernel's source, with what a GPU would spend on each line. */
#pragma once

#include "core/base/sink.h"
#include "core/runtime/profile.h"

/* Fills in the text and the HTML. */
void profile_table(const Profile *profile, Bundle *bundle);
