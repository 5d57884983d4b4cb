/* The class Vector, which lends its elements by the buffer protocol and by DLPack. */
#include "python/engine.h"

#include "python/elements.h"

#include <string.h>

/* One lending. It keeps the vector, and so its session. */
typedef struct Lending {
    union {
        DlPlain plain;
        DlVersioned versioned;
    };
    IsarekArray array;
    PyObject *vector;
} Lending;

static bool share(PyObject *object, IsarekSharing how, IsarekArray *array) {
    HandleObject *self = (HandleObject *)object;
    IsarekResult result;
    Turn turn;
    turn_begin(&turn, self->session, false);
    isarek_share(self->session->session, self->handle, how, &result);
    if (!turn_end(&turn, &result))
        return false;
    *array = *result.value.as.array;
    isarek_clear(&result);
    return true;
}

static Lending *lend(PyObject *vector, IsarekSharing how) {
    Lending *lending = PyMem_Calloc(1, sizeof *lending);
    if (!lending)
        return (Lending *)PyErr_NoMemory();
    if (!share(vector, how, &lending->array)) {
        PyMem_Free(lending);
        return NULL;
    }
    lending->vector = Py_NewRef(vector);
    return lending;
}

/* A consumer of DLPack may end it on any thread, even after Python has. */
static void end_lending(Lending *lending) {
    if (!Py_IsInitialized())
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    lending->array.release(lending->array.owner);
    Py_DECREF(lending->vector);
    PyMem_Free(lending);
    PyGILState_Release(state);
}

static void *refuse(Lending *lending, const char *reason) {
    const char *element = lending->array.element_name;
    PyObject *message = PyUnicode_FromFormat("this vector of %s cannot be shared: %s", element, reason);
    end_lending(lending);
    if (message)
        PyErr_SetObject(PyExc_BufferError, message);
    Py_XDECREF(message);
    return NULL;
}

static const char *find_buffer_problem(const Py_buffer *view, int flags) {
    if (!view->format)
        return "the buffer protocol has no such elements";
    if (view->readonly && (flags & PyBUF_WRITABLE))
        return "it cannot be written";
    char order = 0;
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES || (flags & PyBUF_C_CONTIGUOUS) == PyBUF_C_CONTIGUOUS)
        order = 'C';
    else if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS)
        order = 'F';
    else if ((flags & PyBUF_ANY_CONTIGUOUS) == PyBUF_ANY_CONTIGUOUS)
        order = 'A';
    return order && !PyBuffer_IsContiguous(view, order) ? "it is not contiguous" : NULL;
}

static int get_buffer(PyObject *vector, Py_buffer *view, int flags) {
    view->obj = NULL;
    Lending *lending = lend(vector, ISAREK_ON_HOST);
    if (!lending)
        return -1;
    IsarekArray *array = &lending->array;
    const ElementClass *class = element_class(array->element);
    *view = (Py_buffer){.buf = array->data,
                        .len = (Py_ssize_t)array->element_size,
                        .itemsize = (Py_ssize_t)array->element_size,
                        .readonly = array->is_read_only,
                        .ndim = array->rank,
                        .format = class ? (char *)class->formats[__builtin_ctzl(array->element_size)] : NULL,
                        .shape = array->shape,
                        .strides = array->strides,
                        .internal = lending};
    for (int axis = 0; axis < array->rank; axis++)
        view->len *= array->shape[axis];
    const char *problem = find_buffer_problem(view, flags);
    if (problem) {
        refuse(lending, problem);
        return -1;
    }
    view->obj = Py_NewRef(vector);
    return 0;
}

static void release_buffer(PyObject *vector, Py_buffer *view) {
    (void)vector;
    end_lending(view->internal);
}

/* NumPy asks for this only where it has got no buffer, and would otherwise make an array of one object. */
static PyObject *explain_no_array(PyObject *vector, PyObject *positional, PyObject *keywords) {
    (void)positional, (void)keywords;
    return PyMemoryView_FromObject(vector);
}

static void delete_plain(DlPlain *managed) {
    end_lending(managed->context);
}

static void delete_versioned(DlVersioned *managed) {
    end_lending(managed->context);
}

/* One that a consumer has renamed is that consumer's to delete. */
static void destroy_capsule(PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule);
    if (name && strncmp(name, "used_", strlen("used_")) != 0)
        end_lending(PyCapsule_GetPointer(capsule, name));
}

static DlTensor tensor_of(IsarekArray *array) {
    for (int axis = 0; axis < array->rank; axis++)
        array->strides[axis] /= (int64_t)array->element_size;
    return (DlTensor){.data = array->data,
                      .device_type = array->is_on_cuda ? DLPACK_CUDA : DLPACK_CPU,
                      .device_id = array->cuda_ordinal,
                      .rank = array->rank,
                      .code = element_class(array->element)->code,
                      .bits = (uint8_t)(8 * array->element_size),
                      .lanes = 1,
                      .shape = array->shape,
                      .strides = array->strides};
}

static PyObject *wrap_in_capsule(Lending *lending, bool is_versioned) {
    IsarekArray *array = &lending->array;
    if (array->element == ISAREK_CLASS_OTHER)
        return refuse(lending, "DLPack has no such elements");
    if (array->is_read_only && !is_versioned)
        return refuse(lending, "it cannot be written, which DLPack can say only from version 1.0");
    if (is_versioned)
        lending->versioned = (DlVersioned){
            1, 0, lending, delete_versioned, array->is_read_only ? DLPACK_READ_ONLY : 0, tensor_of(array)};
    else
        lending->plain = (DlPlain){tensor_of(array), lending, delete_plain};
    PyObject *capsule = PyCapsule_New(lending, is_versioned ? "dltensor_versioned" : "dltensor", destroy_capsule);
    if (!capsule)
        end_lending(lending);
    return capsule;
}

/* The engine's work has ended, so the consumer's stream need wait for nothing. */
static PyObject *dlpack(PyObject *vector, PyObject *positional, PyObject *keywords) {
    static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
    PyObject *stream, *version = Py_None, *device = Py_None, *copy = Py_None;
    int major = 0, minor, type = 0, id = 0;
    if (!PyArg_ParseTupleAndKeywords(positional, keywords, "|$OOOO", names, &stream, &version, &device, &copy) ||
        (version != Py_None && !PyArg_Parse(version, "(ii)", &major, &minor)) ||
        (device != Py_None && !PyArg_Parse(device, "(ii)", &type, &id)))
        return NULL;
    Lending *lending = lend(vector, type == DLPACK_CPU ? ISAREK_ON_HOST : ISAREK_IN_PLACE);
    if (!lending)
        return NULL;
    const IsarekArray *array = &lending->array;
    if (copy == Py_True)
        return refuse(lending, "it is never copied here, so copy the array that it gives");
    if (type > DLPACK_CPU && (type != DLPACK_CUDA || !array->is_on_cuda || id != array->cuda_ordinal))
        return refuse(lending, "it is not on that device");
    return wrap_in_capsule(lending, major >= 1);
}

static PyObject *dlpack_device(PyObject *vector, PyObject *unused) {
    (void)unused;
    IsarekArray array;
    if (!share(vector, ISAREK_DESCRIBE, &array))
        return NULL;
    return Py_BuildValue("(ii)", array.is_on_cuda ? DLPACK_CUDA : DLPACK_CPU, array.cuda_ordinal);
}

static PyObject *get_shape(PyObject *vector, void *unused) {
    (void)unused;
    IsarekArray array;
    PyObject *shape = share(vector, ISAREK_DESCRIBE, &array) ? PyTuple_New(array.rank) : NULL;
    for (int axis = 0; shape && axis < array.rank; axis++) {
        PyObject *length = PyLong_FromLongLong(array.shape[axis]);
        if (!length || PyTuple_SetItem(shape, axis, length) != 0)
            Py_CLEAR(shape);
    }
    return shape;
}

static PyObject *get_kind(PyObject *vector, void *unused) {
    (void)unused;
    IsarekArray array;
    return share(vector, ISAREK_DESCRIBE, &array) ? PyUnicode_FromString(array.element_name) : NULL;
}

static PyMethodDef methods[] = {
    {"__array__", (PyCFunction)(void (*)(void))explain_no_array, METH_VARARGS | METH_KEYWORDS, NULL},
    {"__dlpack__", (PyCFunction)(void (*)(void))dlpack, METH_VARARGS | METH_KEYWORDS, NULL},
    {"__dlpack_device__", dlpack_device, METH_NOARGS, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {"shape", get_shape, NULL, "The length of each axis.", NULL},
    {"kind", get_kind, NULL, "The type of its elements, such as \"float32\".", NULL},
    {0},
};

PyType_Spec vector_spec = {
    .name = "isarek.Vector",
    .basicsize = sizeof(HandleObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_bf_getbuffer, get_buffer},
                             {Py_bf_releasebuffer, release_buffer},
                             {Py_tp_methods, methods},
                             {Py_tp_getset, properties},
                             {Py_tp_doc, "A vector. numpy.asarray and from_dlpack give its elements without a copy."},
                             {0}},
};
