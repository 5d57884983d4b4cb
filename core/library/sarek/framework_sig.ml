(* The types that Sarek's back ends share. *)

type dims = int * int * int

(* Drivers are not asked for registers or clock rates, so those two are 0. *)
type capabilities = {
  max_threads_per_block : int;
  max_block_dims : int * int * int;
  max_grid_dims : int * int * int;
  shared_mem_per_block : int;
  total_global_mem : int64;
  compute_capability : int * int;
  supports_fp64 : bool;
  supports_atomics : bool;
  warp_size : int;
  max_registers_per_block : int;
  clock_rate_khz : int;
  multiprocessor_count : int;
  is_cpu : bool;
}

(** The same as Execute.dims1d. *)
let dims_1d x : dims = (x, 1, 1)

(** The same as Execute.dims2d. *)
let dims_2d x y : dims = (x, y, 1)

(** The same as Execute.dims3d. *)
let dims_3d x y z : dims = (x, y, z)
