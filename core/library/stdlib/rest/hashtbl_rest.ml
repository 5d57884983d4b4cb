(* Hashtbl.stats; and Hashtbl.Make, for the tables of hashtbl.ml with the user's own hash and equality. *)

type statistics = { num_bindings : int; num_buckets : int; max_bucket_length : int; bucket_histogram : int array }

(** How full a table is. The histogram counts the buckets of each length. *)
let stats table =
  let lengths = Array.map List.length table.buckets in
  let longest = Array.fold_left max 0 lengths in
  let histogram = Array.make (longest + 1) 0 in
  Array.iter (fun length -> histogram.(length) <- histogram.(length) + 1) lengths;
  { num_bindings = table.size; num_buckets = Array.length lengths; max_bucket_length = longest; bucket_histogram = histogram }

module type HashedType = sig
  type t

  (** Whether two keys are the same. *)
  val equal : t -> t -> bool

  (** Keys that are the same must have the same hash. *)
  val hash : t -> int
end

module type S = sig
  type key
  type 'a t

  val create : int -> 'a t
  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val replace : 'a t -> key -> 'a -> unit
  val mem : 'a t -> key -> bool
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val length : 'a t -> int
  val stats : 'a t -> statistics
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module Make (H : HashedType) : S with type key = H.t = struct
  type key = H.t
  type nonrec 'a t = (key, 'a) t

  let slot table key = H.hash key land (Array.length table.buckets - 1)
  let rec seek key = function entry :: rest when not (H.equal entry.key key) -> seek key rest | found -> found
  let create size = create size
  let add table key data = insert H.hash table (slot table key) key data

  let replace table key data =
    let i = slot table key in
    match seek key table.buckets.(i) with
    | entry :: _ -> entry.key <- key; entry.data <- data
    | [] -> insert H.hash table i key data

  let remove table key =
    let i = slot table key in
    unlink table i (seek key table.buckets.(i))

  let find table key = match seek key table.buckets.(slot table key) with entry :: _ -> entry.data | [] -> raise Not_found
  let find_opt table key = match seek key table.buckets.(slot table key) with entry :: _ -> Some entry.data | [] -> None
  let mem table key = match seek key table.buckets.(slot table key) with _ :: _ -> true | [] -> false

  let find_all table key =
    List.filter_map (fun entry -> if H.equal entry.key key then Some entry.data else None) table.buckets.(slot table key)

  let add_seq table pairs = Seq.iter (fun (key, data) -> add table key data) pairs
  let replace_seq table pairs = Seq.iter (fun (key, data) -> replace table key data) pairs

  let of_seq pairs =
    let table = create 16 in
    replace_seq table pairs;
    table

  let clear = clear and reset = reset and copy = copy and length = length and stats = stats
  let iter = iter and filter_map_inplace = filter_map_inplace and fold = fold
  let to_seq = to_seq and to_seq_keys = to_seq_keys and to_seq_values = to_seq_values
end
