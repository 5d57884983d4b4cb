/* One pass over a module's instructions, in which names and decorations come before types, and types before uses. */
#include "backends/vulkan/spirv.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MAX_BINDINGS = 512 };

/* Its first word holds its length and its opcode. */
typedef const uint32_t *Instruction;

typedef struct Id {
    Instruction definition;
    uint32_t set, binding;
    bool is_buffer_block, is_block_size;
    uint64_t size; /* of a type, without padding */
} Id;

typedef struct Reader {
    const ForeignCode *code;
    Id *ids;
    LIST(Instruction) member_facts; /* OpMemberName and OpMemberDecorate */
    uint32_t entry, constants;      /* the function's id, and that of the push constants' type; or 0 */
    KernelNames entries;
    Signature *signature;
    SpirvNeeds *needs;
    Diag *diag;
} Reader;

static SpvOp op_of(Instruction instruction) {
    return instruction ? instruction[0] & SpvOpCodeMask : SpvOpNop;
}

static uint32_t length_of(Instruction instruction) {
    return instruction[0] >> SpvWordCountShift;
}

static Instruction definition_of(const Reader *reader, uint32_t id) {
    return reader->ids[id].definition;
}

/* A specialisation constant has its default, and one that is computed from others counts as 0. */
static uint32_t constant_value(const Reader *reader, uint32_t id) {
    Instruction constant = definition_of(reader, id);
    return constant ? constant[3] : 0;
}

static void read_type(Reader *reader, Instruction type) {
    Id *ids = reader->ids, *id = &ids[type[1]];
    id->definition = type;
    switch (op_of(type)) {
    case SpvOpTypeBool: id->size = 4; break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: id->size = type[2] / 8; break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: id->size = ids[type[2]].size * type[3]; break;
    case SpvOpTypeArray: id->size = ids[type[2]].size * constant_value(reader, type[3]); break;
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < length_of(type); i++)
            id->size += ids[type[i]].size;
        break;
    default: break;
    }
    id->size = MIN(id->size, UINT32_MAX);
}

static const char *type_name(const Reader *reader, Instruction type) {
    Arena *arena = &reader->signature->arena;
    switch (op_of(type)) {
    case SpvOpTypeInt:
        return type[2] == 32 ? type[3] ? "int" : "uint" : arena_printf(arena, "%sint%u_t", type[3] ? "" : "u", type[2]);
    case SpvOpTypeFloat: return type[2] == 32 ? "float" : type[2] == 64 ? "double" : "float16_t";
    case SpvOpTypeVector:
        return arena_printf(arena, "%s%u", type_name(reader, definition_of(reader, type[2])), type[3]);
    case SpvOpTypeStruct: return "struct";
    default: return "array";
    }
}

/* The word after the member's number, or after the decoration, in the fact with that opcode. NULL if there is none. */
static const uint32_t *member_fact(const Reader *reader, SpvOp op, uint32_t type, uint32_t member) {
    for (size_t i = 0; i < reader->member_facts.count; i++) {
        Instruction fact = reader->member_facts.items[i];
        if (op_of(fact) == op && fact[1] == type && fact[2] == member)
            return fact + (op == SpvOpMemberName ? 3 : 4);
    }
    return NULL;
}

static const char *member_name(const Reader *reader, Instruction block, uint32_t member, const char *otherwise) {
    const char *name = (const char *)member_fact(reader, SpvOpMemberName, block[1], member);
    return name && *name ? name : otherwise;
}

static const Kind *kind_of_type(const Reader *reader, Instruction type) {
    if (op_of(type) == SpvOpTypeVector)
        type = definition_of(reader, type[2]);
    if ((op_of(type) != SpvOpTypeInt && op_of(type) != SpvOpTypeFloat) || type[2] < 32)
        return NULL;
    if (op_of(type) == SpvOpTypeFloat)
        return kind_number(type[2] == 32 ? SCALAR_FLOAT32 : SCALAR_FLOAT64);
    return kind_number(type[2] == 32 ? SCALAR_INT32 : SCALAR_INT64);
}

/* A block that is just one array says what its elements are. */
static ForeignParameter describe_buffer(const Reader *reader, Instruction block, uint32_t binding) {
    Arena *arena = &reader->signature->arena;
    const char *place = arena_printf(arena, "at binding %u", binding);
    Instruction array = block && length_of(block) == 3 ? definition_of(reader, block[2]) : NULL;
    if (!array || (op_of(array) != SpvOpTypeRuntimeArray && op_of(array) != SpvOpTypeArray))
        return (ForeignParameter){.declaration = arena_printf(arena, "buffer %s", place), .takes = TAKES_VECTOR};
    Instruction element = definition_of(reader, array[2]);
    return (ForeignParameter){.declaration = arena_printf(arena, "%s %s[] %s", type_name(reader, element),
                                                          member_name(reader, block, 0, ""), place),
                              .takes = TAKES_VECTOR,
                              .element = kind_of_type(reader, element)};
}

/* A binding that the shader skips still takes a vector. One that it declares twice takes any. */
static bool read_resource(Reader *reader, const Id *variable, SpvStorageClass storage, Instruction type) {
    Signature *signature = reader->signature;
    bool is_storage = op_of(type) == SpvOpTypeStruct &&
                      (storage == SpvStorageClassStorageBuffer || reader->ids[type[1]].is_buffer_block);
    if (!is_storage || variable->set != 0 || variable->binding >= MAX_BINDINGS) {
        diag_error(reader->diag, NO_SPAN, "no launch can pass what %s declares at set %u, binding %u",
                   reader->code->origin, variable->set, variable->binding);
        diag_note(reader->diag, "vectors are storage buffers in set 0, at bindings below %d", MAX_BINDINGS);
        diag_hint(reader->diag, "declare numbers in a `layout(push_constant) uniform` block");
        return false;
    }
    while (signature->parameters.count <= variable->binding) {
        ForeignParameter skipped = describe_buffer(reader, NULL, signature->parameters.count);
        LIST_PUSH(&signature->arena, &signature->parameters, skipped);
    }
    ForeignParameter *parameter = &signature->parameters.items[variable->binding];
    *parameter = describe_buffer(reader, parameter->element ? NULL : type, variable->binding);
    return true;
}

static bool read_variable(Reader *reader, Instruction variable) {
    uint32_t type = definition_of(reader, variable[1])[3];
    switch (variable[3]) {
    case SpvStorageClassWorkgroup: reader->needs->shared_bytes += reader->ids[type].size; return true;
    case SpvStorageClassPushConstant:
        if (reader->constants && reader->constants != type)
            return diag_error(reader->diag, NO_SPAN, "%s declares two blocks of push constants, but may have only one",
                              reader->code->origin);
        reader->constants = type;
        return true;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return read_resource(reader, &reader->ids[variable[2]], variable[3], definition_of(reader, type));
    default: return true;
    }
}

/* Each component of a vector is a parameter of its own. */
static void add_constant(Reader *reader, Instruction block, uint32_t member) {
    Arena *arena = &reader->signature->arena;
    Instruction type = definition_of(reader, block[2 + member]);
    uint32_t count = op_of(type) == SpvOpTypeVector ? type[3] : 1;
    type = count > 1 ? definition_of(reader, type[2]) : type;
    const uint32_t *offset = member_fact(reader, SpvOpMemberDecorate, block[1], member);
    const char *name = member_name(reader, block, member, arena_printf(arena, "constant %u", member + 1));
    unsigned takes = op_of(type) == SpvOpTypeInt ? TAKES_INTEGER : op_of(type) == SpvOpTypeFloat ? TAKES_FLOAT : 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *component = count > 1 ? arena_printf(arena, "[%u]", i) : "";
        ForeignParameter parameter = {.declaration =
                                          arena_printf(arena, "%s %s%s", type_name(reader, type), name, component)};
        if (takes && offset) {
            parameter.takes = takes;
            parameter.size = type[2] / 8;
            parameter.is_signed = takes == TAKES_INTEGER && type[3];
            parameter.offset = MIN(*offset, INT32_MAX) + i * parameter.size;
        }
        reader->needs->constant_bytes = MAX(reader->needs->constant_bytes, parameter.offset + parameter.size);
        LIST_PUSH(arena, &reader->signature->parameters, parameter);
    }
}

static void read_decoration(Id *id, Instruction decoration) {
    switch (decoration[2]) {
    case SpvDecorationDescriptorSet: id->set = decoration[3]; break;
    case SpvDecorationBinding: id->binding = decoration[3]; break;
    case SpvDecorationBufferBlock: id->is_buffer_block = true; break;
    case SpvDecorationBuiltIn: id->is_block_size = decoration[3] == SpvBuiltInWorkgroupSize; break;
    default: break;
    }
}

static void read_entry_point(Reader *reader, Instruction entry) {
    const char *name = (const char *)(entry + 3);
    if (entry[1] != SpvExecutionModelGLCompute)
        return;
    LIST_PUSH(&reader->signature->arena, &reader->entries, name);
    if (strcmp(name, reader->code->kernel_name) == 0)
        reader->entry = entry[2];
}

static bool read_instruction(Reader *reader, Instruction at) {
    Signature *signature = reader->signature;
    switch (op_of(at)) {
    case SpvOpCapability: LIST_PUSH(&signature->arena, &reader->needs->capabilities, at[1]); break;
    case SpvOpExtension: LIST_PUSH(&signature->arena, &reader->needs->extensions, (const char *)(at + 1)); break;
    case SpvOpEntryPoint: read_entry_point(reader, at); break;
    case SpvOpExecutionMode:
        if (at[1] == reader->entry && at[2] == SpvExecutionModeLocalSize)
            memcpy(signature->block, at + 3, sizeof signature->block);
        break;
    case SpvOpMemberDecorate:
    case SpvOpMemberName:
        if (op_of(at) == SpvOpMemberName || at[3] == SpvDecorationOffset)
            LIST_PUSH(&signature->arena, &reader->member_facts, at);
        break;
    case SpvOpDecorate: read_decoration(&reader->ids[at[1]], at); break;
    case SpvOpConstant:
    case SpvOpSpecConstant: reader->ids[at[2]].definition = at; break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        for (int axis = 0; reader->ids[at[2]].is_block_size && axis < 3; axis++)
            signature->block[axis] = (int32_t)constant_value(reader, at[3 + axis]);
        break;
    case SpvOpVariable: return read_variable(reader, at);
    default:
        if (op_of(at) >= SpvOpTypeVoid && op_of(at) <= SpvOpTypePointer)
            read_type(reader, at);
    }
    return true;
}

bool spirv_read(const ForeignCode *code, Spirv module, Signature *signature, SpirvNeeds *needs, Diag *diag) {
    Reader reader = {.code = code,
                     .ids = memory_alloc(module.words[BOUND_WORD] * sizeof(Id)),
                     .signature = signature,
                     .needs = needs,
                     .diag = diag};
    bool ok = true;
    for (size_t at = HEADER_WORDS; ok && at < module.count; at += length_of(module.words + at))
        ok = read_instruction(&reader, module.words + at);
    needs->vector_count = signature->parameters.count;
    signature->vectors_come_first = true;
    Instruction block = definition_of(&reader, reader.constants);
    for (uint32_t member = 0; ok && op_of(block) == SpvOpTypeStruct && member + 2 < length_of(block); member++)
        add_constant(&reader, block, member);
    free(reader.ids);
    return ok && (reader.entry || foreign_refuse_name(code, &reader.entries, diag));
}
