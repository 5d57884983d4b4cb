/* Reads the command line, where options may stand before or after the command. */
#include "repl/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char options_help[] = //
    "isarek runs OCaml with GPU-style kernels on all CPU cores, CUDA, OpenCL or Vulkan.\n"
    "\n"
    "Usage:\n"
    "  isarek                       start the REPL, or answer the cells piped in\n"
    "  isarek run FILE.ml [ARGS]    run a program; after --, no word is an option of isarek's\n"
    "  isarek -e CODE               run the code given\n"
    "  isarek devices [--json] [--verbose]\n"
    "                               list the devices (also: sarek-device-info)\n"
    "  isarek install [--user | --sys-prefix | --prefix DIR]\n"
    "                               register the kernel with Jupyter\n"
    "  isarek kernel -f FILE        be that kernel, given a connection file\n"
    "  isarek lessons DIR           copy the lessons into a folder, keeping what is there\n"
    "\n"
    "Options:\n"
    "  -d, --device ID              choose a device by id or name (also: ISAREK_DEVICE)\n"
    "  --native, --interpreter, --cuda, --opencl, --vulkan, --metal\n"
    "                               choose that back end's device, a GPU if it has one\n"
    "  --benchmark                  run the program on every device and compare the times\n"
    "  -h, --help                   show this text\n"
    "  --version                    show the version\n"
    "\n"
    "The default device is the first real GPU, else Native.\n"
    "Exit status: 0 for success, 1 for an error in the program, 2 for wrong usage.\n";

enum {
    OPTION_WORD = 1, /* what getopt returns for an argument that is no option */
    OPTION_BACKEND = 256,
    OPTION_BENCHMARK,
    OPTION_JSON,
    OPTION_VERBOSE,
    OPTION_USER,
    OPTION_SYS_PREFIX,
    OPTION_PREFIX,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"device", required_argument, NULL, 'd'},           {"native", no_argument, NULL, OPTION_BACKEND},
    {"interpreter", no_argument, NULL, OPTION_BACKEND}, {"cuda", no_argument, NULL, OPTION_BACKEND},
    {"opencl", no_argument, NULL, OPTION_BACKEND},      {"vulkan", no_argument, NULL, OPTION_BACKEND},
    {"metal", no_argument, NULL, OPTION_BACKEND},       {"benchmark", no_argument, NULL, OPTION_BENCHMARK},
    {"json", no_argument, NULL, OPTION_JSON},           {"verbose", no_argument, NULL, OPTION_VERBOSE},
    {"user", no_argument, NULL, OPTION_USER},           {"sys-prefix", no_argument, NULL, OPTION_SYS_PREFIX},
    {"prefix", required_argument, NULL, OPTION_PREFIX}, {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},     {0},
};

static const char short_options[] = "-:d:e:f:h";

static const char *const command_names[] = {
    [COMMAND_RUN] = "run",         [COMMAND_DEVICES] = "devices", [COMMAND_KERNEL] = "kernel",
    [COMMAND_INSTALL] = "install", [COMMAND_LESSONS] = "lessons",
};

static PRINTF_LIKE(1) bool refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("isarek: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry 'isarek --help'.\n", stderr);
    va_end(arguments);
    return false;
}

void options_refuse_arguments(const Options *options) {
    const char *word = options->arguments.items[0];
    refuse("%s '%s': the program names neither Sys.argv nor Arg",
           *word == '-' ? "unknown option" : "unexpected argument", word);
}

static bool take_command(Options *options, const char *word) {
    for (size_t command = 0; command < COUNT_OF(command_names); command++) {
        if (command_names[command] && strcmp(command_names[command], word) == 0) {
            options->command = (Subcommand)command;
            return true;
        }
    }
    if (strchr(word, '.'))
        return refuse("unknown command '%s'; to run a file, write 'isarek run %s'", word, word);
    return refuse("unknown command '%s'; the commands are run, devices, lessons, install and kernel", word);
}

static bool take_word(Options *options, const char *word) {
    if (options->command == COMMAND_REPL)
        return take_command(options, word);
    if (options->command == COMMAND_LESSONS && !options->folder) {
        options->folder = word;
        return true;
    }
    if (options->command != COMMAND_RUN)
        return refuse("unexpected argument '%s'", word);
    if (options->file)
        LIST_PUSH(NULL, &options->arguments, word);
    else
        options->file = word;
    return true;
}

/* After the file, an option is isarek's only if it is spelt in full: getopt would read a program's -depth as -d epth,
 * and its --n as --native. */
static bool is_own_option(const char *word) {
    if (word[0] != '-' || word[1] == '\0')
        return false;
    if (word[1] != '-') {
        const char *rest = word + 2;
        bool has_device_id = word[1] == 'd' && rest[strspn(rest, "0123456789")] == '\0';
        return has_device_id || (*rest == '\0' && strchr(short_options, word[1]) && word[1] != ':');
    }
    size_t length = strcspn(word + 2, "=");
    for (const struct option *option = long_options; option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, word + 2, length) == 0)
            return true;
    return strcmp(word, "--") == 0;
}

static bool take_once(const char **slot, const char *value, const char *what) {
    if (*slot && strcmp(*slot, value) != 0)
        return refuse("give one %s, not both '%s' and '%s'", what, *slot, value);
    *slot = value;
    return true;
}

static bool take_option(Options *options, int option, const char *long_name, const char *as_typed) {
    switch (option) {
    case OPTION_WORD: return take_word(options, optarg);
    case OPTION_BACKEND: return take_once(&options->device, long_name, "device");
    case 'd': return take_once(&options->device, optarg, "device");
    case 'e': return take_once(&options->code, optarg, "program");
    case 'f': return take_once(&options->connection_file, optarg, "connection file");
    case OPTION_PREFIX: return take_once(&options->prefix, optarg, "prefix");
    case OPTION_BENCHMARK: options->benchmark = true; break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_VERBOSE: options->verbose = true; break;
    case OPTION_USER: options->user = true; break;
    case OPTION_SYS_PREFIX: options->sys_prefix = true; break;
    case ':': return refuse("the option '%s' needs a value", as_typed);
    default: return refuse("unknown option '%s'", as_typed);
    }
    return true;
}

/* Ends the message about an option that may have been meant for the program. */
#define FOR_PROGRAM "\nIf that option is a program's own, write -- before it."

static bool check_combination(const Options *options) {
    Subcommand command = options->command;
    int places = options->user + options->sys_prefix + (options->prefix != NULL);
    if (options->code && (options->file || command != COMMAND_RUN))
        return refuse("-e takes the place of a command and a file" FOR_PROGRAM);
    if (command == COMMAND_RUN && !options->file && !options->code)
        return refuse("run needs a file: isarek run FILE.ml");
    if (command == COMMAND_LESSONS && (!options->folder || !*options->folder))
        return refuse("lessons needs a folder to copy them into: isarek lessons DIR");
    if ((command == COMMAND_KERNEL) != (options->connection_file != NULL))
        return refuse("kernel and -f go together: isarek kernel -f CONNECTION_FILE" FOR_PROGRAM);
    if (options->benchmark && command != COMMAND_RUN)
        return refuse("--benchmark needs a program: isarek --benchmark run FILE.ml");
    if (options->benchmark && options->device)
        return refuse("--benchmark runs on every device, so it cannot be given one");
    if (options->json && command != COMMAND_DEVICES)
        return refuse("--json goes with 'isarek devices'" FOR_PROGRAM);
    if (places > 0 && command != COMMAND_INSTALL)
        return refuse("--user, --sys-prefix and --prefix go with 'isarek install'" FOR_PROGRAM);
    if (places > 1)
        return refuse("give one of --user, --sys-prefix and --prefix");
    return true;
}

bool options_parse(Options *options, int argc, char **argv) {
    *options = (Options){.command = COMMAND_REPL};
    for (;;) {
        const char *as_typed = argv[optind];
        if (options->file && as_typed && !is_own_option(as_typed)) {
            LIST_PUSH(NULL, &options->arguments, argv[optind++]);
            continue;
        }
        int index = 0;
        int option = getopt_long(argc, argv, short_options, long_options, &index);
        if (option == -1)
            break;
        if (option == 'h' || option == OPTION_VERSION) {
            options->command = option == 'h' ? COMMAND_HELP : COMMAND_VERSION;
            return true;
        }
        if (!take_option(options, option, long_options[index].name, as_typed))
            return false;
    }
    if (options->code && options->command == COMMAND_REPL)
        options->command = COMMAND_RUN;
    for (int after_dashes = optind; after_dashes < argc; after_dashes++) {
        if (options->code)
            LIST_PUSH(NULL, &options->arguments, argv[after_dashes]);
        else if (!take_word(options, argv[after_dashes]))
            return false;
    }
    return check_combination(options);
}

void options_release(Options *options) {
    free((void *)options->arguments.items);
}
