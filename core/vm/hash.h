/* Hashing with other parameters than vm_hash's. */
#pragma once

#include "core/vm/vm.h"

/* As OCaml's Hashtbl.seeded_hash_param: it mixes in so many leaves, found among so many parts, of at most 256. */
Value vm_hash_with(Vm *vm, Value value, int64_t most_leaves, int64_t most_parts, uint32_t seed);
