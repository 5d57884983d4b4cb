let ( :: ) (first, rest) = ( :: ) (1, [2; 3])
let count (table : _ Hashtbl.t) = Hashtbl.length table
let force (value : int lazy_t) = Lazy.force value
let line format = Printf.printf ("> " ^^ format ^^ "\n")
let[@inline] scaled ?by:(factor : int = 2) ~pair:(a, b) () = factor * (a + b) [@@ocaml.warning "-32"]

type 'a nested = Flat of 'a | Nest of ('a * 'a) nested

let rec depth : 'a. 'a nested -> int = function Flat _ -> 0 | Nest inner -> 1 + depth inner

let () = begin
  line "%d %d" first List.(length rest + length List.[hd rest]);
  line "%d %d" (count (Hashtbl.create 1)) (force (lazy 5));
  line "%d %d" (scaled ~pair:(1, 2) ()) (scaled ?by:(Some ~-1) ~pair:(1, 2) ());
  line "%d" (depth (Nest (Nest (Flat ((1, 2), (3, 4))))));
end

(* stdout {|
> 1 3
> 0 5
> 6 -3
> 2
|} *)

(* warning {|
a case that is not matched: []
|} *)
