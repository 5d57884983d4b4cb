/* The rules that let Sarek's programs run unchanged, and that no declaration in the library could state. */
#include "core/types/sarek.h"

#include "core/types/infer.h"

#include <string.h>

/* Sarek is many libraries. Without a module of ours, a name is a gateway: paths through it lead to the one library. */
static const struct {
    const char *name, *module;
} outermost_names[] = {
    {"Sarek", NULL},
    {"Sarek_stdlib", NULL},
    {"Sarek_float64", NULL},
    {"Sarek_execute", NULL},
    {"Spoc", NULL},
    {"Spoc_core", NULL},
    {"Spoc_framework", NULL},
    {"Std", NULL},
    {"Gpu", NULL},
    {"Device_type", "Device"},
    {"Sarek_ir_types", "Sarek_ir"},
    {"Sarek_ir_pp", "Sarek_ir"},
    {"Sarek_native", "Sarek_plugins"},
    {"Sarek_interpreter", "Sarek_plugins"},
    {"Sarek_cuda", "Sarek_plugins"},
    {"Sarek_opencl", "Sarek_plugins"},
    {"Sarek_vulkan", "Sarek_plugins"},
    {"Sarek_metal", "Sarek_plugins"},
};

Module *sarek_module(Checker *checker, const char *name) {
    for (size_t i = 0; i < COUNT_OF(outermost_names); i++) {
        const char *module = outermost_names[i].module;
        if (strcmp(name, outermost_names[i].name) == 0)
            return module ? checker_library_module(checker, module) : checker->gateway;
    }
    return NULL;
}

/* A math.ml is a common file, and Sarek's module is still there as Sarek_stdlib.Math. */
bool sarek_yields_to_file(const char *name) {
    return strcmp(name, "Math") == 0;
}

bool sarek_only_links(const Item *item) {
    return item->kind == ITEM_MODULE && strcmp(item->name, "_") == 0 && strcmp(item->module->path.name, "Effect") == 0;
}

Constructor *sarek_lent_constructor(Checker *checker, const Module *module, const char *name) {
    if (!module->is_library || (strcmp(module->path, "Vector") != 0 && strcmp(module->path, "Execute") != 0))
        return NULL;
    Constructor *constructor = module_get(checker->stdlib, SPACE_CONSTRUCTOR, name);
    Primitive owner = constructor ? constructor->owner->primitive : PRIMITIVE_NONE;
    return owner == PRIMITIVE_ARGUMENT || owner == PRIMITIVE_LANGUAGE ? constructor : NULL;
}

/* The first row that fits is taken. `names` has spaces around each name, and a * stands for any ending. */
static const struct {
    const char *module; /* of ours that the name is looked up in, or "" for an outermost name */
    const char *names, *instead;
} left_out[] = {
    {"", " Sarek_ir_interp Sarek_value Interp_error ",
     "launch on the device that Device.get_device_by_backend \"interpreter\" gives"},
    {"", " Sarek_fusion Fusion_error ", "call both steps as helpers of one kernel, which inlines them"},
    {"", " Sarek_ir_* Sarek_codegen Sarek_transpile ", "Kernel.source prints a kernel for any target"},
    {"", " Execute_error Kirc_error Sarek_backend_error ", "a launch raises Kernel_error or Kernel_fault"},
    {"", " Kirc Kirc_* Runtime Kernel_arg Sarek_cpu_runtime ", "launch with Execute.run_vectors, or call the kernel"},
    {"", " Skeletons ", "use Parallel.map and Parallel.reduce"},
    {"", " Profiling ", "use Bench.time and Kernel.profile"},
    {"", " Memory Gpu_memory Vector_transfer Vector_types ", "use Vector, whose memory is managed for you"},
    {"", " Soa Soa_* ", "keep a vector for each field"},
    {"", " Framework_registry Spoc_framework_registry ", "Device.all () gives the devices of every back end"},
    {"", " Sarek_df64 Sarek_real64 ", "use float64"},
    {"", " Sarek_geometry ", "put geometry_lib.ml beside the program, and name Geometry_lib alone"},
    {"", " Sarek_* Spoc_* ", "Sarek's compiler is not here; write [%kernel …], and see it with Kernel.source"},
    {"Vector", " to_bigarray of_bigarray to_ctypes_ptr of_ctypes_ptr host_ptr ",
     "use Vector.to_array and Vector.of_array"},
    {"Vector", " sub_vector partition gather ", "Vector.slice v start count is a view that shares its elements"},
    {"Vector", " sum min_elt max_elt find find_index ", "use Parallel.sum, Parallel.reduce or Vector.fold_left"},
    {"Vector", " char ", "use Vector.uint8, whose elements are the characters' codes"},
    {"Vector", " kernel_set ", "use Vector.set"},
    {"Vector", " location* device is_on_* is_synced needs_* auto_sync set_auto_sync ensure_cpu_sync ",
     "vectors move by themselves; Transfer.to_device and Transfer.to_cpu choose the moment"},
    {"Transfer", " free_* ", "a vector's memory is freed when nothing reaches it; Gc.full_major () does so now"},
    {"Transfer", " * ", "vectors move by themselves, in order, with no streams; there are to_device, to_cpu and flush"},
    {"Device", " set_current reset ", "Device.set_default chooses the device for launches that name none"},
    {"Device", " find_* filter_* with_* ", "search Device.all (), or use Device.by_framework"},
    {"Device",
     " supports_* max_* compute_capability warp_size shared_mem_per_block total_memory free_memory "
     "multiprocessor_count clock_rate_khz ",
     "read the record that Device.capabilities gives"},
    {"Execute", " sync_vectors_to_cpu transfer_vectors_to_device ", "use Transfer.to_cpu and Transfer.to_device"},
    {"Kernel", " compile* launch create_args set_arg* ", "Execute.run_source compiles and launches foreign code"},
    {"Sarek", " force_init ", "leave it out, since the intrinsics are built in"},
    {"Kirc_types", " * ", "a kernel's second half has only body_ir, which Execute.run_vectors takes"},
    {"Sarek_ir", " * ",
     "a kernel's IR cannot be built or taken apart; write [%kernel …], and see it with Kernel.source"},
    {"Backend_error", " * ", "the error is its message, which Backend_error.to_string gives"},
    {"Framework_sig", " * ", "a size is a triple (x, y, z), and back ends cannot be added"},
    {"Sarek_plugins", " * ", "a back end has only its plugin's init; use Device, Vector and Execute"},
};

static bool is_among(const char *names, const char *name) {
    for (names++; *names;) {
        size_t length = strcspn(names, " *");
        bool is_prefix = names[length] == '*';
        if (strncmp(names, name, length) == 0 && (is_prefix || !name[length]))
            return true;
        names += length + is_prefix + 1;
    }
    return false;
}

bool sarek_hint_left_out(Infer *infer, Space space, const Module *module, const char *name) {
    if (space == SPACE_VALUE && is_among(" sarek_get_* sarek_set_* ", name)) {
        diag_hint(infer->diag, "Sarek's generated accessors are not supported: name the field, as in p.x");
        return true;
    }
    bool is_gateway = module == infer->checker->gateway;
    bool is_outermost = space == SPACE_MODULE && (!module || is_gateway);
    if (!is_outermost && !is_gateway && !(module && module->is_library))
        return false;
    for (size_t i = 0; i < COUNT_OF(left_out); i++) {
        if (strcmp(left_out[i].module, is_outermost ? "" : module->path) != 0 || !is_among(left_out[i].names, name))
            continue;
        diag_note(infer->diag, "isarek has a part of Sarek's API, and %s is not supported", name);
        diag_hint(infer->diag, "%s", left_out[i].instead);
        return true;
    }
    return false;
}

bool sarek_path_is_left_out(Infer *infer, const Path *path) {
    return path->modules.count > 0 && is_among(" Sarek_* Spoc_* ", path->modules.items[0]) &&
           !scope_find(infer, SPACE_MODULE, path->modules.items[0]);
}

/* A kernel's value is such a pair, so nothing need be converted in either direction. */
Type *sarek_as_pair(Infer *infer, Type *expanded) {
    if (!expanded->decl || expanded->decl->primitive != PRIMITIVE_KERNEL)
        return expanded;
    Type *pair = type_new(infer->arena, TYPE_TUPLE, 2);
    pair->args.items[0] = type_primitive(infer, PRIMITIVE_UNIT);
    pair->args.items[1] = type_primitive(infer, PRIMITIVE_KIRC);
    return pair;
}

bool sarek_is_launchable(Infer *infer, Type *type) {
    type = type_expand(infer, type);
    if (type->tag == TYPE_TUPLE)
        return type->args.count == 2 && type_is(infer, type->args.items[1], PRIMITIVE_KIRC) &&
               type_unify(infer, type, type_primitive(infer, PRIMITIVE_KERNEL), NULL);
    return type_is(infer, type, PRIMITIVE_KERNEL) || type_is(infer, type, PRIMITIVE_KIRC);
}

/* Each of these modules declares the record `fields`. */
static const struct {
    Primitive handle;
    const char *module;
} handles[] = {{PRIMITIVE_DEVICE, "Device"}, {PRIMITIVE_KIRC, "Kirc_types"}, {PRIMITIVE_KERNEL, "Sarek_ir"}};

const TypeDecl *sarek_fields_of(Infer *infer, Type *type, const char *name) {
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        if (!type_is(infer, type, handles[i].handle))
            continue;
        const TypeDecl *record =
            module_get(checker_library_module(infer->checker, handles[i].module), SPACE_TYPE, "fields");
        return record && record_field(record, name) ? record : NULL;
    }
    return NULL;
}

Type *sarek_resolve_getters(Infer *infer, const TypeDecl *record, FieldName *names, size_t count) {
    for (size_t i = 0; i < COUNT_OF(handles) && strcmp(record->name, "fields") == 0; i++) {
        const Module *module = map_get(&infer->checker->library, handles[i].module);
        if (!module || module_get(module, SPACE_TYPE, "fields") != record)
            continue;
        for (size_t j = 0; j < count; j++)
            names[j].getter = arena_printf(infer->arena, "%s.%s", module->path, names[j].path.name);
        return type_primitive(infer, handles[i].handle);
    }
    return NULL;
}

/* Whether it is the type vector or kind, or Vector's name for one. */
static bool has_element_tag(Infer *infer, const TypeDecl *decl) {
    if (!decl || decl->params.count != 1)
        return false;
    if (strcmp(decl->module, "Vector") == 0 && decl->manifest)
        decl = type_decl(infer, decl->manifest);
    return decl && (decl->primitive == PRIMITIVE_VECTOR || decl->primitive == PRIMITIVE_KIND);
}

/* Only a variable or a name of Bigarray's is dropped, so that (float, int) vector stays the mistake that it is. */
void sarek_drop_element_tag(Infer *infer, TypeExpr *written, const TypeDecl *decl) {
    if (written->args.count != 2 || !has_element_tag(infer, decl))
        return;
    const TypeExpr *tag = written->args.items[1];
    bool is_named = tag->kind == TYPE_EXPR_NAMED;
    if (tag->kind == TYPE_EXPR_VAR || tag->kind == TYPE_EXPR_ANY ||
        (is_named && (strstr(tag->path.name, "_elt") || strcmp(tag->path.name, "unit") == 0)))
        written->args.count = 1;
}

TypeDecl *sarek_restated_vector(Infer *infer, const Item *item) {
    const TypeDef *definition = &item->types.items[0];
    const TypeExpr *manifest = definition->manifest;
    if (item->types.count != 1 || strcmp(definition->name, "vector") != 0 || definition->params.count != 2 ||
        !manifest || manifest->kind != TYPE_EXPR_NAMED || manifest->path.modules.count == 0 ||
        manifest->args.count != 2)
        return NULL;
    const TypeExpr *element = manifest->args.items[0];
    const TypeDecl *named = scope_find_path(infer, SPACE_TYPE, &manifest->path);
    bool is_restated = element->kind == TYPE_EXPR_VAR && strcmp(element->path.name, definition->params.items[0]) == 0 &&
                       has_element_tag(infer, named) && type_is(infer, named->self, PRIMITIVE_VECTOR);
    return is_restated ? module_get(infer->checker->stdlib, SPACE_TYPE, "vector") : NULL;
}

/* These must not lose their widths. A program's own `type int8 = int` is another matter: it hides the predefined one,
 * which Sarek does not have. */
bool sarek_repeats_type(const char *name) {
    return is_among(" float32 float64 uint8 ", name);
}

Binder *sarek_labelled_form(Infer *infer, const Expr *call) {
    const Expr *callee = call->apply.function;
    const char *name = callee->kind == EXPR_VAR && callee->var.binder ? callee->var.binder->library_name : NULL;
    for (size_t i = 0; name && strcmp(name, "Vector.blit") == 0 && i < call->apply.args.count; i++)
        if (call->apply.args.items[i].label.kind != LABEL_NONE)
            return checker_library_value(infer->checker, "Vector.labelled_blit");
    return NULL;
}
