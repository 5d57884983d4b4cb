/* The classes Value and Function. Each object keeps its session open. */
#include "python/engine.h"

#include <structmember.h>

PyObject *handle_to_python(SessionObject *session, const IsarekValue *value) {
    PyObject *class = value_class;
    if (value->tag != ISAREK_OPAQUE)
        class = value->tag == ISAREK_VECTOR ? vector_class : function_class;
    HandleObject *object = (HandleObject *)PyType_GenericAlloc((PyTypeObject *)class, 0);
    if (!object) {
        isarek_release(value->as.handle);
        return NULL;
    }
    object->session = (SessionObject *)Py_NewRef((PyObject *)session);
    object->handle = value->as.handle;
    return (PyObject *)object;
}

static void destroy(PyObject *object) {
    HandleObject *self = (HandleObject *)object;
    PyTypeObject *class = Py_TYPE(object);
    isarek_release(self->handle);
    Py_XDECREF(self->name);
    Py_DECREF(self->session);
    PyObject_Free(object);
    Py_DECREF(class);
}

static PyObject *show(PyObject *object) {
    HandleObject *self = (HandleObject *)object;
    IsarekResult result;
    Turn turn;
    turn_begin(&turn, self->session, false);
    isarek_show(self->session->session, self->handle, &result);
    return turn_end_with_value(&turn, self->session, &result);
}

static PyMemberDef members[] = {
    {"_session", T_OBJECT, offsetof(HandleObject, session), READONLY, NULL},
    {"_name", T_OBJECT, offsetof(HandleObject, name), 0, NULL},
    {0},
};

PyType_Spec value_spec = {
    .name = "isarek.Value",
    .basicsize = sizeof(HandleObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_tp_dealloc, destroy},
                             {Py_tp_repr, show},
                             {Py_tp_members, members},
                             {Py_tp_doc, "A value that stays in its module, to whose functions it can be passed."},
                             {0}},
};

static bool convert_arguments(Arguments *arguments, PyObject *positional, PyObject *keywords, IsarekValue *values) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(positional); i++)
        if (!value_from_python(arguments, PyTuple_GetItem(positional, i), values++))
            return false;
    PyObject *name, *object;
    for (Py_ssize_t place = 0; keywords && PyDict_Next(keywords, &place, &name, &object); values++)
        if (!value_from_python(arguments, object, values) || !(values->name = name_from_python(arguments, name)))
            return false;
    return true;
}

static PyObject *call(PyObject *object, PyObject *positional, PyObject *keywords) {
    HandleObject *self = (HandleObject *)object;
    Arguments arguments;
    arguments_begin(&arguments);
    size_t count = (size_t)(PyTuple_Size(positional) + (keywords ? PyDict_Size(keywords) : 0));
    IsarekValue *values = arguments_allocate(&arguments, count * sizeof *values);
    bool is_converted = values && convert_arguments(&arguments, positional, keywords, values);
    PyObject *answer = NULL;
    if (is_converted) {
        IsarekResult result;
        Turn turn;
        turn_begin(&turn, self->session, self->was_brief);
        isarek_call(self->session->session, self->handle, values, count, &result);
        answer = turn_end_with_value(&turn, self->session, &result);
        self->was_brief = answer && !turn.is_long;
    }
    arguments_end(&arguments, is_converted);
    return answer;
}

PyType_Spec function_spec = {
    .name = "isarek.Function",
    .basicsize = sizeof(HandleObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_tp_call, call},
                             {Py_tp_doc, "A function, whose labels are keywords; or a kernel, which also takes "
                                         "threads, grid, block and device."},
                             {0}},
};
