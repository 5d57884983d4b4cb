/* Display.animate: frames that replace one another, and the GIF that they may be saved as. */
#include "core/base/clock.h"
#include "core/formats/gif.h"
#include "core/library/data/painter.h"
#include "core/library/data/show.h"
#include "core/library/files.h"
#include "core/library/library.h"
#include "core/library/wait.h"

#include <inttypes.h>

enum { USUAL_FRAME_RATE = 30 };

typedef struct Animation {
    Painter painter;
    size_t frame_count;
    double period; /* in seconds */
    Value draw;
    GifWriter *film; /* or NULL */
} Animation;

/* A film that fails has its cause in its file, for the caller to raise. */
static bool show_frame(Vm *vm, Animation *animation, Value vector, ShowMode mode) {
    Painting painting;
    if (!read_picture(vm, &animation->painter, vector, &painting))
        return false;
    GifWriter *film = animation->film;
    Bundle bundle = {.saved_as = film ? film->file->path : NULL};
    bool ok = (!film || gif_add_frame(film, &painting.picture)) &&
              painting_bundle(vm, &animation->painter, &painting, &bundle) &&
              show_bundle(vm, &bundle, mode) != VALUE_RAISED;
    painting_release(&painting);
    return ok;
}

static bool play(Vm *vm, Animation *animation) {
    Sink *sink = vm_sink(vm);
    size_t depth = vm_root_depth(vm);
    /* Nobody watches a film that only goes to its file. */
    double due = 0, period = animation->film && sink->saves_pictures ? 0 : animation->period;
    bool ok = true;
    for (size_t frame = 0; ok && frame < animation->frame_count; frame++) {
        Value vector = vm_call(vm, animation->draw, 1, (Value[]){value_int((int64_t)frame)});
        ok = vector != VALUE_RAISED && wait_until(vm, due) != VALUE_RAISED;
        due = monotonic_seconds() + period;
        ok = ok && show_frame(vm, animation, vm_root(vm, vector), frame == 0 ? SHOW_NEW : SHOW_UPDATE);
        vm_unroot(vm, depth);
        sink->progress(sink, animation->painter.who, frame, animation->frame_count);
    }
    sink->progress(sink, animation->painter.who, animation->frame_count, animation->frame_count);
    return ok;
}

static Value play_and_save(Vm *vm, Animation animation, int64_t rate, Value path) {
    File file = file_at(vm, path);
    GifWriter film = {.file = &file, .frames_per_second = rate};
    animation.film = &film;
    bool ok = file_create(&file) && play(vm, &animation) && gif_finish(&film) && file_commit(&file);
    gif_release(&film);
    return file_finish(vm, &file, ok ? VALUE_UNIT : VALUE_RAISED);
}

static bool check_film(Vm *vm, const char *who, int64_t rate, int64_t frames, Value save) {
    if (rate <= 0)
        return refuse(vm, "%s: ~fps must be positive, but it is %" PRId64, who, rate);
    if (frames < 0)
        return refuse(vm, "%s: ~frames is negative: %" PRId64, who, frames);
    if (!value_is_some(save))
        return true;
    if (!is_saved_as(save, ".gif"))
        return refuse_save(vm, who, save, ".gif");
    return frames > 0 || refuse(vm, "%s: there are no frames to save", who);
}

static Value display_animate(Vm *vm, const Value *args) {
    const char *who = "Display.animate";
    Value save = args[5];
    int64_t rate = value_is_some(args[6]) ? as_int(option_value(args[6])) : USUAL_FRAME_RATE, frames = as_int(args[7]);
    Animation animation = {.frame_count = (size_t)frames, .draw = args[8]};
    if (!read_painter(vm, who, args, &animation.painter) || !read_frame_labels(vm, args + 3, &animation.painter) ||
        !check_film(vm, who, rate, frames, save))
        return VALUE_RAISED;
    animation.period = 1.0 / (double)rate;
    if (value_is_some(save))
        return play_and_save(vm, animation, rate, option_value(save));
    return play(vm, &animation) ? VALUE_UNIT : VALUE_RAISED;
}

static const Builtin builtins[] = {
    {.name = "Display.animate",
     .type = PAINTER_LABELS FRAME_LABELS "?save:string -> ?fps:int -> frames:int -> (int -> 'a vector) -> unit",
     .doc = "Shows the image of each frame, from 0, in one place: at most 30 a second, or ~fps. ~save:\"name.gif\" "
            "also writes the film.",
     .call = display_animate},
};

const LibraryModule animation_module = {"Display", LIBRARY_BUILTINS(builtins)};
