(* The rest of Seq: pairs of sequences, and regrouping. *)

exception Forced_twice

(** As fold_left, with each element's index. *)
let fold_lefti f (total : 'acc) sequence =
  fold_left (fun total (i, x) -> f total i x) total (mapi (fun i x -> (i, x)) sequence)

(** The first Some that a function gives, from an index and an element. *)
let find_mapi f sequence = find_map (fun found -> found) (mapi f sequence)

(** The index of the first element that passes a test, if any does. *)
let find_index test sequence = find_mapi (fun i x -> if test x then Some i else None) sequence

(** As fold_left over pairs of elements, as far as the shorter goes. *)
let fold_left2 f (total : 'acc) left right = fold_left (fun total (x, y) -> f total x y) total (zip left right)

(** Calls a function on each pair of elements, as far as the shorter goes. *)
let iter2 f left right = iter (fun (x, y) -> f x y) (zip left right)

(** Whether some pair of elements passes a test, as far as the shorter goes. *)
let exists2 test left right = exists (fun (x, y) -> test x y) (zip left right)

(** Whether every pair of elements passes a test, as far as the shorter goes. *)
let for_all2 test left right = for_all (fun (x, y) -> test x y) (zip left right)

(** The dictionary order. *)
let rec compare order (left : 'a t) (right : 'b t) =
  let first = left () in
  match (first, right ()) with
  | Nil, Nil -> 0
  | Nil, Cons _ -> -1
  | Cons _, Nil -> 1
  | Cons (x, left), Cons (y, right) -> ( match order x y with 0 -> compare order left right | sign -> sign)

(** Whether the two have the same length, and equal elements. *)
let equal same left right = compare (fun x y -> if same x y then 0 else 1) left right = 0

(** The sequence again and again; if it is empty, so is this. *)
let cycle (sequence : 'a t) : 'a t =
  let rec again () = append sequence again () in
  fun () -> match sequence () with Nil -> Nil | Cons (x, rest) -> Cons (x, append rest again)

(** The runs of neighbours that are equal to the first of their run. *)
let rec group same (sequence : 'a t) : 'a t t =
 fun () ->
  match sequence () with
  | Nil -> Nil
  | Cons (x, rest) -> Cons (cons x (take_while (same x) rest), group same (drop_while (same x) rest))

(** The same elements, each computed at most once. *)
let rec memoize (sequence : 'a t) : 'a t =
  let node = lazy (match sequence () with Nil -> Nil | Cons (x, rest) -> Cons (x, memoize rest)) in
  fun () -> Lazy.force node

(** The same elements; asking for one twice raises Forced_twice. *)
let rec once (sequence : 'a t) : 'a t =
  let is_forced = ref false in
  fun () ->
    if !is_forced then raise Forced_twice;
    is_forced := true;
    match sequence () with Nil -> Nil | Cons (x, rest) -> Cons (x, once rest)

(** The first and the second parts of the pairs. *)
let unzip pairs = (map fst pairs, map snd pairs)

(** The same as unzip. *)
let split = unzip

(** The columns of a sequence of rows, which may have different lengths. *)
let rec transpose : 'a t t -> 'a t t =
 fun rows () ->
  let firsts, rests = unzip (filter_map uncons rows) in
  if is_empty firsts then Nil else Cons (firsts, transpose rests)

(** An element of each in turn, and then the rest of the longer. *)
let rec interleave (left : 'a t) (right : 'a t) : 'a t =
 fun () -> match left () with Nil -> right () | Cons (x, rest) -> Cons (x, interleave right rest)

(** Merges two sorted sequences; of equal elements, the first's comes first. *)
let sorted_merge order (left : 'a t) (right : 'a t) : 'a t =
  let rec merge left right =
    match (left, right) with
    | Nil, node | node, Nil -> node
    | Cons (x, rest), Cons (y, _) when order x y <= 0 -> Cons (x, fun () -> merge (rest ()) right)
    | _, Cons (y, rest) -> Cons (y, fun () -> merge left (rest ()))
  in
  fun () -> let first = left () in merge first (right ())

(* Each diagonal starts in one more row, and goes through what is left of the rows above it. *)
let rec diagonals (above : 'a t t) (rows : 'a t t) : 'a t t =
 fun () ->
  let firsts, rests = unzip (filter_map uncons above) in
  match rows () with
  | Nil -> transpose above ()
  | Cons (row, below) -> (
      match row () with
      | Nil -> Cons (firsts, diagonals rests below)
      | Cons (x, rest) -> Cons (cons x firsts, diagonals (cons rest rests) below))
[@@private]

(** Applies a function to every pair of an element of each, by diagonals, so that both may be infinite. *)
let map_product f left right = concat (diagonals empty (map (fun x -> map (f x) right) left))

(** Every pair of an element of each, in the order of map_product. *)
let product left right = map_product (fun x y -> (x, y)) left right

(** The contents of each Left that a function gives, and of each Right. *)
let partition_map f sequence =
  (filter_map (fun x -> Either.find_left (f x)) sequence, filter_map (fun x -> Either.find_right (f x)) sequence)

(** The elements that pass a test, and those that fail it. *)
let partition test sequence = (filter test sequence, filter (fun x -> not (test x)) sequence)

(** What a function gives, call after call, until it gives None. *)
let rec of_dispenser next : 'a t = fun () -> match next () with None -> Nil | Some x -> Cons (x, of_dispenser next)

(** A function that gives the next element at each call. *)
let to_dispenser (sequence : 'a t) =
  let left = ref sequence in
  fun () -> match !left () with Nil -> None | Cons (x, rest) -> left := rest; Some x
