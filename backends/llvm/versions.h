/* What differs between the releases of LLVM, from 15 on. No other file asks which one it is built with. */
#pragma once

#include <llvm/Config/llvm-config.h>

/* CodeGenPrepare starts again after each change, which takes time quadratic in a kernel's length, unless it is told
 * that every function is huge. */
#if LLVM_VERSION_MAJOR >= 16
#define LLVM_OPTIONS "-cgpp-huge-func=0"
#else
#define LLVM_OPTIONS
#endif

/* instcombine now runs once, and by default aborts if that was not enough. Alignments, which it used to infer, have a
 * pass of their own. */
#if LLVM_VERSION_MAJOR >= 18
#define LLVM_INSTCOMBINE "instcombine<no-verify-fixpoint>"
#define LLVM_THEN_INFER_ALIGNMENT ",infer-alignment"
#else
#define LLVM_INSTCOMBINE "instcombine"
#define LLVM_THEN_INFER_ALIGNMENT ""
#endif

enum {
    /* Whether a new JIT finds the C library, which stands in for the instructions that a processor lacks. */
    LLVM_JIT_SEES_PROCESS = LLVM_VERSION_MAJOR >= 18,
    /* Whether PTX's directives for a kernel are its attributes, and not the module's nvvm.annotations. */
    LLVM_HAS_NVVM_ATTRIBUTES = LLVM_VERSION_MAJOR >= 21,
    /* Whether llvm.masked.load, gather and store take their alignment as an argument. */
    LLVM_MASKED_TAKES_ALIGNMENT = LLVM_VERSION_MAJOR < 22,
};
