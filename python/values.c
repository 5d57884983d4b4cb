/* Python's objects as the engine's values, and back. */
#include "python/engine.h"

#include <string.h>

typedef struct Block {
    struct Block *next;
    _Alignas(max_align_t) char bytes[];
} Block;

void arguments_begin(Arguments *arguments) {
    arguments->kept = NULL;
    arguments->blocks = NULL;
    arguments->borrowed = NULL;
    arguments->used = 0;
}

void *arguments_allocate(Arguments *arguments, size_t size) {
    size = (size + _Alignof(max_align_t) - 1) / _Alignof(max_align_t) * _Alignof(max_align_t);
    if (size <= sizeof arguments->room - arguments->used) {
        arguments->used += size;
        return arguments->room + arguments->used - size;
    }
    Block *block = PyMem_Malloc(sizeof *block + size);
    if (!block)
        return PyErr_NoMemory();
    block->next = arguments->blocks;
    arguments->blocks = block;
    return block->bytes;
}

void arguments_end(Arguments *arguments, bool are_taken) {
    for (const Borrowed *each = arguments->borrowed; each; each = each->next)
        array_finish(each, are_taken);
    while (arguments->blocks) {
        Block *block = arguments->blocks;
        arguments->blocks = block->next;
        PyMem_Free(block);
    }
    Py_XDECREF(arguments->kept);
}

/* Another thread may drop an object from its list or dict while the engine works. This takes the reference. */
static bool keep(Arguments *arguments, PyObject *object) {
    if (object && !arguments->kept)
        arguments->kept = PyList_New(0);
    bool is_kept = object && arguments->kept && PyList_Append(arguments->kept, object) == 0;
    Py_XDECREF(object);
    return is_kept;
}

/* Bytes that are no UTF-8 come out of the engine as surrogates, and so go back in as they were. */
static bool text_from_python(Arguments *arguments, PyObject *string, IsarekText *text) {
    PyObject *bytes = PyUnicode_AsEncodedString(string, "utf-8", "surrogateescape");
    if (!keep(arguments, bytes))
        return false;
    *text = (IsarekText){PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes)};
    return true;
}

const char *name_from_python(Arguments *arguments, PyObject *name) {
    if (!PyUnicode_Check(name))
        return (const char *)PyErr_Format(error_class, "a dict becomes a record, so its keys are names, but one is %R",
                                          name);
    Py_ssize_t length;
    const char *text = PyUnicode_AsUTF8AndSize(name, &length);
    char *copy = text ? arguments_allocate(arguments, (size_t)length + 1) : NULL;
    return copy ? memcpy(copy, text, (size_t)length + 1) : NULL;
}

static IsarekValue *begin_items(Arguments *arguments, IsarekTag tag, Py_ssize_t count, IsarekValue *value) {
    IsarekValue *items = arguments_allocate(arguments, (size_t)count * sizeof *items);
    *value = (IsarekValue){tag, .as.list = {items, (size_t)count}};
    return items;
}

/* Converting an item may run any code, so a list or a dict is read from a copy. */
static bool sequence_from_python(Arguments *arguments, PyObject *sequence, IsarekValue *value) {
    PyObject *tuple = PySequence_Tuple(sequence);
    if (!keep(arguments, tuple))
        return false;
    Py_ssize_t count = PyTuple_Size(tuple);
    IsarekValue *items = begin_items(arguments, PyTuple_Check(sequence) ? ISAREK_TUPLE : ISAREK_LIST, count, value);
    for (Py_ssize_t i = 0; items && i < count; i++)
        if (!value_from_python(arguments, PyTuple_GetItem(tuple, i), &items[i]))
            return false;
    return items;
}

static bool dict_from_python(Arguments *arguments, PyObject *dict, IsarekValue *value) {
    PyObject *pairs = PyDict_Items(dict);
    if (!keep(arguments, pairs))
        return false;
    Py_ssize_t count = PyList_Size(pairs);
    IsarekValue *items = begin_items(arguments, ISAREK_RECORD, count, value);
    for (Py_ssize_t i = 0; items && i < count; i++) {
        PyObject *pair = PyList_GetItem(pairs, i);
        if (!value_from_python(arguments, PyTuple_GetItem(pair, 1), &items[i]) ||
            !(items[i].name = name_from_python(arguments, PyTuple_GetItem(pair, 0))))
            return false;
    }
    return items;
}

static bool integer_from_python(PyObject *object, IsarekValue *value) {
    int overflow;
    *value = (IsarekValue){ISAREK_INT, .as.integer = PyLong_AsLongLongAndOverflow(object, &overflow)};
    if (overflow)
        PyErr_SetString(error_class, "an integer does not fit 64 bits");
    return !overflow;
}

/* One without axes, such as NumPy's float32(2), is the number that it holds. */
static bool array_or_scalar(Arguments *arguments, PyObject *object, IsarekValue *value) {
    Borrowed *borrowed = arguments_allocate(arguments, sizeof *borrowed);
    if (!borrowed || !array_from_python(object, borrowed))
        return false;
    if (borrowed->array.rank == 0 && PyObject_HasAttrString(object, "item")) {
        array_finish(borrowed, false);
        PyObject *item = PyObject_CallMethod(object, "item", NULL);
        return keep(arguments, item) && value_from_python(arguments, item, value);
    }
    borrowed->next = arguments->borrowed;
    arguments->borrowed = borrowed;
    *value = (IsarekValue){ISAREK_ARRAY, .as.array = &borrowed->array};
    return true;
}

static bool compound_from_python(Arguments *arguments, PyObject *object, IsarekValue *value) {
    if (PyObject_TypeCheck(object, (PyTypeObject *)value_class)) {
        *value = (IsarekValue){ISAREK_OPAQUE, .as.handle = ((HandleObject *)object)->handle};
        return true;
    }
    if (PyTuple_Check(object) || PyList_Check(object))
        return sequence_from_python(arguments, object, value);
    if (PyDict_Check(object))
        return dict_from_python(arguments, object, value);
    if (is_array(object))
        return array_or_scalar(arguments, object, value);
    PyErr_Format(error_class, "an object of %R has no form in OCaml", Py_TYPE(object));
    return false;
}

bool value_from_python(Arguments *arguments, PyObject *object, IsarekValue *value) {
    if (object == Py_None) {
        *value = (IsarekValue){.tag = ISAREK_NONE};
    } else if (PyBool_Check(object)) {
        *value = (IsarekValue){ISAREK_BOOL, .as.truth = object == Py_True};
    } else if (PyLong_Check(object)) {
        return integer_from_python(object, value);
    } else if (PyFloat_Check(object)) {
        *value = (IsarekValue){ISAREK_FLOAT, .as.real = PyFloat_AsDouble(object)};
    } else if (PyComplex_Check(object)) {
        *value =
            (IsarekValue){ISAREK_COMPLEX, .as.parts = {PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)}};
    } else if (PyUnicode_Check(object)) {
        *value = (IsarekValue){.tag = ISAREK_STRING};
        return text_from_python(arguments, object, &value->as.text);
    } else {
        if (Py_EnterRecursiveCall(" in a value for isarek") != 0)
            return false;
        bool is_converted = compound_from_python(arguments, object, value);
        Py_LeaveRecursiveCall();
        return is_converted;
    }
    return true;
}

/* A name that is no UTF-8 is kept as a string is. */
static PyObject *text_to_python(const char *bytes, size_t length) {
    return PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)length, "surrogateescape");
}

static bool add_field(PyObject *dict, const char *name, PyObject *item) {
    PyObject *key = text_to_python(name, strlen(name));
    bool is_added = key && PyDict_SetItem(dict, key, item) == 0;
    Py_XDECREF(key);
    Py_DECREF(item);
    return is_added;
}

static PyObject *items_to_python(SessionObject *session, const IsarekValue *value) {
    Py_ssize_t count = (Py_ssize_t)value->as.list.count;
    PyObject *whole = value->tag == ISAREK_RECORD ? PyDict_New() : PyList_New(count);
    for (Py_ssize_t i = 0; whole && i < count; i++) {
        const IsarekValue *part = &value->as.list.items[i];
        PyObject *item = value_to_python(session, part);
        if (!item ||
            !(value->tag == ISAREK_RECORD ? add_field(whole, part->name, item) : PyList_SetItem(whole, i, item) == 0))
            Py_CLEAR(whole);
    }
    if (!whole || value->tag != ISAREK_TUPLE)
        return whole;
    PyObject *tuple = PyList_AsTuple(whole);
    Py_DECREF(whole);
    return tuple;
}

PyObject *value_to_python(SessionObject *session, const IsarekValue *value) {
    switch (value->tag) {
    case ISAREK_NONE: return Py_NewRef(Py_None);
    case ISAREK_BOOL: return PyBool_FromLong(value->as.truth);
    case ISAREK_INT: return PyLong_FromLongLong(value->as.integer);
    case ISAREK_FLOAT: return PyFloat_FromDouble(value->as.real);
    case ISAREK_COMPLEX: return PyComplex_FromDoubles(value->as.parts[0], value->as.parts[1]);
    case ISAREK_STRING: return text_to_python(value->as.text.bytes, value->as.text.length);
    case ISAREK_TUPLE:
    case ISAREK_LIST:
    case ISAREK_RECORD: return items_to_python(session, value);
    default: return handle_to_python(session, value);
    }
}
