(* Immutable sets in the order of their elements, made of the trees of ordered_trees.ml. *)

module type OrderedType = sig
  type t

  (** Negative if the first is before the second, zero if they are equal, and else positive. *)
  val compare : t -> t -> int
end

module type S = sig
  type elt
  type t

  (** The set with no elements. *)
  val empty : t

  (** The set with one more element, unless it has an equal one. *)
  val add : elt -> t -> t

  (** A set of one element. *)
  val singleton : elt -> t

  (** The set without that element. *)
  val remove : elt -> t -> t

  (** The elements of either set. *)
  val union : t -> t -> t

  (** The elements that both sets have. *)
  val inter : t -> t -> t

  (** Whether two sets share no element. *)
  val disjoint : t -> t -> bool

  (** The elements of the first set that the second lacks. *)
  val diff : t -> t -> t

  (** The number of elements, which it counts. *)
  val cardinal : t -> int

  (** The elements, in order. *)
  val elements : t -> elt list

  (** The least element, or raises Not_found. *)
  val min_elt : t -> elt

  (** The least element, unless the set is empty. *)
  val min_elt_opt : t -> elt option

  (** The greatest element, or raises Not_found. *)
  val max_elt : t -> elt

  (** The greatest element, unless the set is empty. *)
  val max_elt_opt : t -> elt option

  (** The same as min_elt. *)
  val choose : t -> elt

  (** The same as min_elt_opt. *)
  val choose_opt : t -> elt option

  (** The set's own element that equals the given one, or raises Not_found. *)
  val find : elt -> t -> elt

  (** As find, giving an option. *)
  val find_opt : elt -> t -> elt option

  (** The least element that passes a test, which all greater ones must pass too; or raises Not_found. *)
  val find_first : (elt -> bool) -> t -> elt

  (** As find_first, giving an option. *)
  val find_first_opt : (elt -> bool) -> t -> elt option

  (** The greatest element that passes a test, which all lesser ones must pass too; or raises Not_found. *)
  val find_last : (elt -> bool) -> t -> elt

  (** As find_last, giving an option. *)
  val find_last_opt : (elt -> bool) -> t -> elt option

  (** Calls a function on each element, in order. *)
  val iter : (elt -> unit) -> t -> unit

  (** Passes a total through each element, from the least up. *)
  val fold : (elt -> 'acc -> 'acc) -> t -> 'acc -> 'acc

  (** The set of a function's results. *)
  val map : (elt -> elt) -> t -> t

  (** The elements that pass a test. *)
  val filter : (elt -> bool) -> t -> t

  (** As map, dropping the elements for which the function gives None. *)
  val filter_map : (elt -> elt option) -> t -> t

  (** The elements that pass a test, and the others. *)
  val partition : (elt -> bool) -> t -> t * t

  (** The elements below a value, whether it is one itself, and those above it. *)
  val split : elt -> t -> t * bool * t

  (** Whether there is no element. *)
  val is_empty : t -> bool

  (** Whether a value is an element. *)
  val mem : elt -> t -> bool

  (** Whether two sets have the same elements. *)
  val equal : t -> t -> bool

  (** Orders two sets as the lists of their elements. *)
  val compare : t -> t -> int

  (** Whether the second set has every element of the first. *)
  val subset : t -> t -> bool

  (** Whether every element passes a test. *)
  val for_all : (elt -> bool) -> t -> bool

  (** Whether some element passes a test. *)
  val exists : (elt -> bool) -> t -> bool

  (** The same as elements. *)
  val to_list : t -> elt list

  (** The set of a list's elements. *)
  val of_list : elt list -> t

  (** As to_seq, without the elements below the given one. *)
  val to_seq_from : elt -> t -> elt Seq.t

  (** The elements as a sequence, from the least up. *)
  val to_seq : t -> elt Seq.t

  (** The elements as a sequence, from the greatest down. *)
  val to_rev_seq : t -> elt Seq.t

  (** Adds each element of a sequence. *)
  val add_seq : elt Seq.t -> t -> t

  (** The set of a sequence's elements. *)
  val of_seq : elt Seq.t -> t
end

module Make (Ord : OrderedType) : S with type elt = Ord.t = struct
  module Trees = Ordered_trees

  type elt = Ord.t
  type t = (elt, unit) Trees.tree

  let key x () = x
  let empty = Trees.Leaf
  let add x set = Trees.add Ord.compare x () set
  let singleton x = Trees.singleton x ()
  let remove x set = Trees.remove Ord.compare x set
  let is_empty = Trees.is_empty
  let mem x set = not (is_empty (Trees.seek Ord.compare x set))
  let exists test set = Trees.exists (fun x () -> test x) set
  let for_all test set = not (Trees.exists (fun x () -> not (test x)) set)
  let union a b = Trees.union Ord.compare (fun _ () () -> Some ()) a b
  let inter a b = Trees.select Ord.compare true a b
  let diff a b = Trees.select Ord.compare false a b
  let meets a b = exists (fun x -> mem x b) a
  let disjoint a b = not (if Trees.height a < Trees.height b then meets a b else meets b a)
  let subset a b = for_all (fun x -> mem x b) a
  let cardinal = Trees.cardinal
  let elements set = Trees.list_onto key set []
  let min_elt_opt set = Option.map fst (Trees.first set)
  let min_elt set = fst (Trees.found (Trees.first set))
  let max_elt_opt set = Option.map fst (Trees.last set)
  let max_elt set = fst (Trees.found (Trees.last set))
  let choose = min_elt
  let choose_opt = min_elt_opt
  let find_opt x set = match Trees.seek Ord.compare x set with Node (_, own, _, _, _) -> Some own | Leaf -> None
  let find x set = Trees.found (find_opt x set)
  let find_first_opt test set = Option.map fst (Trees.find_first None test set)
  let find_first test set = Trees.found (find_first_opt test set)
  let find_last_opt test set = Option.map fst (Trees.find_last None test set)
  let find_last test set = Trees.found (find_last_opt test set)
  let iter f set = Trees.iter (fun x () -> f x) set
  let fold f set total = Trees.fold (fun x () total -> f x total) set total
  let filter test set = Trees.filter (fun x () -> test x) set
  let partition test set = Trees.partition (fun x () -> test x) set

  let filter_map f set =
    let is_same = ref true in
    let step x result =
      match f x with
      | Some y -> if y != x then is_same := false; add y result
      | None -> is_same := false; result
    in
    let result = fold step set empty in
    if !is_same then set else result

  let map f set = filter_map (fun x -> Some (f x)) set

  let split x set =
    let below, at, above = Trees.split Ord.compare x set in
    (below, Option.is_some at, above)

  let compare a b = Trees.compare_trees Ord.compare (fun () () -> 0) a b
  let equal a b = compare a b = 0
  let to_list = elements
  let of_list list = Trees.of_sorted (Array.of_list (List.sort_uniq Ord.compare list))
  let to_seq_from low set = Trees.rising_from Ord.compare low key set Seq.empty
  let to_seq set = Trees.rising key set Seq.empty
  let to_rev_seq set = Trees.falling key set Seq.empty
  let add_seq elements set = Seq.fold_left (fun set x -> add x set) set elements
  let of_seq elements = add_seq elements empty
end
