/* Around each call of the engine. Python only notes a signal, and acts on it when the main thread next runs bytecode.
 * So for as long as that thread is in the engine, a handler of ours stands in front of Python's. */
#include "python/engine.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>

static unsigned long main_thread;
static IsarekSession *_Atomic interruptible;
static struct sigaction pythons;
static _Thread_local Turn *current_turn;

PyObject *turns_note_main_thread(PyObject *module, PyObject *ident) {
    (void)module;
    main_thread = PyLong_AsUnsignedLong(ident);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static void on_interrupt(int number, siginfo_t *info, void *context) {
    IsarekSession *session = interruptible;
    if (pythons.sa_handler == SIG_IGN)
        return;
    if (pythons.sa_handler == SIG_DFL) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (pythons.sa_flags & SA_SIGINFO) {
        pythons.sa_sigaction(number, info, context);
    } else {
        pythons.sa_handler(number);
    }
    if (session)
        isarek_interrupt(session);
}

/* The output of one session may call another, which then leaves the handler as it is. */
static bool hear_interrupts(IsarekSession *session) {
    if (PyThread_get_thread_ident() != main_thread || interruptible)
        return false;
    struct sigaction before;
    interruptible = session;
    sigaction(SIGINT, &(struct sigaction){.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO | SA_ONSTACK}, &before);
    /* A driver that saves and restores handlers, on another thread, may have left ours in place. */
    if (before.sa_sigaction != on_interrupt)
        pythons = before;
    return true;
}

void turn_begin(Turn *turn, SessionObject *session, bool is_likely_brief) {
    *turn = (Turn){.is_deaf = is_likely_brief, .outer = current_turn};
    current_turn = turn;
    turn->hears_interrupts = !is_likely_brief && hear_interrupts(session->session);
    turn->thread = PyEval_SaveThread();
}

bool turns_expect_long_work(SessionObject *session) {
    Turn *turn = current_turn;
    if (!turn)
        return false;
    turn->is_long = true;
    if (!turn->is_deaf)
        return false;
    turn->is_deaf = false;
    return turn->hears_interrupts = hear_interrupts(session->session);
}

static PyObject *class_for(IsarekStatus status) {
    switch (status) {
    case ISAREK_FAULT: return fault_class;
    case ISAREK_UNBOUND: return PyExc_AttributeError;
    default: return error_class;
    }
}

bool turn_end(Turn *turn, IsarekResult *result) {
    if (turn->hears_interrupts) {
        sigaction(SIGINT, &pythons, NULL);
        interruptible = NULL;
    }
    current_turn = turn->outer;
    PyEval_RestoreThread(turn->thread);
    if (result->status == ISAREK_OK)
        return true;
    if (result->status != ISAREK_INTERRUPTED) {
        PyObject *report = PyUnicode_DecodeUTF8(result->report, (Py_ssize_t)strlen(result->report), "replace");
        if (report)
            PyErr_SetObject(class_for(result->status), report);
        Py_XDECREF(report);
    } else if (PyErr_CheckSignals() == 0) {
        PyErr_SetNone(PyExc_KeyboardInterrupt);
    }
    isarek_clear(result);
    return false;
}

PyObject *turn_end_with_value(Turn *turn, SessionObject *session, IsarekResult *result) {
    if (!turn_end(turn, result))
        return NULL;
    PyObject *object = value_to_python(session, &result->value);
    isarek_clear(result);
    return object;
}
