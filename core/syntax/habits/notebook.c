/* Habits from IPython, and whole lines from the top of a Python or C file. */
#include "core/syntax/habits/scene.h"

#define PACKAGES_HINT "there are no packages to install or load: Vector, Parallel, Display and the rest are built in"
#define FOLDER_HINT "`Sys.readdir \".\"` lists a folder, `Sys.getcwd ()` names it, and `Sys.chdir` changes it"
#define SHELL_HINT "to run a shell command, open a terminal (in JupyterLab, File > New > Terminal)"

static const WordHint magics[] = {
    {" time timeit ", "`#time EXPRESSION` times one expression, and `#time` alone every cell from now on;\n"
                      "`Bench.time (fun () -> ...)` repeats a run and gives its time"},
    {" matplotlib ", "nothing needs turning on: `Display.plot v` and `Display.image v` draw in place"},
    {" run load ", "`#use \"file.ml\"` runs a file"},
    {" who whos ", "`#vectors` lists the vectors, and `#show NAME` describes a name"},
    {" pip conda load_ext ", PACKAGES_HINT},
    {" ls pwd cd ", FOLDER_HINT},
    {" bash sh script system ", SHELL_HINT},
    {" writefile file ", "write a file with `Out_channel.with_open_text \"name\" (fun out -> output_string out text)`"},
    {" prun lprun ", "`Kernel.profile (fun () -> ...)` shows the costly lines of a kernel"},
    {" html markdown latex ", "`Display.html`, `Display.markdown` and `Display.latex` show a string"},
    {" cuda cu ", "`Execute.run_source` runs CUDA C, and `let%kernel` defines a kernel for any device"},
    {NULL, "commands start with `#` here, and `#help` lists them"},
};

/* %time, %%time */
static bool explain_magic(const Scene *scene) {
    const Token *mark = scene->line, *name = mark + 1;
    if (!token_is_among(mark, " % %% ") || name->kind != TOKEN_NAME || !is_attached(name))
        return false;
    const char *message = arena_printf(scene->arena, "`%s` is a magic command of IPython, which isarek does not have",
                                       scene_quote(scene, mark, name + 1));
    return scene_replace(scene, span_join(mark->span, name->span), message, find_word_hint(magics, name));
}

static const WordHint commands[] = {
    {" ls dir pwd cd ", FOLDER_HINT},
    {" nvidia nvcc clinfo lscpu vulkaninfo ", "`#devices` lists the devices, and kernels need no other compiler"},
    {" pip pip3 conda mamba opam apt ", PACKAGES_HINT},
    {" cat head tail ", "`In_channel.with_open_text \"name\" In_channel.input_all` reads a file"},
    {" echo rm cp mv mkdir wget curl git python python3 gcc make unzip tar grep which sudo uname ", ""},
    {NULL, NULL},
};

/* !ls, which reads a ref called ls */
static bool explain_shell_command(const Scene *scene) {
    const Token *mark = scene->line, *name = mark + 1;
    if (!token_is(mark, "!") || mark->indent > scene->first->indent || name->kind != TOKEN_NAME)
        return false;
    const char *hint = find_word_hint(commands, name);
    if (!hint) {
        if (scene->is_unbound && scene->at == name && mark == scene->phrase)
            diag_hint(scene->diag, "`!` reads a ref; " SHELL_HINT);
        return false;
    }
    if (!scene->is_unbound && scene->stage != STAGE_SYNTAX)
        return false;
    scene_replace(scene, span_join(mark->span, name->span), "`!` reads a ref here, and does not run a shell command",
                  SHELL_HINT);
    if (*hint)
        diag_hint(scene->diag, "%s", hint);
    return true;
}

/* ?name, name? and help(name), each alone on its line */
static bool explain_help(const Scene *scene) {
    const Token *from = scene->line, *to = scene->line_end;
    to -= token_is(to - 1, ";;");
    if (token_is_among(from, " ? ?? ") && from->indent <= scene->first->indent) {
        from++;
    } else if (token_is_among(to - 1, " ? ?? ")) {
        to--;
    } else if (token_is(from, "help") && token_is(from + 1, "(") && token_is(to - 1, ")") && scene->is_unbound) {
        from += 2;
        to--;
    } else {
        return false;
    }
    for (const Token *token = from; token < to; token++)
        if (token->kind != TOKEN_NAME && token->kind != TOKEN_CAPITAL && !token_is(token, "."))
            return false;
    const char *hint = "`#help` lists the directives, and `#show NAME` describes a name";
    if (from < to)
        hint = arena_printf(scene->arena, "write `#show %s`, or in a notebook press Shift-Tab on the name",
                            scene_quote(scene, from, to));
    return scene_replace(scene, span_join(scene->line->span, scene->line_end[-1].span),
                         "this is how Python asks for help, and here that is `#show`", hint);
}

static const WordHint preprocessor_lines[] = {
    {" include ", PACKAGES_HINT},
    {" define ", "a constant is defined as `let tile = 16`, in lower case, and kernels can use it"},
    {" pragma ", "leave it out: short loops are unrolled, and a kernel's threads run in parallel"},
    {" if ifdef ifndef endif ", "an `if` on a constant does the same"},
    {NULL, NULL},
};

/* #define N 16 */
static bool explain_preprocessor(const Scene *scene) {
    const Token *mark = scene->line, *name = mark + 1;
    const char *hint = token_is(mark, "#") && is_attached(name) ? find_word_hint(preprocessor_lines, name) : NULL;
    return hint && scene_replace(scene, span_join(mark->span, name->span), "there is no C preprocessor", hint);
}

/* import numpy, from numba import cuda, @cuda.jit */
static bool explain_python_heading(const Scene *scene) {
    const Token *word = scene->line;
    if (!scene->is_unbound && scene->stage != STAGE_SYNTAX)
        return false;
    if (token_is(word, "@") && word[1].kind == TOKEN_NAME && is_attached(word + 1))
        return scene_replace(scene, span_join(word->span, scene->line_end[-1].span), "there are no decorators",
                             "a kernel is defined as `let%kernel k x y = ...`, and a function as `let f x y = ...`");
    if (token_is(word, "import") || (token_is(word, "from") && find_token(word, scene->line_end, "import")))
        return scene_replace(scene, word->span, "modules need no import",
                             "write `Vector.create`, `Parallel.map` or `Display.plot`; `open List` drops a prefix");
    return false;
}

const HabitRule notebook_rules[] = {explain_magic,        explain_shell_command,  explain_help,
                                    explain_preprocessor, explain_python_heading, NULL};
