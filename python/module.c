/* The module itself, and its classes. */
#include "python/engine.h"

PyObject *error_class, *fault_class, *session_class, *value_class, *function_class, *vector_class;

static PyMethodDef functions[] = {
    {"note_main_thread", turns_note_main_thread, METH_O, "Says which thread Ctrl-C interrupts."},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "isarek._engine", .m_size = -1,
                                 .m_methods = functions};

static bool add(PyObject *module, const char *name, PyObject **place, PyObject *class) {
    *place = class;
    return class && PyModule_AddObjectRef(module, name, class) == 0;
}

static bool add_classes(PyObject *module) {
    const char *mistake = "A mistake in a program or a call. Its text is the REPL's report.";
    const char *fault = "A kernel's thread failed, as at an index out of bounds.";
    return add(module, "Error", &error_class, PyErr_NewExceptionWithDoc("isarek.Error", mistake, NULL, NULL)) &&
           add(module, "KernelFault", &fault_class,
               PyErr_NewExceptionWithDoc("isarek.KernelFault", fault, error_class, NULL)) &&
           add(module, "Session", &session_class, PyType_FromSpec(&session_spec)) &&
           add(module, "Value", &value_class, PyType_FromSpec(&value_spec)) &&
           add(module, "Function", &function_class, PyType_FromSpecWithBases(&function_spec, value_class)) &&
           add(module, "Vector", &vector_class, PyType_FromSpecWithBases(&vector_spec, value_class));
}

PyMODINIT_FUNC PyInit__engine(void); /* NOLINT(bugprone-reserved-identifier) */

PyMODINIT_FUNC PyInit__engine(void) { /* NOLINT(bugprone-reserved-identifier) */
    PyObject *module = PyModule_Create(&definition);
    if (module && (!add_classes(module) || PyModule_AddStringConstant(module, "version", isarek_version()) != 0))
        Py_CLEAR(module);
    return module;
}
