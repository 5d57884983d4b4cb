/* Where the source files that a program names are looked for. Folders are kept as absolute paths, so that Sys.chdir
 * does not move them. */
#pragma once

#include "core/syntax/ast.h"

/* {0} knows no folder. */
typedef struct FileSearch {
    Arena arena;
    NameList program_folders; /* empty unless the program is run from a file; two if that is a link */
    NameList directories;     /* from #directory, the oldest first */
} FileSearch;

/* The absolute path of the folder that holds a file. */
const char *folder_of(Arena *arena, const char *path);

void search_set_program(FileSearch *search, const char *path);

/* In these, `beside` is the folder of the file that gives the name, or NULL if no file does. */

/* As in OCaml, a folder that does not exist is no error. */
void search_add_directory(FileSearch *search, const char *beside, const char *name);
/* For #use: looks in the working folder, beside the file, and in the directories. Gives `name` if it is in none. */
const char *search_file(const FileSearch *search, Arena *arena, const char *beside, const char *name);
/* For let%sarek_include: the same, but beside the file first. */
const char *search_include(const FileSearch *search, Arena *arena, const char *beside, const char *name);
/* The geom.ml or Geom.ml of a module Geom: beside the file, beside the program, or in the directories. NULL if there
 * is none, or if the program is not run from a file. */
const char *search_module(const FileSearch *search, Arena *arena, const char *beside, const char *module);
