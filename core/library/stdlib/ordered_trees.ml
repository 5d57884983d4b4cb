(* The balanced search trees behind Map and Set, whose elements are keys with the value ().

   They are AVL trees in which the heights of two siblings may differ by two. A function that needs the order of the
   keys takes it first. One that changes nothing gives back the very tree that it was given. *)

type ('k, 'v) tree = Leaf | Node of ('k, 'v) tree * 'k * 'v * ('k, 'v) tree * int [@@abstract]

let height = function Leaf -> 0 | Node (_, _, _, _, h) -> h [@@private]

let node left key value right =
  let a = height left and b = height right in
  Node (left, key, value, right, (if a > b then a else b) + 1)
[@@private]

let singleton key value = Node (Leaf, key, value, Leaf, 1) [@@private]

(* As node, where the heights may differ by three. *)
let balance left key value right =
  let a = height left and b = height right in
  if a > b + 2 then
    match left with
    | Node (outer, k, v, Node (l, inner_k, inner_v, r, h), _) when h > height outer ->
        node (node outer k v l) inner_k inner_v (node r key value right)
    | Node (outer, k, v, inner, _) -> node outer k v (node inner key value right)
    | Leaf -> assert false
  else if b > a + 2 then
    match right with
    | Node (Node (l, inner_k, inner_v, r, h), k, v, outer, _) when h > height outer ->
        node (node left key value l) inner_k inner_v (node r k v outer)
    | Node (inner, k, v, outer, _) -> node (node left key value inner) k v outer
    | Leaf -> assert false
  else Node (left, key, value, right, (if a > b then a else b) + 1)
[@@private]

let rec push_first key value = function
  | Leaf -> singleton key value
  | Node (l, k, v, r, _) -> balance (push_first key value l) k v r
[@@private]

let rec push_last key value = function
  | Leaf -> singleton key value
  | Node (l, k, v, r, _) -> balance l k v (push_last key value r)
[@@private]

(* As node, for any heights. *)
let rec join left key value right =
  match (left, right) with
  | Leaf, _ -> push_first key value right
  | _, Leaf -> push_last key value left
  | Node (l, k, v, r, h), _ when h > height right + 2 -> balance l k v (join r key value right)
  | _, Node (l, k, v, r, h) when h > height left + 2 -> balance (join left key value l) k v r
  | _ -> node left key value right
[@@private]

let rec first = function Leaf -> None | Node (Leaf, k, v, _, _) -> Some (k, v) | Node (l, _, _, _, _) -> first l
[@@private]

let rec last = function Leaf -> None | Node (_, k, v, Leaf, _) -> Some (k, v) | Node (_, _, _, r, _) -> last r
[@@private]

let rec without_first = function
  | Leaf -> Leaf
  | Node (Leaf, _, _, r, _) -> r
  | Node (l, k, v, r, _) -> balance (without_first l) k v r
[@@private]

(* Puts two trees together, with the first binding of the right one between them. *)
let glue combine left right =
  match (left, first right) with
  | Leaf, _ -> right
  | _, None -> left
  | _, Some (key, value) -> combine left key value (without_first right)
[@@private]

let join_optional left key value right =
  match value with Some value -> join left key value right | None -> glue join left right
[@@private]

let found = function Some x -> x | None -> raise Not_found [@@private]

let is_empty = function Leaf -> true | Node _ -> false [@@private]

let rec cardinal = function Leaf -> 0 | Node (l, _, _, r, _) -> cardinal l + 1 + cardinal r [@@private]

(* The subtree that has the key at its root, or Leaf. *)
let rec seek order key tree =
  match tree with
  | Leaf -> tree
  | Node (l, k, _, r, _) ->
      let side : int = order key k in
      if side = 0 then tree else seek order key (if side < 0 then l else r)
[@@private]

let rec add order key value tree =
  match tree with
  | Leaf -> Node (Leaf, key, value, Leaf, 1)
  | Node (l, k, v, r, h) ->
      let side : int = order key k in
      if side = 0 then if v == value then tree else Node (l, key, value, r, h)
      else if side < 0 then
        let changed = add order key value l in
        if changed == l then tree else balance changed k v r
      else
        let changed = add order key value r in
        if changed == r then tree else balance l k v changed
[@@private]

let rec update order key f tree =
  match tree with
  | Leaf -> (match f None with Some value -> singleton key value | None -> tree)
  | Node (l, k, v, r, h) ->
      let side : int = order key k in
      if side = 0 then
        match f (Some v) with
        | None -> glue balance l r
        | Some value -> if v == value then tree else Node (l, key, value, r, h)
      else if side < 0 then
        let changed = update order key f l in
        if changed == l then tree else balance changed k v r
      else
        let changed = update order key f r in
        if changed == r then tree else balance l k v changed
[@@private]

let remove order key tree = update order key (fun _ -> None) tree [@@private]

let rec split order key = function
  | Leaf -> (Leaf, None, Leaf)
  | Node (l, k, v, r, _) ->
      let side : int = order key k in
      if side = 0 then (l, Some v, r)
      else if side < 0 then
        let below, at, above = split order key l in
        (below, at, join above k v r)
      else
        let below, at, above = split order key r in
        (join l k v below, at, above)
[@@private]

let rec find_first best test = function
  | Leaf -> best
  | Node (l, k, v, r, _) -> if test k then find_first (Some (k, v)) test l else find_first best test r
[@@private]

let rec find_last best test = function
  | Leaf -> best
  | Node (l, k, v, r, _) -> if test k then find_last (Some (k, v)) test r else find_last best test l
[@@private]

let rec iter (f : _ -> _ -> unit) = function Leaf -> () | Node (l, k, v, r, _) -> iter f l; f k v; iter f r
[@@private]

let rec fold f tree total =
  match tree with Leaf -> total | Node (l, k, v, r, _) -> fold f r (f k v (fold f l total))
[@@private]

let rec list_onto item tree rest =
  match tree with Leaf -> rest | Node (l, k, v, r, _) -> list_onto item l (item k v :: list_onto item r rest)
[@@private]

let rec exists test = function Leaf -> false | Node (l, k, v, r, _) -> test k v || exists test l || exists test r
[@@private]

let rec mapi f = function
  | Leaf -> Leaf
  | Node (l, k, v, r, h) ->
      let left = mapi f l in
      let value = f k v in
      Node (left, k, value, mapi f r, h)
[@@private]

let rec filter test tree =
  match tree with
  | Leaf -> tree
  | Node (l, k, v, r, _) ->
      let left = filter test l in
      let is_kept = test k v in
      let right = filter test r in
      if not is_kept then glue join left right else if left == l && right == r then tree else join left k v right
[@@private]

let rec filter_map f = function
  | Leaf -> Leaf
  | Node (l, k, v, r, _) ->
      let left = filter_map f l in
      let value = f k v in
      join_optional left k value (filter_map f r)
[@@private]

let rec partition test = function
  | Leaf -> (Leaf, Leaf)
  | Node (l, k, v, r, _) ->
      let left_in, left_out = partition test l in
      let is_in = test k v in
      let right_in, right_out = partition test r in
      if is_in then (join left_in k v right_in, glue join left_out right_out)
      else (glue join left_in right_in, join left_out k v right_out)
[@@private]

(* Splits the lower tree at the root of the higher. `both` decides each root, and `alone` what is left of the two when
   one of them is empty, if it can. *)
let rec combine order alone both a b =
  match (alone a b, a, b) with
  | Some tree, _, _ -> tree
  | None, Node (l, k, v, r, h), _ when h >= height b ->
      let below, at, above = split order k b in
      let right = combine order alone both r above in
      let value = both k (Some v) at in
      join_optional (combine order alone both l below) k value right
  | None, _, Node (l, k, v, r, _) ->
      let below, at, above = split order k a in
      let right = combine order alone both above r in
      let value = both k at (Some v) in
      join_optional (combine order alone both below l) k value right
  | None, _, Leaf -> Leaf
[@@private]

let union order f a b =
  let alone a b = if is_empty a then Some b else if is_empty b then Some a else None in
  let both key x y = match (x, y) with Some x, Some y -> f key x y | None, only | only, None -> only in
  combine order alone both a b
[@@private]

(* The bindings of `a` whose keys are in `b`, or else those whose keys are not. *)
let rec select order is_shared a b =
  match a with
  | Leaf -> a
  | Node _ when is_empty b -> if is_shared then Leaf else a
  | Node (l, k, v, r, _) ->
      let below, at, above = split order k b in
      let left = select order is_shared l below and right = select order is_shared r above in
      if Option.is_some at = is_shared then join left k v right else glue join left right
[@@private]

(* The bindings in increasing order, and then `rest`. *)
let rec rising item tree rest () =
  match tree with
  | Leaf -> rest ()
  | Node (l, k, v, r, _) -> rising item l (fun () -> Seq.Cons (item k v, rising item r rest)) ()
[@@private]

let rec falling item tree rest () =
  match tree with
  | Leaf -> rest ()
  | Node (l, k, v, r, _) -> falling item r (fun () -> Seq.Cons (item k v, falling item l rest)) ()
[@@private]

let rec rising_from order low item tree rest () =
  match tree with
  | Leaf -> rest ()
  | Node (_, k, _, r, _) when order k low < 0 -> rising_from order low item r rest ()
  | Node (l, k, v, r, _) -> rising_from order low item l (fun () -> Seq.Cons (item k v, rising item r rest)) ()
[@@private]

(* A set of keys that are distinct and in order. *)
let of_sorted keys =
  let rec build first count =
    if count = 0 then Leaf
    else
      let below = count / 2 in
      node (build first below) keys.(first + below) () (build (first + below + 1) (count - below - 1))
  in
  build 0 (Array.length keys)
[@@private]

let pair key value = (key, value) [@@private]

let compare_trees order compare_values a b =
  let compare_bindings (k, v) (l, w) = match order k l with 0 -> compare_values v w | side -> side in
  let rec go a b =
    match (a (), b ()) with
    | Seq.Nil, Seq.Nil -> 0
    | Seq.Nil, _ -> -1
    | _, Seq.Nil -> 1
    | Seq.Cons (x, a), Seq.Cons (y, b) -> (match compare_bindings x y with 0 -> go a b | side -> side)
  in
  go (rising pair a Seq.empty) (rising pair b Seq.empty)
[@@private]
