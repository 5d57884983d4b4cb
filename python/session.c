/* The class Session. A subclass in Python shows its output, through the methods write, flush, display and read_line. */
#include "python/engine.h"

/* Nothing can be raised from inside the engine. Ctrl-C may land in the middle of output, and must still stop the call.
 */
static void settle(SessionObject *self, PyObject *answer) {
    if (!answer && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) {
        PyErr_Clear();
        isarek_interrupt(self->session);
    } else if (!answer) {
        PyErr_WriteUnraisable((PyObject *)self);
    }
    Py_XDECREF(answer);
}

#define BYTES(text) (text).bytes, (Py_ssize_t)(text).length

static void write_text(void *self, bool is_error, IsarekText text) {
    PyGILState_STATE state = PyGILState_Ensure();
    settle(self, PyObject_CallMethod(self, "write", "iy#", (int)is_error, BYTES(text)));
    PyGILState_Release(state);
}

static void flush(void *self) {
    PyGILState_STATE state = PyGILState_Ensure();
    settle(self, PyObject_CallMethod(self, "flush", NULL));
    PyGILState_Release(state);
}

static void display(void *self, const IsarekDisplay *shown) {
    PyGILState_STATE state = PyGILState_Ensure();
    settle(self, PyObject_CallMethod(self, "display", "{sy#sy#sy#sy#sy#sy#}ii", "text/plain", BYTES(shown->text),
                                     "text/html", BYTES(shown->html), "text/markdown", BYTES(shown->markdown),
                                     "text/latex", BYTES(shown->latex), "image/svg+xml", BYTES(shown->svg), "image/png",
                                     BYTES(shown->png), (int)shown->is_update, (int)shown->is_answer));
    PyGILState_Release(state);
}

static bool read_line(void *context, IsarekText *line) {
    SessionObject *self = context;
    PyGILState_STATE state = PyGILState_Ensure();
    Py_XDECREF(self->line);
    self->line = PyObject_CallMethod(context, "read_line", NULL);
    bool has_line = self->line && PyBytes_Check(self->line);
    if (has_line)
        *line = (IsarekText){PyBytes_AsString(self->line), (size_t)PyBytes_Size(self->line)};
    settle(self, Py_XNewRef(self->line));
    PyGILState_Release(state);
    return has_line;
}

static void expect_long_work(void *self) {
    if (!turns_expect_long_work(self))
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    settle(self, PyErr_CheckSignals() == 0 ? Py_NewRef(Py_None) : NULL);
    PyGILState_Release(state);
}

static PyObject *create(PyTypeObject *class, PyObject *positional, PyObject *keywords) {
    (void)positional, (void)keywords;
    SessionObject *self = (SessionObject *)PyType_GenericAlloc(class, 0);
    if (self)
        self->session = isarek_open(&(IsarekHost){self, write_text, flush, display, read_line, expect_long_work});
    return (PyObject *)self;
}

static void destroy(PyObject *object) {
    SessionObject *self = (SessionObject *)object;
    PyTypeObject *class = Py_TYPE(object);
    isarek_close(self->session);
    Py_XDECREF(self->line);
    ((freefunc)PyType_GetSlot(class, Py_tp_free))(object);
    Py_DECREF(class);
}

static PyObject *evaluate(PyObject *object, PyObject *positional) {
    SessionObject *self = (SessionObject *)object;
    IsarekProgram program = {0};
    Py_ssize_t length;
    int is_file, echo;
    if (!PyArg_ParseTuple(positional, "yy#pp", &program.name, &program.source.bytes, &length, &is_file, &echo))
        return NULL;
    program.source.length = (size_t)length;
    program.is_file = is_file;
    program.echo = echo;
    IsarekResult result;
    Turn turn;
    turn_begin(&turn, self, false);
    isarek_evaluate(self->session, &program, &result);
    return turn_end_with_value(&turn, self, &result);
}

static PyObject *set(PyObject *object, PyObject *positional) {
    SessionObject *self = (SessionObject *)object;
    const char *name;
    PyObject *given, *answer = NULL;
    if (!PyArg_ParseTuple(positional, "sO", &name, &given))
        return NULL;
    Arguments arguments;
    arguments_begin(&arguments);
    IsarekValue value;
    bool is_converted = value_from_python(&arguments, given, &value);
    if (is_converted) {
        IsarekResult result;
        Turn turn;
        turn_begin(&turn, self, false);
        isarek_set(self->session, name, &value, &result);
        answer = turn_end_with_value(&turn, self, &result);
    }
    arguments_end(&arguments, is_converted);
    return answer;
}

static PyObject *provide_file(PyObject *object, PyObject *positional) {
    SessionObject *self = (SessionObject *)object;
    const char *key, *text;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(positional, "yy#", &key, &text, &length))
        return NULL;
    IsarekResult result;
    Turn turn;
    turn_begin(&turn, self, false);
    isarek_provide_file(self->session, key, (IsarekText){text, (size_t)length}, &result);
    return turn_end_with_value(&turn, self, &result);
}

static PyObject *ask_about(PyObject *object, PyObject *word,
                           IsarekStatus (*ask)(IsarekSession *, const char *, IsarekResult *)) {
    SessionObject *self = (SessionObject *)object;
    const char *text;
    if (!PyArg_Parse(word, "s", &text))
        return NULL;
    IsarekResult result;
    Turn turn;
    turn_begin(&turn, self, false);
    ask(self->session, text, &result);
    return turn_end_with_value(&turn, self, &result);
}

static PyObject *get(PyObject *self, PyObject *name) {
    return ask_about(self, name, isarek_get);
}

static PyObject *select_device(PyObject *self, PyObject *query) {
    return ask_about(self, query, isarek_select_device);
}

static PyObject *ask_for(PyObject *object, IsarekStatus (*ask)(IsarekSession *, IsarekResult *)) {
    SessionObject *self = (SessionObject *)object;
    IsarekResult result;
    Turn turn;
    turn_begin(&turn, self, false);
    ask(self->session, &result);
    return turn_end_with_value(&turn, self, &result);
}

static PyObject *names(PyObject *self, PyObject *unused) {
    (void)unused;
    return ask_for(self, isarek_names);
}

static PyObject *devices(PyObject *self, PyObject *unused) {
    (void)unused;
    return ask_for(self, isarek_devices);
}

static PyObject *loaded_files(PyObject *self, PyObject *unused) {
    (void)unused;
    return ask_for(self, isarek_loaded_files);
}

/* Each is libisarek's function of the same name. */
static PyMethodDef methods[] = {
    {"evaluate", evaluate, METH_VARARGS, NULL},
    {"get", get, METH_O, NULL},
    {"set", set, METH_VARARGS, NULL},
    {"names", names, METH_NOARGS, NULL},
    {"devices", devices, METH_NOARGS, NULL},
    {"select_device", select_device, METH_O, NULL},
    {"loaded_files", loaded_files, METH_NOARGS, NULL},
    {"provide_file", provide_file, METH_VARARGS, NULL},
    {0},
};

PyType_Spec session_spec = {
    .name = "isarek._engine.Session",
    .basicsize = sizeof(SessionObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = (PyType_Slot[]){{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}},
};
