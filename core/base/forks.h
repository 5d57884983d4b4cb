/* Living on in the child of a fork, which a host program may make at any moment. The child has none of the threads. */
#pragma once

#include <stdbool.h>

/* Before the first session of a guest. Children then inherit all its memory, and are counted. */
void forks_expect(void);
bool forks_are_expected(void);
/* It is greater in a child than in its parent. */
unsigned forks_generation(void);
