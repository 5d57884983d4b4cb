/* The table of library modules. */
#include "core/library/library.h"

/* The modules, and parts of modules, that have no builtins. */
extern const char embedded_stdlib_ml[], embedded_arg_ml[], embedded_dynarray_ml[], embedded_format_engine_ml[],
    embedded_format_ml[], embedded_format_printf_ml[], embedded_scanf_input_ml[], embedded_scanf_ml[],
    embedded_uchar_ml[], embedded_unit_ml[], embedded_bool_ml[], embedded_complex_ml[], embedded_either_ml[],
    embedded_filename_ml[], embedded_float32_ml[], embedded_float64_ml[], embedded_fun_ml[], embedded_hashtbl_ml[],
    embedded_lazy_ml[], embedded_list_ml[], embedded_option_ml[], embedded_queue_ml[], embedded_result_ml[],
    embedded_seq_ml[], embedded_stack_ml[];

/* Map and Set, and what they are made of. */
extern const char embedded_map_ml[], embedded_ordered_trees_ml[], embedded_set_ml[];

/* From stdlib/ */
extern const LibraryModule operator_primitives, maths_primitives, integer_primitives, string_primitives,
    channel_primitives, array_module, array_in_kernels_module, buffer_module, bytes_module, char_module, float_module,
    float32_module, float64_module, gc_module, in_channel_module, out_channel_module, int_module, int32_module,
    int64_module, printexc_module, printf_module, random_module, string_module, sys_module, unix_module;
/* From launch/ */
extern const LibraryModule vector_module, views_module, device_module, execute_module, foreign_module, kernel_module;
/* From watch/ */
extern const LibraryModule costs_module, check_module;
/* From data/ */
extern const LibraryModule display_module, charts_module, pictures_module, animation_module, interact_module, ui_module,
    npy_module, npz_module, png_module, image_module, csv_module;
/* From maths/ */
extern const LibraryModule maths_constants_module, maths_exp_module, maths_trig_module, maths_parts_module,
    maths_rand_module, rand_module;
/* From parallel/ */
extern const LibraryModule parallel_module, bench_module;
/* From fft/ */
extern const LibraryModule fft_module;
/* From sarek/. They follow the others, to which some of them add. */
extern const LibraryModule sarek_modules[];
extern const size_t sarek_module_count;

static const LibraryModule *const modules[] = {
    &operator_primitives,
    &maths_primitives,
    &integer_primitives,
    &string_primitives,
    &channel_primitives,
    &(const LibraryModule){"Stdlib", .source = embedded_stdlib_ml},
    &(const LibraryModule){"Arg", .source = embedded_arg_ml},
    &array_module,
    &array_in_kernels_module,
    &(const LibraryModule){"Bool", .source = embedded_bool_ml},
    &buffer_module,
    &bytes_module,
    &char_module,
    &(const LibraryModule){"Complex", .source = embedded_complex_ml},
    &(const LibraryModule){"Dynarray", .source = embedded_dynarray_ml},
    &(const LibraryModule){"Either", .source = embedded_either_ml},
    &(const LibraryModule){"Filename", .source = embedded_filename_ml},
    &float_module,
    &float32_module,
    &(const LibraryModule){"Float32", .source = embedded_float32_ml},
    &float64_module,
    &(const LibraryModule){"Float64", .source = embedded_float64_ml},
    &(const LibraryModule){"Format", .source = embedded_format_engine_ml},
    &(const LibraryModule){"Format", .source = embedded_format_ml},
    &(const LibraryModule){"Format", .source = embedded_format_printf_ml},
    &(const LibraryModule){"Fun", .source = embedded_fun_ml},
    &gc_module,
    &(const LibraryModule){"Hashtbl", .source = embedded_hashtbl_ml},
    &in_channel_module,
    &int_module,
    &int32_module,
    &int64_module,
    &(const LibraryModule){"Lazy", .source = embedded_lazy_ml},
    &(const LibraryModule){"List", .source = embedded_list_ml},
    &(const LibraryModule){"Map", .source = embedded_map_ml},
    &(const LibraryModule){"Option", .source = embedded_option_ml},
    &(const LibraryModule){"Ordered_trees", .source = embedded_ordered_trees_ml},
    &out_channel_module,
    &printexc_module,
    &printf_module,
    &(const LibraryModule){"Queue", .source = embedded_queue_ml},
    &random_module,
    &(const LibraryModule){"Result", .source = embedded_result_ml},
    &(const LibraryModule){"Scanf", .source = embedded_scanf_input_ml},
    &(const LibraryModule){"Scanf", .source = embedded_scanf_ml},
    &(const LibraryModule){"Seq", .source = embedded_seq_ml},
    &(const LibraryModule){"Set", .source = embedded_set_ml},
    &(const LibraryModule){"Stack", .source = embedded_stack_ml},
    &string_module,
    &sys_module,
    &(const LibraryModule){"Uchar", .source = embedded_uchar_ml},
    &(const LibraryModule){"Unit", .source = embedded_unit_ml},
    &unix_module,
    &views_module,
    &vector_module,
    &device_module,
    &execute_module,
    &foreign_module,
    &kernel_module,
    &costs_module,
    &check_module,
    &display_module,
    &charts_module,
    &pictures_module,
    &animation_module,
    &interact_module,
    &ui_module,
    &npy_module,
    &npz_module,
    &png_module,
    &image_module,
    &csv_module,
    &maths_constants_module,
    &maths_exp_module,
    &maths_trig_module,
    &maths_parts_module,
    &maths_rand_module,
    &rand_module,
    &parallel_module,
    &bench_module,
    &fft_module,
};

const LibraryModule *library_module_at(size_t index) {
    if (index < COUNT_OF(modules))
        return modules[index];
    index -= COUNT_OF(modules);
    return index < sarek_module_count ? &sarek_modules[index] : NULL;
}
