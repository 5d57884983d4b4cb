/* Borrowing an array's memory: by the buffer protocol, which is quicker, or else by DLPack. The engine may give it back
 * on any thread, with or without the GIL. */
#include "python/engine.h"

#include "python/elements.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

bool is_array(PyObject *object) {
    return PyObject_CheckBuffer(object) || PyObject_HasAttrString(object, "__dlpack__");
}

/* Only a type that no vector has needs a name, and of the classes that are known that is one of an odd size. */
static void name_element(Borrowed *borrowed, const char *otherwise) {
    IsarekArray *array = &borrowed->array;
    const ElementClass *class = element_class(array->element);
    if (class && array->element_size < sizeof(int64_t))
        return;
    if (class)
        snprintf(borrowed->element_name, sizeof borrowed->element_name, "%s%zu", class->word, 8 * array->element_size);
    else
        snprintf(borrowed->element_name, sizeof borrowed->element_name, "%s", otherwise);
    array->element_name = borrowed->element_name;
}

static IsarekClass class_of_format(const char *format) {
    format += *format == '@' || *format == '=' || *format == '<';
    if (format[0] == 'Z')
        return format[1] == 'f' || format[1] == 'd' ? ISAREK_CLASS_COMPLEX : ISAREK_CLASS_OTHER;
    if (!format[0] || format[1])
        return ISAREK_CLASS_OTHER;
    if (strchr("bhilqn", *format))
        return ISAREK_CLASS_SIGNED;
    if (strchr("BHILQN", *format))
        return ISAREK_CLASS_UNSIGNED;
    if (strchr("efd", *format))
        return ISAREK_CLASS_FLOAT;
    return *format == '?' ? ISAREK_CLASS_BOOL : ISAREK_CLASS_OTHER;
}

static const char *name_of_format(const char *format) {
    switch (*format) {
    case '>':
    case '!': return "big-endian numbers";
    case 'O': return "objects";
    case 'T': return "structures";
    default: return "elements that are no plain numbers";
    }
}

/* NULL strides stand for row-major ones; others count `unit` bytes. */
static void set_axes(IsarekArray *array, const int64_t *shape, const int64_t *strides, int64_t unit) {
    int64_t dense = (int64_t)array->element_size;
    for (int axis = array->rank <= ISAREK_MAX_RANK ? array->rank - 1 : -1; axis >= 0; axis--) {
        array->shape[axis] = shape[axis];
        array->strides[axis] = strides ? strides[axis] * unit : dense;
        dense *= shape[axis];
    }
}

/* A buffer is held by the engine and by the call, and the last to let go releases it. After a launch that is the call,
 * which has the GIL anyway. */
typedef struct Lease {
    Py_buffer view;
    atomic_int holders;
} Lease;

static void end_lease(Lease *lease) {
    PyBuffer_Release(&lease->view);
    PyMem_Free(lease);
}

static void release_buffer(void *owner) {
    Lease *lease = owner;
    if (--lease->holders > 0)
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    end_lease(lease);
    PyGILState_Release(state);
}

void array_finish(const Borrowed *borrowed, bool is_taken) {
    if (!is_taken)
        borrowed->array.release(borrowed->array.owner);
    if (borrowed->lease && --borrowed->lease->holders == 0)
        end_lease(borrowed->lease);
}

static bool borrow_buffer(PyObject *object, Borrowed *borrowed) {
    Lease *lease = PyMem_Malloc(sizeof *lease);
    if (!lease)
        return PyErr_NoMemory();
    Py_buffer *view = &lease->view;
    if (PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) != 0) {
        PyMem_Free(lease);
        return false;
    }
    atomic_init(&lease->holders, 2);
    borrowed->lease = lease;
    const char *format = view->format ? view->format : "B";
    borrowed->array = (IsarekArray){.data = view->buf,
                                    .element = class_of_format(format),
                                    .element_size = (size_t)view->itemsize,
                                    .rank = view->ndim,
                                    .is_read_only = view->readonly,
                                    .release = release_buffer,
                                    .owner = lease};
    set_axes(&borrowed->array, view->shape, view->strides, 1);
    name_element(borrowed, name_of_format(format));
    return true;
}

static void release_plain(void *owner) {
    DlPlain *managed = owner;
    if (managed->deleter)
        managed->deleter(managed);
}

static void release_versioned(void *owner) {
    DlVersioned *managed = owner;
    if (managed->deleter)
        managed->deleter(managed);
}

static bool is_on_cuda(int device_type) {
    return device_type == DLPACK_CUDA || device_type == DLPACK_CUDA_MANAGED;
}

static void read_tensor(const DlTensor *tensor, Borrowed *borrowed) {
    IsarekArray *array = &borrowed->array;
    array->data = (char *)tensor->data + tensor->byte_offset;
    array->element_size = tensor->bits / 8;
    for (int i = 0; i < ELEMENT_CLASS_COUNT && tensor->lanes == 1 && tensor->bits % 8 == 0; i++)
        if (element_classes[i].code == tensor->code)
            array->element = element_classes[i].element;
    array->rank = tensor->rank;
    array->is_on_cuda = is_on_cuda(tensor->device_type);
    array->cuda_ordinal = tensor->device_id;
    set_axes(array, tensor->shape, tensor->strides, (int64_t)array->element_size);
    name_element(borrowed, "a type of its own library's");
}

static bool take_capsule(PyObject *capsule, Borrowed *borrowed) {
    if (PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        DlVersioned *managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
        borrowed->array = (IsarekArray){
            .is_read_only = managed->flags & DLPACK_READ_ONLY, .release = release_versioned, .owner = managed};
        read_tensor(&managed->tensor, borrowed);
        return PyCapsule_SetName(capsule, "used_dltensor_versioned") == 0;
    }
    DlPlain *managed = PyCapsule_GetPointer(capsule, "dltensor");
    if (!managed)
        return false;
    borrowed->array = (IsarekArray){.release = release_plain, .owner = managed};
    read_tensor(&managed->tensor, borrowed);
    return PyCapsule_SetName(capsule, "used_dltensor") == 0;
}

/* On CUDA the producer makes the legacy default stream wait for its own work. One from before DLPack 1.0 does not know
 * of versions. */
static PyObject *ask_for_capsule(PyObject *object, int device_type) {
    PyObject *method = PyObject_GetAttrString(object, "__dlpack__"), *none = PyTuple_New(0), *capsule = NULL;
    PyObject *keywords = is_on_cuda(device_type)
                             ? Py_BuildValue("{s(ii)si}", "max_version", 1, 0, "stream", DLPACK_LEGACY_STREAM)
                             : Py_BuildValue("{s(ii)}", "max_version", 1, 0);
    if (method && none && keywords && !(capsule = PyObject_Call(method, none, keywords)) &&
        PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        PyDict_DelItemString(keywords, "max_version");
        capsule = PyObject_Call(method, none, keywords);
    }
    Py_XDECREF(method);
    Py_XDECREF(none);
    Py_XDECREF(keywords);
    return capsule;
}

static bool borrow_tensor(PyObject *object, Borrowed *borrowed) {
    PyObject *device = PyObject_CallMethod(object, "__dlpack_device__", NULL);
    int type, id;
    bool is_known = device && PyArg_ParseTuple(device, "ii", &type, &id);
    Py_XDECREF(device);
    if (!is_known)
        return false;
    if (type != DLPACK_CPU && type != DLPACK_CUDA_HOST && !is_on_cuda(type))
        return PyErr_Format(error_class,
                            "an array must be on the host or on CUDA, but one is on DLPack's device type %d", type);
    PyObject *capsule = ask_for_capsule(object, type);
    bool is_taken = capsule && take_capsule(capsule, borrowed);
    Py_XDECREF(capsule);
    return is_taken;
}

/* What an array's own library refuses to share is still the caller's mistake, so it is an Error too. */
static bool explain_refusal(PyObject *object) {
    if (!PyErr_ExceptionMatches(PyExc_Exception) || PyErr_ExceptionMatches(error_class))
        return false;
    PyObject *type, *reason, *traceback;
    PyErr_Fetch(&type, &reason, &traceback);
    PyErr_NormalizeException(&type, &reason, &traceback);
    PyErr_Format(error_class, "an array of %R cannot be shared: %S", Py_TYPE(object), reason);
    Py_XDECREF(type);
    Py_XDECREF(reason);
    Py_XDECREF(traceback);
    return false;
}

bool array_from_python(PyObject *object, Borrowed *borrowed) {
    borrowed->lease = NULL;
    if (PyObject_CheckBuffer(object)) {
        if (borrow_buffer(object, borrowed))
            return true;
        if (!PyObject_HasAttrString((PyObject *)Py_TYPE(object), "__dlpack__"))
            return explain_refusal(object);
        PyErr_Clear();
    }
    return borrow_tensor(object, borrowed) || explain_refusal(object);
}
