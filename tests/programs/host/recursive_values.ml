(* let rec of values that are not plain functions. *)
type ring = { id : int; next : ring; skip : unit -> ring }
type 'a stream = Cons of 'a * 'a stream Lazy.t

let rec cycle = 1 :: 2 :: cycle
let rec a = { id = 1; next = b; skip = (fun () -> a) } and b = { id = 2; next = a; skip = (fun () -> other ()) }
and other () = a

let rec fib =
  let known = Hashtbl.create 8 in
  fun n ->
    if not (Hashtbl.mem known n) then Hashtbl.add known n (if n < 2 then n else fib (n - 1) + fib (n - 2));
    Hashtbl.find known n

let rec sevens = lazy (Cons (7, sevens))
let rec nth n stream = match Lazy.force stream with Cons (x, rest) -> if n = 0 then x else nth (n - 1) rest
let local k = let rec limit = k * 2 and count n = if n = limit then n else count (n + 1) in count 0
let () = Printf.printf "%d %d %d %d\n" (List.nth cycle 101) a.next.next.next.id (b.skip ()).id (a.skip ()).id
let () = Printf.printf "%d %d %d\n" (fib 80) (nth 5 sevens) (local 4)

type graph = Vertex of graph array

let rec loop = Vertex edges and edges = [| loop |]
let () = match loop with Vertex out -> Printf.printf "%b\n" (out.(0) == loop)


(* stdout {|
2 2 1 1
23416728348467685 7 8
true
|} *)
