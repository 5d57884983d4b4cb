(* A ref is the same ref wherever it goes: into helpers, closures, tuples, records, variants, branches and recursions. *)
type counter = { count : int ref; step : int }

let bump r by = r := !r + by
let swap a b = let t = !a in a := !b; b := t
let make_counter start = let n = ref start in (n, fun () -> incr n; !n)
let rec rotate a b c n = if n > 0 then (bump a n; rotate b c a (n - 1))
let[@sarek.inline 3] rec nest outer n =
  if n > 0 then (let own = ref n in nest own (n - 1); bump outer (2 * !own))

let compute which i =
  let a = ref i and b = ref 10 in
  (match which with
   | 0 -> swap a b
   | 1 -> let alias = a in alias := 5; b := !a
   | 2 -> let pair = (a, { count = b; step = 2 }) in a := 7; bump (snd pair).count (!(fst pair) * (snd pair).step)
   | 3 -> bump (if i > 1 then a else b) 20
   | 4 -> (match if i > 1 then Some b else None with Some r -> decr r | None -> incr a)
   | 5 -> let cell, next = make_counter i in cell := !cell * 2; ignore (next ()); a := !cell
   | 6 -> rotate a b (ref 0) (i + 2)
   | 7 -> nest a i
   | 8 -> let made = if i > 1 then ref 1 else b in bump made 4; a := !made
   | 9 -> let target = ref a in for k = 1 to i do bump !target k; target := b done
   | _ -> let pair = (a, 0) in a := 10; if pair = (b, 0) then incr b);
  100 * !a + !b

(* In a kernel's own text, a name that is only used as a number takes the value that the ref has then. *)
let%kernel bare () =
  let mutable x = 1 in
  let before = x and alias = x in
  let exchange p q = let t = p in p := q; q := t in
  let y = mut x in
  alias := alias + 1;
  exchange x y;
  Printf.printf "%d %d %d %d\n" before x y (let late n = incr x; n in late x)

(* A closure that a constant condition rules out is never made. *)
let%kernel ruled_out (v : int32 vector) =
  let f = if v.(0) > 0 then succ else if true then pred else let k = v.(1) in fun n -> n + k in
  Printf.printf "%d\n" (f 5)

let () =
  let out = Parallel.init Int32 (11, 4) (fun j -> compute (j / 4) (j mod 4)) in
  for which = 0 to 10 do
    for i = 0 to 3 do assert (Int32.to_int out.(which, i) = compute which i) done;
    Printf.printf "%ld " out.(which, 3)
  done;
  print_newline ();
  bare ~threads:1 ();
  ruled_out ~threads:1 (Vector.create Int32 2)

(* stdout {|
1003 505 724 2310 309 710 1015 2510 510 415 1011 
1 2 2 1
4
|} *)
