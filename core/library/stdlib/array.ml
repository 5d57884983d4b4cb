(* Arrays. *)

type 'a t = 'a array

(** The element at an index, also written a.(i). *)
let get (array : 'a array) i = array.(i)

(** Replaces an element, also written a.(i) <- x. *)
let set (array : 'a array) i x = array.(i) <- x

(** The same as Array.get, and as safe. *)
let unsafe_get = get

(** The same as Array.set, and as safe. *)
let unsafe_set = set

(** An array of so many floats. *)
let create_float count = make count 0.

(* Every element must be set before the array is seen. *)
let blank count = make count (cast ()) [@@private]

(** [| f 0; f 1; ... |], of so many elements. *)
let init count f =
  if count < 0 then invalid_arg "Array.init";
  let array = blank count in
  for i = 0 to count - 1 do array.(i) <- f i done;
  array

(** make_matrix rows columns x is an array of separate rows, filled with x. *)
let make_matrix rows columns x =
  if columns < 0 then invalid_arg "Array.make_matrix";
  let matrix = make rows [||] in
  for row = 0 to rows - 1 do matrix.(row) <- make columns x done;
  matrix

(** init_matrix rows columns f is an array of rows, with f row column in each place. *)
let init_matrix rows columns f =
  if columns < 0 then invalid_arg "Array.init_matrix";
  init rows (fun row -> init columns (f row))

(** A new array with the same elements. *)
let copy array = sub array 0 (length array)

(** Joins a list of arrays. *)
let concat arrays =
  let rec total sum = function [] -> sum | array :: rest -> total (sum + length array) rest in
  let joined = blank (total 0 arrays) in
  let rec place at = function
    | [] -> joined
    | array :: rest -> blit array 0 joined at (length array); place (at + length array) rest
  in
  place 0 arrays

(** Joins two arrays. *)
let append first second = concat [ first; second ]

(** Calls a function on each element in turn. *)
let iter (f : 'a -> unit) array = for i = 0 to length array - 1 do f array.(i) done

(** Calls a function on each index and element in turn. *)
let iteri (f : int -> 'a -> unit) array = for i = 0 to length array - 1 do f i array.(i) done

(** Applies a function to each element. *)
let map f array =
  let mapped = blank (length array) in
  for i = 0 to length array - 1 do mapped.(i) <- f array.(i) done;
  mapped

(** Applies a function to each index and element. *)
let mapi f array = init (length array) (fun i -> f i array.(i))

(** Replaces each element with what a function makes of it. *)
let map_inplace f array = for i = 0 to length array - 1 do array.(i) <- f array.(i) done

(** As map_inplace, with each element's index. *)
let mapi_inplace f array = for i = 0 to length array - 1 do array.(i) <- f i array.(i) done

(** fold_left f a [| x; y |] is f (f a x) y. *)
let fold_left f (start : 'acc) array =
  let total = ref start in
  for i = 0 to length array - 1 do total := f !total array.(i) done;
  !total

(** fold_right f [| x; y |] a is f x (f y a). *)
let fold_right f array (start : 'acc) =
  let total = ref start in
  for i = length array - 1 downto 0 do total := f array.(i) !total done;
  !total

(** Maps while threading a value from left to right. *)
let fold_left_map f total array =
  let total = ref total in
  let mapped = map (fun x -> let next, y = f !total x in total := next; y) array in
  (!total, mapped)

(** The elements as a list. *)
let to_list array = fold_right (fun x list -> x :: list) array []

(** The elements of a list. *)
let of_list list =
  let rec count n = function [] -> n | _ :: rest -> count (n + 1) rest in
  let array = blank (count 0 list) in
  let rec place i = function [] -> array | x :: rest -> array.(i) <- x; place (i + 1) rest in
  place 0 list

(* Searching *)

(** As find_map, with each element's index. *)
let find_mapi f array =
  let rec from i = if i = length array then None else match f i array.(i) with None -> from (i + 1) | found -> found in
  from 0

(** The first Some that a function gives. *)
let find_map f array = find_mapi (fun _ x -> f x) array

(** The first element that passes a test, if any does. *)
let find_opt test array = find_mapi (fun _ x -> if test x then Some x else None) array

(** The index of the first element that passes a test, if any does. *)
let find_index test array = find_mapi (fun i x -> if test x then Some i else None) array

let some_index count test =
  let rec from i = i < count && (test i || from (i + 1)) in
  from 0
[@@private]

(** Whether some element passes a test. *)
let exists test array = some_index (length array) (fun i -> test array.(i))

(** Whether every element passes a test. *)
let for_all test array = not (some_index (length array) (fun i -> not (test array.(i))))

(** Whether a value equals some element. *)
let mem wanted array = exists (fun x -> compare x wanted = 0) array

(** As mem, comparing with ==. *)
let memq wanted array = exists (fun x -> x == wanted) array

(* Two arrays *)

let shared_length failure left right = if length left = length right then length left else invalid_arg failure
[@@private]

(** Calls a function on each pair of elements in turn. *)
let iter2 (f : 'a -> 'b -> unit) left right =
  for i = 0 to shared_length "Array.iter2: arrays must have the same length" left right - 1 do f left.(i) right.(i) done

(** Applies a function to each pair of elements. *)
let map2 f left right =
  init (shared_length "Array.map2: arrays must have the same length" left right) (fun i -> f left.(i) right.(i))

(** Whether some pair of elements passes a test. *)
let exists2 test left right = some_index (shared_length "Array.exists2" left right) (fun i -> test left.(i) right.(i))

(** Whether every pair of elements passes a test. *)
let for_all2 test left right =
  not (some_index (shared_length "Array.for_all2" left right) (fun i -> not (test left.(i) right.(i))))

(** Pairs the elements of two arrays. *)
let combine left right = init (shared_length "Array.combine" left right) (fun i -> (left.(i), right.(i)))

(** The firsts and the seconds of an array of pairs. *)
let split pairs = (map fst pairs, map snd pairs)

(* Sorting *)

let swap (array : 'a array) i j =
  let x = array.(i) in
  array.(i) <- array.(j);
  array.(j) <- x
[@@private]

(* This is a bottom-up heapsort with three children to a node, which leaves equal elements where OCaml's sort does. *)

(** Sorts in place, by a function such as compare. Equal elements may change their order. *)
let sort order (array : 'a array) =
  let larger i j = if order array.(i) array.(j) < 0 then j else i in
  let largest_child size node =
    let first = (3 * node) + 1 in
    if first + 2 < size then larger (larger first (first + 1)) (first + 2)
    else if first + 1 < size then larger first (first + 1)
    else first
  in
  let rec sink size node x =
    let child = largest_child size node in
    if child < size && order array.(child) x > 0 then (array.(node) <- array.(child); sink size child x)
    else array.(node) <- x
  in
  let rec vacate size node =
    let child = largest_child size node in
    if child < size then (array.(node) <- array.(child); vacate size child) else node
  in
  let rec rise node x =
    let parent = (node - 1) / 3 in
    if node > 0 && order array.(parent) x < 0 then (array.(node) <- array.(parent); rise parent x)
    else array.(node) <- x
  in
  let count = length array in
  for node = ((count + 1) / 3) - 1 downto 0 do sink count node array.(node) done;
  for size = count - 1 downto 2 do
    let x = array.(size) in
    array.(size) <- array.(0);
    rise (vacate size 0) x
  done;
  if count > 1 then swap array 0 1

(** Sorts in place, by a function such as compare. Equal elements keep their order. *)
let stable_sort order array =
  (* Both start with the same elements in the range; [target] ends with them sorted. *)
  let rec sort_into target spare start stop =
    if stop - start > 1 then begin
      let middle = (start + stop) / 2 in
      sort_into spare target start middle;
      sort_into spare target middle stop;
      let left = ref start and right = ref middle in
      for i = start to stop - 1 do
        if !right = stop || (!left < middle && order spare.(!left) spare.(!right) <= 0) then
          (target.(i) <- spare.(!left); incr left)
        else (target.(i) <- spare.(!right); incr right)
      done
    end
  in
  let sorted = copy array in
  sort_into sorted (copy array) 0 (length array);
  blit sorted 0 array 0 (length array)

(** The same as stable_sort. *)
let fast_sort = stable_sort

(** Puts the elements in a random order, as in shuffle ~rand:Random.int a. *)
let shuffle ~rand array = for i = length array - 1 downto 1 do swap array i (rand (i + 1)) done

(** The elements as a sequence. *)
let to_seq array = Seq.init (length array) (get array)

(** Each index and element, as a sequence. *)
let to_seqi array = Seq.init (length array) (fun i -> (i, array.(i)))

(** The elements of a finite sequence. *)
let of_seq sequence = of_list (Seq.to_list sequence)
