/* Stepping over what means nothing in a user's PTX or GLSL, which both have C's comments. */
#pragma once

/* The first character from there on that is neither white space nor in a comment. */
const char *gpu_skip_blanks(const char *at);
