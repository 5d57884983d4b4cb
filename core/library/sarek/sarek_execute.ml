(* Sarek's functions of Execute. *)

type vector_arg = argument

type source_lang = source_language

(** The size (x, 1, 1). *)
let dims1d (x : int) = (x, 1, 1)

(** The size (x, y, 1). *)
let dims2d (x : int) (y : int) = (x, y, 1)

(** The size (x, y, z). *)
let dims3d (x : int) (y : int) (z : int) = (x, y, z)

(** How many blocks cover a problem. *)
let grid_for_size ~problem_size ~block_size = (problem_size + block_size - 1) / block_size

(** The same, as a size. *)
let grid_for ~problem_size ~block_size = dims1d (grid_for_size ~problem_size ~block_size)

(** The same as run. A kernel's shared arrays have their own sizes, so ~shared_mem adds nothing. *)
let run_vectors ~device ~ir ~args ~(block : 'size) ~(grid : 'size) ?(shared_mem = 0) () =
  if shared_mem < 0 then invalid_arg "Execute.run_vectors: ~shared_mem is negative";
  run ir ~device ~grid ~block args
