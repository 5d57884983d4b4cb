/* What Npy and Npz share. */
#pragma once

#include "core/formats/file.h"
#include "core/library/handles.h"

/* Reads an open npy file as a new vector, which is rooted. False if it recorded a failure. */
bool npy_load_vector(Vm *vm, File *file, const Kind *kind, Value *vector);
