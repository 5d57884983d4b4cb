/* Naming the scalars of a vector's records, so that plain source text can declare a struct of them. */
#include "core/kernel/lower/state.h"
#include "core/kernel/lower/table.h"

typedef LIST(IrField) Fields;

static const char *part_name(Arena *arena, const Kind *kind, size_t index) {
    if (kind->tag == KIND_COMPLEX)
        return index == 0 ? "re" : "im";
    if (kind->tag == KIND_VARIANT)
        return kind->decl->constructors.items[index]->name;
    return kind->decl ? kind->decl->fields.items[index]->name : arena_printf(arena, "item_%zu", index);
}

/* A scalar inside a part has the part's name before its own, as in position_x. */
static void add_fields(Arena *arena, const Kind *kind, const char *prefix, uint32_t start, Fields *fields) {
    if (kind->tag == KIND_VARIANT)
        LIST_PUSH(arena, fields, (IrField){arena_printf(arena, "%stag", prefix), IR_INT32, start});
    for (size_t i = 0; i < kind->parts.count; i++) {
        KindPart part = kind->parts.items[i];
        const char *name = arena_printf(arena, "%s%s", prefix, part_name(arena, kind, i));
        if (part.kind->scalar)
            LIST_PUSH(arena, fields, (IrField){name, ir_type_of(part.kind->scalar), start + part.offset});
        else
            add_fields(arena, part.kind, arena_printf(arena, "%s_", name), start + part.offset, fields);
    }
}

void name_fields(Arena *arena, const Kind *kind, IrMemory *memory) {
    Fields fields = {0};
    add_fields(arena, kind, "", 0, &fields);
    memory->record_name = kind->name;
    memory->fields = fields.items;
    memory->field_count = fields.count;
}

/* They are listed as they lie, which is the widest first. */
void name_columns(Arena *arena, const Table *table, IrMemory *memory) {
    Fields fields = {0};
    for (uint32_t offset = 0; offset < table->stride; offset += sizeof(int32_t)) {
        for (size_t i = 0; i < table->columns.count; i++) {
            const Column *column = &table->columns.items[i];
            if (column->is_stored && column->offset == offset)
                LIST_PUSH(arena, &fields,
                          (IrField){arena_printf(arena, "item_%zu", i), ir_packed_type(column->type), offset});
        }
    }
    memory->record_name = arena_printf(arena, "%s_row", table->name);
    memory->fields = fields.items;
    memory->field_count = fields.count;
}
