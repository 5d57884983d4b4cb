(* The functions of Vector that run the user's functions on the host, or meet lists and arrays. *)

type 'a t = 'a vector

let tabulate (v : 'a vector) f =
  for i = 0 to length v - 1 do v.(i) <- f i done
[@@private]

(** Calls f on each element, in order. *)
let iter (f : 'a -> unit) (v : 'a vector) =
  for i = 0 to length v - 1 do f v.(i) done

(** Calls f on each flat index and its element, in order. *)
let iteri (f : int -> 'a -> unit) (v : 'a vector) =
  for i = 0 to length v - 1 do f i v.(i) done

(** f (... (f (f start v.(0)) v.(1)) ...) v.(n - 1), on the host. *)
let fold_left f start (v : 'a vector) =
  let n = length v in
  let rec from i result = if i = n then result else from (i + 1) (f result v.(i)) in
  from 0 start

(** f v.(0) (f v.(1) (... (f v.(n - 1) start) ...)), on the host. *)
let fold_right f (v : 'a vector) start =
  let rec from i result = if i < 0 then result else from (i - 1) (f v.(i) result) in
  from (length v - 1) start

(** Whether p holds of some element. *)
let exists p (v : 'a vector) =
  let n = length v in
  let rec from i = i < n && (p v.(i) || from (i + 1)) in
  from 0

(** Whether p holds of every element. *)
let for_all p v = not (exists (fun x -> not (p x)) v)

(** The elements, in order. *)
let to_list v = fold_right (fun x rest -> x :: rest) v []

(** A copy of the elements. *)
let to_array (v : 'a vector) = Array.init (length v) (fun i -> v.(i))

(** A new vector of that kind, holding the list's elements. *)
let of_list kind items =
  let v : 'a vector = create kind (List.length items) in
  List.iteri (fun i x -> v.(i) <- x) items;
  v

(** A new vector of that kind, holding the array's elements. *)
let of_array kind (items : 'a array) : 'a vector = init kind (Array.length items) (fun i -> items.(i))
