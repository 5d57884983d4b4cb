(* Sarek's functions of Device. They keep no state: an id is always the device's place in list_devices. *)

(* The checker reads each of these by calling the function of its name, since an id may take loading drivers. *)
type fields = {
  id : int;
  backend_id : int;
  name : string;
  framework : string;
  capabilities : Framework_sig.capabilities;
}

(** The same as backend_name. *)
let framework device = backend_name device

(* "CUDA/PTX" and "CUDA" are both the back end "cuda". *)
let family framework = String.lowercase_ascii (List.hd (String.split_on_char '/' framework)) [@@private]

(** The devices of "CUDA", "OpenCL", "Vulkan", "Native" or "Interpreter". Any other name has none. *)
let by_framework framework = Array.of_list (of_backend (family framework))

(** Its place among the devices of its back end. *)
let backend_id device = Option.get (Array.find_index (( = ) device) (by_framework (framework device)))

(** Its limits, as a record with the fields max_threads_per_block, shared_mem_per_block, supports_fp64 and others. *)
let capabilities device : Framework_sig.capabilities =
  let threads, shared_bytes, memory_bytes, capability = limits device and most_blocks = 0x7fffffff in
  { max_threads_per_block = threads;
    max_block_dims = (threads, threads, threads);
    max_grid_dims = (most_blocks, most_blocks, most_blocks);
    shared_mem_per_block = shared_bytes;
    total_global_mem = Int64.of_int memory_bytes;
    compute_capability = (capability / 10, capability mod 10);
    supports_fp64 = allows_fp64 device;
    supports_atomics = true;
    warp_size = 32;
    max_registers_per_block = 0;
    clock_rate_khz = 0;
    multiprocessor_count = cores device;
    is_cpu = not (is_gpu device) }

(** Every device, by id. *)
let all () = Array.of_list (list_devices ())

(** The devices of those back ends, in that order; or else every device. *)
let init ?frameworks () =
  let add devices device = if List.mem device devices then devices else device :: devices in
  let add_all devices framework = Array.fold_left add devices (by_framework framework) in
  match frameworks with
  | None -> all ()
  | Some frameworks -> Array.of_list (List.rev (List.fold_left add_all [] frameworks))

(** The number of devices. *)
let count () = Array.length (all ())

(** The device with that id, if there is one. *)
let get id = if id >= 0 && id < count () then Some (get_device id) else None

(** The device whose id is 0. *)
let first () = get 0

(** Some (get_default ()). *)
let best () = Some (get_default ())

(** The devices that have float64. *)
let with_fp64 () = Array.of_list (List.filter allows_fp64 (list_devices ()))

(** Whether its back end is CUDA. *)
let is_cuda device = family (framework device) = "cuda"

(** Whether its back end is OpenCL. *)
let is_opencl device = framework device = "OpenCL"

(** Whether its back end is Vulkan. *)
let is_vulkan device = framework device = "Vulkan"

(** Whether it is Native. *)
let is_native device = framework device = "Native"

(** Whether it is not a real GPU. *)
let is_cpu device = not (is_gpu device)

(** Its id, name and back end, as `isarek devices` lists them. *)
let to_string device = "[" ^ string_of_int (id device) ^ "] " ^ name device ^ " (" ^ framework device ^ ")"

(** Prints a line for each device. *)
let print_all () = List.iter (fun device -> print_endline (to_string device)) (list_devices ())
