(* The rest of Float: Float.Array, whose functions are Array's at one type. *)

(** The same as nan. *)
let quiet_nan = nan

(** A NaN whose quiet bit is clear. *)
let signaling_nan = Int64.float_of_bits 0x7FF0_0000_0000_0001L

(** The smaller and the larger; given one NaN, the other twice. *)
let min_max_num x y = (min_num x y, max_num x y)

(** As Hashtbl.hash. *)
let hash (x : t) = hash_value x

(** As Hashtbl.seeded_hash. *)
let seeded_hash seed (x : t) = hash_with 10 100 seed x

module Array = struct
  type t = float array [@@abstract]

  (** As Array.length. *)
  let length : t -> int = Array.length

  (** As Array.get. *)
  let get : t -> int -> float = Array.get

  (** As Array.set. *)
  let set : t -> int -> float -> unit = Array.set

  (** As Array.unsafe_get. *)
  let unsafe_get : t -> int -> float = Array.unsafe_get

  (** As Array.unsafe_set. *)
  let unsafe_set : t -> int -> float -> unit = Array.unsafe_set

  (** As Array.make. *)
  let make : int -> float -> t = Array.make

  (** As Array.create_float. *)
  let create : int -> t = Array.create_float

  (** As Array.init. *)
  let init : int -> (int -> float) -> t = Array.init

  (** As Array.make_matrix. *)
  let make_matrix : int -> int -> float -> t array = Array.make_matrix

  (** As Array.init_matrix. *)
  let init_matrix : int -> int -> (int -> int -> float) -> t array = Array.init_matrix

  (** As Array.append. *)
  let append : t -> t -> t = Array.append

  (** As Array.concat. *)
  let concat : t list -> t = Array.concat

  (** As Array.sub. *)
  let sub : t -> int -> int -> t = Array.sub

  (** As Array.copy. *)
  let copy : t -> t = Array.copy

  (** As Array.fill. *)
  let fill : t -> int -> int -> float -> unit = Array.fill

  (** As Array.blit. *)
  let blit : t -> int -> t -> int -> int -> unit = Array.blit

  (** As Array.to_list. *)
  let to_list : t -> float list = Array.to_list

  (** As Array.of_list. *)
  let of_list : float list -> t = Array.of_list

  (** As Array.iter. *)
  let iter : (float -> unit) -> t -> unit = Array.iter

  (** As Array.iteri. *)
  let iteri : (int -> float -> unit) -> t -> unit = Array.iteri

  (** As Array.map. *)
  let map : (float -> float) -> t -> t = Array.map

  (** As Array.map_inplace. *)
  let map_inplace : (float -> float) -> t -> unit = Array.map_inplace

  (** As Array.mapi. *)
  let mapi : (int -> float -> float) -> t -> t = Array.mapi

  (** As Array.mapi_inplace. *)
  let mapi_inplace : (int -> float -> float) -> t -> unit = Array.mapi_inplace

  (** As Array.fold_left. *)
  let fold_left : ('acc -> float -> 'acc) -> 'acc -> t -> 'acc = Array.fold_left

  (** As Array.fold_right. *)
  let fold_right : (float -> 'acc -> 'acc) -> t -> 'acc -> 'acc = Array.fold_right

  (** As Array.iter2. *)
  let iter2 : (float -> float -> unit) -> t -> t -> unit = Array.iter2

  (** As Array.map2. *)
  let map2 : (float -> float -> float) -> t -> t -> t = Array.map2

  (** As Array.for_all. *)
  let for_all : (float -> bool) -> t -> bool = Array.for_all

  (** As Array.exists. *)
  let exists : (float -> bool) -> t -> bool = Array.exists

  (** As Array.mem. *)
  let mem : float -> t -> bool = Array.mem

  (** As Array.find_opt. *)
  let find_opt : (float -> bool) -> t -> float option = Array.find_opt

  (** As Array.find_index. *)
  let find_index : (float -> bool) -> t -> int option = Array.find_index

  (** As Array.find_map. *)
  let find_map : (float -> 'a option) -> t -> 'a option = Array.find_map

  (** As Array.find_mapi. *)
  let find_mapi : (int -> float -> 'a option) -> t -> 'a option = Array.find_mapi

  (** As Array.sort. *)
  let sort : (float -> float -> int) -> t -> unit = Array.sort

  (** As Array.stable_sort. *)
  let stable_sort : (float -> float -> int) -> t -> unit = Array.stable_sort

  (** As Array.fast_sort. *)
  let fast_sort : (float -> float -> int) -> t -> unit = Array.fast_sort

  (** As Array.shuffle. *)
  let shuffle : rand:(int -> int) -> t -> unit = Array.shuffle

  (** As Array.to_seq. *)
  let to_seq : t -> float Seq.t = Array.to_seq

  (** As Array.to_seqi. *)
  let to_seqi : t -> (int * float) Seq.t = Array.to_seqi

  (** As Array.of_seq. *)
  let of_seq : float Seq.t -> t = Array.of_seq

  (** As Array.map. *)
  let map_to_array : (float -> 'a) -> t -> 'a array = Array.map

  (** As Array.map. *)
  let map_from_array : ('a -> float) -> 'a array -> t = Array.map

  (** As mem, by =, so that it never finds NaN. *)
  let mem_ieee (wanted : float) (array : t) = Array.exists (fun x -> x = wanted) array
end
