(* Immutable tables in the order of their keys, made of the trees of ordered_trees.ml. *)

module type OrderedType = sig
  type t

  (** Negative if the first is before the second, zero if they are equal, and else positive. *)
  val compare : t -> t -> int
end

module type S = sig
  type key
  type +'a t

  (** The map with no bindings. *)
  val empty : 'a t

  (** Binds a key, in place of any binding that it had. *)
  val add : key -> 'a -> 'a t -> 'a t

  (** Puts an element before the list that a key is bound to, or binds the key to a list of it. *)
  val add_to_list : key -> 'a -> 'a list t -> 'a list t

  (** Changes one key's binding. On both sides of the function, None stands for no binding. *)
  val update : key -> ('a option -> 'a option) -> 'a t -> 'a t

  (** A map with one binding. *)
  val singleton : key -> 'a -> 'a t

  (** The map without that key. *)
  val remove : key -> 'a t -> 'a t

  (** Asks a function what to bind each key of either map to. *)
  val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t

  (** The bindings of both maps. A function decides the keys that they share. *)
  val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t

  (** The number of bindings, which it counts. *)
  val cardinal : 'a t -> int

  (** The keys and their values, in order. *)
  val bindings : 'a t -> (key * 'a) list

  (** The least key and its value, or raises Not_found. *)
  val min_binding : 'a t -> key * 'a

  (** The least key and its value, unless the map is empty. *)
  val min_binding_opt : 'a t -> (key * 'a) option

  (** The greatest key and its value, or raises Not_found. *)
  val max_binding : 'a t -> key * 'a

  (** The greatest key and its value, unless the map is empty. *)
  val max_binding_opt : 'a t -> (key * 'a) option

  (** The same as min_binding. *)
  val choose : 'a t -> key * 'a

  (** The same as min_binding_opt. *)
  val choose_opt : 'a t -> (key * 'a) option

  (** The value of a key, or raises Not_found. *)
  val find : key -> 'a t -> 'a

  (** The value of a key, if it has one. *)
  val find_opt : key -> 'a t -> 'a option

  (** The least key that passes a test, which all greater keys must pass too; or raises Not_found. *)
  val find_first : (key -> bool) -> 'a t -> key * 'a

  (** As find_first, giving an option. *)
  val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option

  (** The greatest key that passes a test, which all lesser keys must pass too; or raises Not_found. *)
  val find_last : (key -> bool) -> 'a t -> key * 'a

  (** As find_last, giving an option. *)
  val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option

  (** Calls a function on each key and value, in order. *)
  val iter : (key -> 'a -> unit) -> 'a t -> unit

  (** Passes a total through each binding, from the least key up. *)
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc

  (** Applies a function to each value. *)
  val map : ('a -> 'b) -> 'a t -> 'b t

  (** As map, and the function also gets the key. *)
  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t

  (** The bindings that pass a test. *)
  val filter : (key -> 'a -> bool) -> 'a t -> 'a t

  (** As mapi, dropping the keys for which the function gives None. *)
  val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t

  (** The bindings that pass a test, and the others. *)
  val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t

  (** The bindings below a key, its own value, and those above it. *)
  val split : key -> 'a t -> 'a t * 'a option * 'a t

  (** Whether there is no binding. *)
  val is_empty : 'a t -> bool

  (** Whether a key is bound. *)
  val mem : key -> 'a t -> bool

  (** Whether two maps bind the same keys to values that a function finds equal. *)
  val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool

  (** Orders two maps as the lists of their bindings, given an order of values. *)
  val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int

  (** Whether every binding passes a test. *)
  val for_all : (key -> 'a -> bool) -> 'a t -> bool

  (** Whether some binding passes a test. *)
  val exists : (key -> 'a -> bool) -> 'a t -> bool

  (** The same as bindings. *)
  val to_list : 'a t -> (key * 'a) list

  (** A map of the pairs of a list; of those with one key, the last counts. *)
  val of_list : (key * 'a) list -> 'a t

  (** The bindings as a sequence, from the least key up. *)
  val to_seq : 'a t -> (key * 'a) Seq.t

  (** The bindings as a sequence, from the greatest key down. *)
  val to_rev_seq : 'a t -> (key * 'a) Seq.t

  (** As to_seq, without the keys below the given one. *)
  val to_seq_from : key -> 'a t -> (key * 'a) Seq.t

  (** Adds each pair of a sequence. *)
  val add_seq : (key * 'a) Seq.t -> 'a t -> 'a t

  (** As of_list, for a sequence. *)
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module Make (Ord : OrderedType) : S with type key = Ord.t = struct
  module Trees = Ordered_trees

  type key = Ord.t
  type 'a t = (key, 'a) Trees.tree

  let empty = Trees.Leaf
  let add key value map = Trees.add Ord.compare key value map
  let update key f map = Trees.update Ord.compare key f map
  let add_to_list key x map = update key (fun others -> Some (x :: Option.value others ~default:[])) map
  let singleton = Trees.singleton
  let remove key map = Trees.remove Ord.compare key map
  let merge f a b = Trees.combine Ord.compare (fun _ _ -> None) f a b
  let union f a b = Trees.union Ord.compare f a b
  let cardinal = Trees.cardinal
  let bindings map = Trees.list_onto Trees.pair map []
  let min_binding map = Trees.found (Trees.first map)
  let min_binding_opt = Trees.first
  let max_binding map = Trees.found (Trees.last map)
  let max_binding_opt = Trees.last
  let choose = min_binding
  let choose_opt = min_binding_opt

  let find key map =
    match Trees.seek Ord.compare key map with Node (_, _, value, _, _) -> value | Leaf -> raise Not_found

  let find_opt key map = match Trees.seek Ord.compare key map with Node (_, _, value, _, _) -> Some value | Leaf -> None
  let find_first_opt test map = Trees.find_first None test map
  let find_first test map = Trees.found (find_first_opt test map)
  let find_last_opt test map = Trees.find_last None test map
  let find_last test map = Trees.found (find_last_opt test map)
  let iter = Trees.iter
  let fold = Trees.fold
  let mapi = Trees.mapi
  let map f map = mapi (fun _ value -> f value) map
  let filter = Trees.filter
  let filter_map = Trees.filter_map
  let partition = Trees.partition
  let split key map = Trees.split Ord.compare key map
  let is_empty = Trees.is_empty
  let mem key map = not (is_empty (Trees.seek Ord.compare key map))
  let compare order a b = Trees.compare_trees Ord.compare order a b
  let equal same a b = compare (fun x y -> if same x y then 0 else 1) a b = 0
  let exists = Trees.exists
  let for_all test map = not (exists (fun key value -> not (test key value)) map)
  let to_list = bindings
  let of_list pairs = List.fold_left (fun map (key, value) -> add key value map) empty pairs
  let to_seq map = Trees.rising Trees.pair map Seq.empty
  let to_rev_seq map = Trees.falling Trees.pair map Seq.empty
  let to_seq_from low map = Trees.rising_from Ord.compare low Trees.pair map Seq.empty
  let add_seq pairs map = Seq.fold_left (fun map (key, value) -> add key value map) map pairs
  let of_seq pairs = add_seq pairs empty
end
