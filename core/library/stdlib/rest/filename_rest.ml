(* The rest of Filename: temporary files, and commands for the shell. *)

(** The file that discards what is written to it. *)
let null = "/dev/null"

(** Whether it is relative, and starts with neither ./ nor ../ *)
let is_implicit name =
  is_relative name && not (String.starts_with ~prefix:"./" name || String.starts_with ~prefix:"../" name)

let temp_folder = ref (match Sys.getenv_opt "TMPDIR" with Some folder -> folder | None -> "/tmp") [@@private]

(** The folder for temporary files. *)
let get_temp_dir_name () = !temp_folder

(** Changes the folder for temporary files. *)
let set_temp_dir_name folder = temp_folder := folder

let new_name folder prefix suffix =
  concat folder (Printf.sprintf "%s%012x%s" prefix (Random.entropy () land 0xFFFF_FFFF_FFFF) suffix)
[@@private]

(** open_temp_file prefix suffix creates a file with a new name, and gives that name and a channel to it. *)
let open_temp_file ?(mode = []) ?(perms = 0o600) ?(temp_dir = !temp_folder) prefix suffix =
  let name = new_name temp_dir prefix suffix in
  (name, open_out_gen ([ Open_wronly; Open_creat; Open_excl ] @ mode) perms name)

(** temp_file prefix suffix creates an empty file with a new name, and gives that name. *)
let temp_file ?temp_dir prefix suffix =
  let name, channel = open_temp_file ?temp_dir prefix suffix in
  close_out channel;
  name

(** temp_dir prefix suffix creates a folder with a new name, and gives that name. *)
let temp_dir ?(temp_dir = !temp_folder) ?(perms = 0o700) prefix suffix =
  let name = new_name temp_dir prefix suffix in
  Sys.mkdir name perms;
  name

(** A string as one word for the shell. *)
let quote text = "'" ^ String.concat "'\\''" (String.split_on_char '\'' text) ^ "'"

(** A line for Sys.command: a program, its arguments and any files for its standard channels, all quoted. *)
let quote_command program ?stdin ?stdout ?stderr arguments =
  let redirect sign = function None -> "" | Some file -> sign ^ quote file in
  let errors = if stderr <> None && stderr = stdout then " 2>&1" else redirect " 2>" stderr in
  String.concat " " (List.map quote (program :: arguments)) ^ redirect " <" stdin ^ redirect " >" stdout ^ errors
