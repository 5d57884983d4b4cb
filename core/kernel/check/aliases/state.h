/* Refusing code that could tell a kernel's records, which are copied, from the host's, which are shared:
 *
 *     let q = p in q.x <- 1; p.x        1 on the host, and p's old x in a kernel
 *
 * It is a flow-sensitive may-alias analysis. The code is followed in the order of its evaluation, through each call,
 * both sides of each branch, and each loop until nothing new is learnt. A value has a slot for each field in it that
 * the kernel assigns anywhere, and sharing.h keeps what is known of the slots. A write leaves the other copies of its
 * field stale, and reading a stale one is the error. A kernel that assigns no such field is not analysed at all. */
#pragma once

#include "core/kernel/check/aliases/sharing.h"
#include "core/kernel/check/state.h"

/* The slots of variables and of values in flight come first, and are forgotten with their scope. The contents of refs,
 * the fields of the host's records and the elements of arrays outlast any scope, so each have a range of their own. */
enum {
    FIRST_REF_SLOT = 1 << 29,
    ARGUMENT_SLOT = 1 << 30, /* one for all the fields of a launch's arguments, which nothing may assign */
    TABLE_SLOT,              /* likewise, for those in the host's arrays */
    FIRST_HOST_SLOT,
    FIRST_ELEMENT_SLOT = 3 << 29,
};

typedef struct RefSlots {
    const KType *type;
    Slot contents;
} RefSlots;

typedef struct HostField {
    Value record;
    const Field *field;
} HostField;

typedef struct SavedSlots {
    KVariable *variable;
    Slot slots;
} SavedSlots;

/* One call of an instance, while it is being followed. */
typedef struct Visit {
    int depth;       /* the nested calls between the first and this one */
    Sharing at_jump; /* what holds where tail calls start the body again */
} Visit;

/* Where exits of one kind arrive: the handlers of a match, the end of a loop, or the end of its body. */
typedef struct Landing {
    struct Landing *outer;
    ExitKind kind;
    Sharing sharing;
    Slot exception;  /* for handlers */
    Slot first_slot; /* those from here on are out of scope there */
} Landing;

typedef struct Analysis {
    KCheck *check;
    Arena arena;
    Sharing sharing;
    Slot next_slot, next_ref_slot, next_element_slot;
    LIST(RefSlots) refs, arrays;
    LIST(HostField) host_fields;
    LIST(SavedSlots) saved; /* what the recursions that are open must restore */
    Landing *landing;       /* the innermost */
    size_t steps;
    int recursions;
    bool is_kernel, is_in_capture;
} Analysis;

/* slots.c. A value is named by the first of its slots. */
/* False past the limit on the work, or after an error. */
bool analysis_step(Analysis *analysis, Span span);
/* Whether the kernel assigns this field, which may be NULL. */
bool slots_has_field(const Analysis *analysis, const Field *field);
Slot slots_count(const Analysis *analysis, KType *type);
/* Where the slots of what a part holds begin. */
Slot slots_of_part(const Analysis *analysis, Slot whole, KType *type, size_t part);
Slot slots_new(Analysis *analysis, KType *type);
Slot slots_of_host(Analysis *analysis, Value record, const Field *field);
/* The first adds to what `to` may be, and the second forgets that. */
void slots_copy(Analysis *analysis, Slot to, Slot from, KType *type);
void slots_replace(Analysis *analysis, Slot to, Slot from, KType *type);
/* Refuses the kernel if any field of the value is stale. */
void slots_read(Analysis *analysis, Slot value, KType *type, Span span);
/* Reads the field itself, and gives the slots of what it holds. */
Slot slots_select(Analysis *analysis, Slot whole, KType *type, size_t part, Span span);
/* The slots of what a place holds, given those of its root. */
Slot slots_locate(Analysis *analysis, const Term *place, Slot root);
/* A capture such as `settings.origin.x` reads each field on its way. */
void slots_read_capture(Analysis *analysis, const Term *term);
/* Reads outer refs until `depth` are left. The contents may be those of any ref of that type. */
Slot slots_read_refs(Analysis *analysis, Slot value, KType **type, size_t depth);
/* For a TERM_REF or TERM_READ, whose two types differ only in their refs. */
void slots_convert(Analysis *analysis, Slot into, KType *to, Slot value, KType *from);

/* elements.c. Each does nothing for a vector. */
void elements_read(Analysis *analysis, const Term *element, Slot into);
/* Makes the value an element of the array; or stores it in a place, which is an element or a field of one. */
void elements_add(Analysis *analysis, KType *memory, Slot value);
void elements_assign(Analysis *analysis, const Term *place, Slot value);
/* Adds that the fields of the elements, of any array in a value of that type, may be `owner`. */
void elements_share_with(Analysis *analysis, KType *type, Slot owner);
