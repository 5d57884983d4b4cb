(* Arrays that grow at their end. The slots past the length hold unit, so that removed elements can be collected. *)

type 'a t = { mutable slots : 'a array; mutable count : int } [@@abstract]

let refuse name cause = invalid_arg ("Dynarray." ^ name ^ ": " ^ cause) [@@private]

let check_size name what size =
  if size < 0 then refuse name ("negative " ^ what ^ " " ^ string_of_int size ^ " requested")
[@@private]

let of_slots slots = { slots; count = Array.length slots } [@@private]

(** An empty one. *)
let create () = of_slots [||]

(** So many elements, all one same value. *)
let make count x = check_size "make" "length" count; of_slots (Array.make count x)

(** f 0, f 1, ..., of so many elements. *)
let init count f = check_size "init" "length" count; of_slots (Array.init count f)

(** The number of elements. *)
let length a = a.count

(** Whether it has no element. *)
let is_empty a = a.count = 0

let out_of_bounds name a i =
  let bounds = if a.count = 0 then "empty dynarray" else "0.." ^ string_of_int (a.count - 1) in
  refuse name ("index " ^ string_of_int i ^ " out of bounds (" ^ bounds ^ ")")
[@@private]

(** The element at an index, or raises Invalid_argument. *)
let get (a : 'a t) i : 'a = if i < a.count then a.slots.(i) else out_of_bounds "get" a i

(** Replaces the element at an index, or raises Invalid_argument. *)
let set (a : 'a t) i (x : 'a) = if i < a.count then a.slots.(i) <- x else out_of_bounds "set" a i

(** The last element, or raises Invalid_argument. *)
let get_last a = if a.count = 0 then refuse "get_last" "empty array" else a.slots.(a.count - 1)

(** The last element, if there is one. *)
let find_last a = if a.count = 0 then None else Some (get_last a)

(** The elements as an array. *)
let to_array a = Array.sub a.slots 0 a.count

(** A new one with the same elements. *)
let copy a = of_slots (to_array a)

(* Capacity *)

(** How many elements it has room for. *)
let capacity a = Array.length a.slots

(** Makes room for exactly so many elements, dropping those beyond. *)
let set_capacity a size =
  check_size "set_capacity" "capacity" size;
  if size <> capacity a then begin
    let slots = Array.blank size and count = min a.count size in
    Array.blit a.slots 0 slots 0 count;
    a.slots <- slots;
    a.count <- count
  end

(** Makes room for at least so many elements. *)
let ensure_capacity a size =
  check_size "ensure_capacity" "capacity" size;
  let now = capacity a in
  if size > now then set_capacity a (max (max size 8) (if now <= 512 then 2 * now else now + (now / 2)))

(** Makes room for at least so many more elements. *)
let ensure_extra_capacity a extra = ensure_capacity a (a.count + extra)

(** Gives up the room that is not used. *)
let fit_capacity a = set_capacity a a.count

(** Removes every element, and gives up the room. *)
let reset a = set_capacity a 0

(* Removing *)

(** Keeps only the first so many elements. *)
let truncate a count =
  check_size "truncate" "length" count;
  if count < a.count then begin
    Array.fill a.slots count (a.count - count) (cast ());
    a.count <- count
  end

(** Removes every element, and keeps the room. *)
let clear a = truncate a 0

(** Removes the last element, if there is one. *)
let remove_last a = if a.count > 0 then truncate a (a.count - 1)

(** Removes and gives the last element, or raises Not_found. *)
let pop_last a =
  if a.count = 0 then raise Not_found;
  let last = get_last a in
  remove_last a;
  last

(** Removes and gives the last element, if there is one. *)
let pop_last_opt a = if a.count = 0 then None else Some (pop_last a)

(* Iterating. Changing the length meanwhile is an error. *)

let check_length name a count =
  if a.count <> count then
    let change = string_of_int count ^ " to " ^ string_of_int a.count in
    refuse name ("a length change from " ^ change ^ " occurred during iteration")
[@@private]

let visit name (f : int -> 'a -> unit) a =
  let count = a.count in
  for i = 0 to count - 1 do
    if a.count < count then check_length name a count;
    f i a.slots.(i)
  done;
  check_length name a count
[@@private]

let search name f a =
  let count = a.count in
  let rec from i =
    if i = count then None
    else
      let found = f i a.slots.(i) in
      check_length name a count;
      match found with None -> from (i + 1) | Some _ -> found
  in
  from 0
[@@private]

(** Calls a function on each element in turn. *)
let iter (f : 'a -> unit) a = visit "iter" (fun _ x -> f x) a

(** Calls a function on each index and element in turn. *)
let iteri f a = visit "iteri" f a

let mapped name f a =
  let slots : 'b array = Array.blank a.count in
  visit name (fun i x -> slots.(i) <- f i x) a;
  of_slots slots
[@@private]

(** Applies a function to each element. *)
let map f a = mapped "map" (fun _ x -> f x) a

(** Applies a function to each index and element. *)
let mapi f a = mapped "mapi" f a

(** As List.fold_left. *)
let fold_left f (start : 'acc) a =
  let total = ref start in
  visit "fold_left" (fun _ x -> total := f !total x) a;
  !total

(** As List.fold_right. *)
let fold_right f a (start : 'acc) =
  let total = ref start and last = a.count - 1 in
  visit "fold_right" (fun i _ -> total := f a.slots.(last - i) !total) a;
  !total

(** The first Some that a function gives, from an index and an element. *)
let find_mapi f a = search "find_mapi" f a

(** The first Some that a function gives. *)
let find_map f a = search "find_map" (fun _ x -> f x) a

(** The first element that passes a test, if any does. *)
let find_opt test a = search "find_opt" (fun _ x -> if test x then Some x else None) a

(** The index of the first element that passes a test, if any does. *)
let find_index test a = search "find_index" (fun i x -> if test x then Some i else None) a

(** Whether some element passes a test. *)
let exists test a = search "exists" (fun _ x -> if test x then Some () else None) a <> None

(** Whether every element passes a test. *)
let for_all test a = search "for_all" (fun _ x -> if test x then None else Some ()) a = None

(** Whether some element equals a value. *)
let mem wanted a = exists (fun x -> compare x wanted = 0) a

(** Whether some element is that very object. *)
let memq wanted a = exists (fun x -> x == wanted) a

(** The shorter first; at equal lengths, the dictionary order. *)
let compare (order : 'a -> 'a -> int) a b =
  let differs i x = match order x (get b i) with 0 -> None | sign -> Some sign in
  if a.count <> b.count then compare a.count b.count
  else match search "compare" differs a with Some sign -> sign | None -> 0

(** Whether the two have the same length, and equal elements. *)
let equal same a b = compare (fun x y -> if same x y then 0 else 1) a b = 0

(* Adding *)

(** Adds an element at the end. *)
let add_last (a : 'a t) (x : 'a) =
  if a.count = Array.length a.slots then ensure_extra_capacity a 1;
  a.slots.(a.count) <- x;
  a.count <- a.count + 1

(** append_iter a iter x adds all that iter visits in x. *)
let append_iter a iter (container : 'x) : unit = iter (add_last a) container

(** Adds the elements of an array. *)
let append_array a array = ensure_extra_capacity a (Array.length array); append_iter a Array.iter array

(** Adds the elements of a list. *)
let append_list a list = append_iter a List.iter list

(** Adds the elements of a finite sequence. *)
let append_seq a sequence = append_iter a Seq.iter sequence

(** Adds the elements of the second to the first, which must be another. *)
let append a other = ensure_extra_capacity a other.count; visit "append" (fun _ x -> add_last a x) other

(** Copies a part. It may run past the end of dst, which grows. *)
let blit ~src ~src_pos ~dst ~dst_pos ~len =
  if len < 0 || src_pos < 0 || src_pos > src.count - len then refuse "blit" "invalid source region";
  if dst_pos < 0 || dst_pos > dst.count then refuse "blit" "invalid target region";
  ensure_capacity dst (dst_pos + len);
  Array.blit src.slots src_pos dst.slots dst_pos len;
  dst.count <- max dst.count (dst_pos + len)

(** The contents of each Some that a function gives. *)
let filter_map f a =
  let kept = create () in
  iter (fun x -> match f x with Some y -> add_last kept y | None -> ()) a;
  kept

(** The elements that pass a test. *)
let filter test a = filter_map (fun x -> if test x then Some x else None) a

(* Conversions *)

(** The elements of an array. *)
let of_array array = of_slots (Array.copy array)

(** The elements of a list. *)
let of_list list = of_slots (Array.of_list list)

(** The elements as a list. *)
let to_list a = fold_right List.cons a []

(** The elements of a finite sequence. *)
let of_seq sequence =
  let a = create () in
  append_seq a sequence;
  a

(** The elements as a sequence, during which the length must not change. *)
let to_seq a =
  let count = a.count in
  Seq.unfold (fun i -> check_length "to_seq" a count; if i < count then Some (a.slots.(i), i + 1) else None) 0

(** As to_seq, from the last to the first. *)
let to_seq_rev a =
  let count = a.count in
  let step i = check_length "to_seq_rev" a count; if i >= 0 then Some (a.slots.(i), i - 1) else None in
  Seq.unfold step (count - 1)

(** As to_seq, and the length may change. *)
let to_seq_reentrant a = Seq.unfold (fun i -> if i < a.count then Some (a.slots.(i), i + 1) else None) 0

(** As to_seq_rev, and the length may change. *)
let to_seq_rev_reentrant a =
  let step next = match min next (a.count - 1) with -1 -> None | i -> Some (a.slots.(i), i - 1) in
  Seq.unfold step (a.count - 1)
