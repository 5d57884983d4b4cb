(* File names. *)

(** The separator of a path's parts. *)
let dir_sep = "/"

(** The name of the current folder. *)
let current_dir_name = "."

(** The name of the parent folder. *)
let parent_dir_name = ".."

(** A file's name in a folder. *)
let concat folder name =
  if folder = "" || String.ends_with ~suffix:"/" folder then folder ^ name else folder ^ "/" ^ name

(** Whether it does not start at the root. *)
let is_relative name = not (String.starts_with ~prefix:"/" name)

(** Whether a name ends in a suffix. *)
let check_suffix name suffix = String.ends_with ~suffix name

let before name stop = String.sub name 0 stop [@@private]
let from name start = String.sub name start (String.length name - start) [@@private]

(** Without the suffix, if it has it. *)
let chop_suffix_opt ~suffix name =
  if check_suffix name suffix then Some (before name (String.length name - String.length suffix)) else None

(** Without the suffix, or raises Invalid_argument. *)
let chop_suffix name suffix =
  match chop_suffix_opt ~suffix name with Some stem -> stem | None -> invalid_arg "Filename.chop_suffix"

(* The root keeps its slash. *)
let without_final_slashes name =
  let rec end_from stop = if stop > 1 && name.[stop - 1] = '/' then end_from (stop - 1) else stop in
  before name (end_from (String.length name))
[@@private]

let last_part_start name = match String.rindex_opt name '/' with Some slash -> slash + 1 | None -> 0 [@@private]

(** The last part of a path. *)
let basename path =
  match without_final_slashes path with "" -> "." | "/" -> "/" | path -> from path (last_part_start path)

(** All but the last part of a path. *)
let dirname path =
  let path = without_final_slashes path in
  match last_part_start path with 0 -> "." | start -> without_final_slashes (before path start)

(** The last dot and what follows it, or nothing. Dots that begin a name do not count. *)
let extension path =
  let name = from path (last_part_start path) in
  match String.rindex_opt name '.' with
  | Some dot when String.exists (fun c -> c <> '.') (before name dot) -> from name dot
  | _ -> ""

(** Without its extension, if it has one. *)
let remove_extension path = chop_suffix path (extension path)

(** Without its extension, or raises Invalid_argument. *)
let chop_extension path = if extension path = "" then invalid_arg "Filename.chop_extension" else remove_extension path
