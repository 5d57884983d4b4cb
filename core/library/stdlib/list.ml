(* Lists. None of these recurses deeply, however long a list is: long results are built behind an anchor. *)

type 'a t = 'a list

(** The number of elements. *)
let length list =
  let rec count n = function [] -> n | _ :: rest -> count (n + 1) rest in
  count 0 list

(** Whether it has no element. *)
let is_empty = function [] -> true | _ :: _ -> false

(** Compares the lengths of two lists, reading no more than the shorter. *)
let rec compare_lengths left right =
  match (left, right) with
  | [], [] -> 0
  | [], _ -> -1
  | _, [] -> 1
  | _ :: left, _ :: right -> compare_lengths left right

(** Compares a list's length with a number. *)
let rec compare_length_with list n =
  match list with [] -> compare 0 n | _ :: rest -> if n <= 0 then 1 else compare_length_with rest (n - 1)

(** x :: list *)
let cons x list = x :: list

(** The first element, or raises Failure. *)
let hd = function x :: _ -> x | [] -> failwith "hd"

(** All but the first element, or raises Failure. *)
let tl = function _ :: rest -> rest | [] -> failwith "tl"

let rec skip n = function _ :: rest when n > 0 -> skip (n - 1) rest | list -> list [@@private]

(** The element at an index, if the list is that long. *)
let nth_opt list n = if n < 0 then invalid_arg "List.nth" else match skip n list with x :: _ -> Some x | [] -> None

(** The element at an index, or raises Failure. *)
let nth list n = match nth_opt list n with Some x -> x | None -> failwith "nth"

(** The first list reversed, then the second. *)
let rec rev_append list tail = match list with [] -> tail | x :: rest -> rev_append rest (x :: tail)

(** The elements in the opposite order. *)
let rev list = rev_append list []

(** The same as @. *)
let append = ( @ )

(* Iterating *)

(** Calls a function on each element in turn. *)
let rec iter (f : 'a -> unit) = function [] -> () | x :: rest -> f x; iter f rest

(** Calls a function on each index and element in turn. *)
let iteri (f : int -> 'a -> unit) list =
  let rec from i = function [] -> () | x :: rest -> f i x; from (i + 1) rest in
  from 0 list

(** fold_left f a [x; y] is f (f a x) y. *)
let rec fold_left f (total : 'acc) = function [] -> total | x :: rest -> fold_left f (f total x) rest

(** fold_right f [x; y] a is f x (f y a). *)
let fold_right f list (total : 'acc) = fold_left (fun total x -> f x total) total (rev list)

(* [step] takes the last cell and an element, and gives the new last cell. *)
let collect step list = list_build (fun anchor -> fold_left step anchor list) [@@private]

(** [f 0; f 1; ...], of so many elements. *)
let init count f =
  if count < 0 then invalid_arg "List.init";
  let rec from i last = if i < count then from (i + 1) (list_extend last (f i)) in
  list_build (from 0)

let rec map_behind last f = function [] -> () | x :: rest -> map_behind (list_extend last (f x)) f rest [@@private]

(* Plain recursion is quicker, so it takes the first [depth] elements. *)
let rec map_within depth f = function
  | [] -> []
  | x :: rest when depth > 0 -> let y = f x in y :: map_within (depth - 1) f rest
  | list -> list_build (fun anchor -> map_behind anchor f list)
[@@private]

(** Applies a function to each element, from first to last. *)
let map f list = map_within 100 f list

let numbered f =
  let index = ref (-1) in
  fun x -> incr index; f !index x
[@@private]

(** Applies a function to each index and element. *)
let mapi f list = map (numbered f) list

(** As map, with the results reversed. *)
let rev_map f list = fold_left (fun mapped x -> f x :: mapped) [] list

(** The contents of each Some that a function gives. *)
let filter_map f list = collect (fun last x -> match f x with Some y -> list_extend last y | None -> last) list

(** Joins the lists that a function gives. *)
let concat_map f list = collect (fun last x -> fold_left list_extend last (f x)) list

(** Joins a list of lists. *)
let concat lists = collect (fold_left list_extend) lists

(** The same as concat. *)
let flatten = concat

(** Maps while threading a value from left to right. *)
let fold_left_map f total list =
  let total = ref total in
  let mapped = map (fun x -> let next, y = f !total x in total := next; y) list in
  (!total, mapped)

(* Two lists, which must be as long as each other *)

let rec fold_pairs name f total left right =
  match (left, right) with
  | [], [] -> total
  | x :: left, y :: right -> fold_pairs name f (f total x y) left right
  | _ -> invalid_arg name
[@@private]

let reversed_pairs name f left right = fold_pairs name (fun mapped x y -> f x y :: mapped) [] left right [@@private]

(** Calls a function on each pair of elements in turn. *)
let iter2 f left right = fold_pairs "List.iter2" (fun () x y -> f x y) () left right

(** Applies a function to each pair of elements. *)
let map2 f left right = rev (reversed_pairs "List.map2" f left right)

(** As map2, with the results reversed. *)
let rev_map2 f left right = reversed_pairs "List.rev_map2" f left right

(** As fold_left, over two lists. *)
let fold_left2 f total left right = fold_pairs "List.fold_left2" f total left right

(** As fold_right, over two lists. *)
let fold_right2 f left right total =
  fold_left (fun total (x, y) -> f x y total) total (reversed_pairs "List.fold_right2" (fun x y -> (x, y)) left right)

(** Pairs the elements of two lists. *)
let combine left right = rev (reversed_pairs "List.combine" (fun x y -> (x, y)) left right)

(** The firsts and the seconds of a list of pairs. *)
let split pairs = (map fst pairs, map snd pairs)

let rec some_pair name test left right =
  match (left, right) with
  | [], [] -> false
  | x :: left, y :: right -> test x y || some_pair name test left right
  | _ -> invalid_arg name
[@@private]

(** Whether some pair of elements passes a test. *)
let exists2 test left right = some_pair "List.exists2" test left right

(** Whether every pair of elements passes a test. *)
let for_all2 test left right = not (some_pair "List.for_all2" (fun x y -> not (test x y)) left right)

(* Searching *)

(** Whether every element passes a test. *)
let rec for_all test = function [] -> true | x :: rest -> test x && for_all test rest

(** Whether some element passes a test. *)
let rec exists test = function [] -> false | x :: rest -> test x || exists test rest

(** Whether a value equals some element. *)
let rec mem wanted = function [] -> false | x :: rest -> compare x wanted = 0 || mem wanted rest

(** As mem, comparing with ==. *)
let memq wanted list = exists (fun x -> x == wanted) list

(** The first element that passes a test, if any does. *)
let rec find_opt test = function [] -> None | x :: rest -> if test x then Some x else find_opt test rest

(** The first element that passes a test, or raises Not_found. *)
let find test list = match find_opt test list with Some x -> x | None -> raise Not_found

(** The first Some that a function gives. *)
let rec find_map f = function [] -> None | x :: rest -> ( match f x with None -> find_map f rest | found -> found)

(** As find_map, with each element's index. *)
let find_mapi f list = find_map (numbered f) list

(** The index of the first element that passes a test, if any does. *)
let find_index test list = find_mapi (fun i x -> if test x then Some i else None) list

(** The elements that pass a test, in their order. *)
let filter test list = collect (fun last x -> if test x then list_extend last x else last) list

(** The same as filter. *)
let find_all = filter

(** As filter, with each element's index. *)
let filteri test list = filter (numbered test) list

(** The elements that pass a test, and those that do not. *)
let partition test list =
  let rec divide passed failed = function
    | [] -> (rev passed, rev failed)
    | x :: rest -> if test x then divide (x :: passed) failed rest else divide passed (x :: failed) rest
  in
  divide [] [] list

(** The contents of each Left that a function gives, and of each Right. *)
let partition_map f list =
  let sides = map f list in
  (filter_map Either.find_left sides, filter_map Either.find_right sides)

(** The leading elements that pass a test. *)
let take_while test list =
  let rec take taken = function x :: rest when test x -> take (x :: taken) rest | _ -> rev taken in
  take [] list

(** What follows the leading elements that pass a test. *)
let rec drop_while test = function x :: rest when test x -> drop_while test rest | list -> list

(** The first n elements, or all if there are fewer. *)
let take n list = if n < 0 then invalid_arg "List.take" else take_while (numbered (fun i _ -> i < n)) list

(** What follows the first n elements. *)
let drop n list = if n < 0 then invalid_arg "List.drop" else skip n list

(* Lists of keys and values *)

(** The value that is first paired with a key, if any is. *)
let rec assoc_opt wanted = function
  | [] -> None
  | (key, value) :: rest -> if compare key wanted = 0 then Some value else assoc_opt wanted rest

(** The value that is first paired with a key, or raises Not_found. *)
let assoc wanted pairs = match assoc_opt wanted pairs with Some value -> value | None -> raise Not_found

(** As assoc_opt, comparing with ==. *)
let assq_opt wanted pairs = find_map (fun (key, value) -> if key == wanted then Some value else None) pairs

(** As assoc, comparing with ==. *)
let assq wanted pairs = snd (find (fun (key, _) -> key == wanted) pairs)

(** Whether some pair has this key. *)
let mem_assoc wanted pairs = exists (fun (key, _) -> compare key wanted = 0) pairs

(** As mem_assoc, comparing with ==. *)
let mem_assq wanted pairs = exists (fun (key, _) -> key == wanted) pairs

(** Without the first pair that has this key. *)
let remove_assoc wanted pairs =
  let rec search before = function
    | [] -> pairs
    | ((key, _) as pair) :: rest ->
        if compare key wanted = 0 then rev_append before rest else search (pair :: before) rest
  in
  search [] pairs

(* Sorting *)

(** Merges two sorted lists; of equal elements, those of the first come first. *)
let merge order left right =
  let rec behind last left right =
    match (left, right) with
    | [], rest | rest, [] -> list_link last rest
    | x :: others, y :: _ when order x y <= 0 -> behind (list_extend last x) others right
    | _, y :: others -> behind (list_extend last y) left others
  in
  list_build (fun anchor -> behind anchor left right)

(** Sorts by a function such as compare. Equal elements keep their order. *)
let stable_sort order list =
  let rec sorted_prefix count list =
    match list with
    | x :: _ when count = 1 -> [ x ]
    | x :: y :: _ when count = 2 -> if order x y <= 0 then [ x; y ] else [ y; x ]
    | [] -> []
    | _ ->
        let half = count / 2 in
        let left = sorted_prefix half list in
        merge order left (sorted_prefix (count - half) (skip half list))
  in
  sorted_prefix (length list) list

(** Sorts by a function such as compare. Equal elements keep their order. *)
let sort = stable_sort

(** The same as sort. *)
let fast_sort = stable_sort

(** Sorts, and keeps one of each run of equal elements. *)
let sort_uniq order list =
  let keep kept x = match kept with last :: _ when order last x = 0 -> kept | _ -> x :: kept in
  rev (fold_left keep [] (stable_sort order list))

(** Whether two lists are as long as each other, and equal by a test on their elements. *)
let rec equal (same : 'a -> 'a -> bool) left right =
  match (left, right) with [], [] -> true | x :: left, y :: right -> same x y && equal same left right | _ -> false

(** The dictionary order, from an order on elements. *)
let rec compare (order : 'a -> 'a -> int) left right =
  match (left, right) with
  | x :: left, y :: right -> ( match order x y with 0 -> compare order left right | sign -> sign)
  | _ -> compare_lengths left right

(** The elements as a sequence. *)
let rec to_seq list : 'a Seq.t = fun () -> match list with [] -> Seq.Nil | x :: rest -> Seq.Cons (x, to_seq rest)

(** The elements of a finite sequence. *)
let of_seq = Seq.to_list

(** As remove_assoc, comparing keys with ==. *)
let remove_assq wanted pairs =
  let rec search before = function
    | [] -> pairs
    | ((key, _) as pair) :: rest -> if key == wanted then rev_append before rest else search (pair :: before) rest
  in
  search [] pairs
