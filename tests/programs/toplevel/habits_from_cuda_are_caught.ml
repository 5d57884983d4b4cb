let%kernel a (v : int32 vector) = if !(v.(0) > 1) then v.(0) <- 1;;
let is_small x = let limit = 3 in x > 0 && x < limit;;
let%kernel b (v : int32 vector) = if !(is_small v.(0)) then v.(0) <- 1;;
let%kernel c (v : int32 vector) = ignore (atomic_add v.(0) 1);;
let%kernel d (v : int32 vector) = let _ = atomic_cas v 0 1 in ();;
let%kernel e (v : int32 vector) = v.(0) <- v.(1) & 2;;
let%kernel f (v : Float32 vector) = v.(0) <- 1.0;;
let%kernel g (v : float32 vector) = v.(0) <- pi;;
let%kernel h (v : float32 vector) = v.(0) <- 1.0 // one
;;
let%kernel i (v : int32 vector) = let n = ref 0 in while !n < 3 do v.(!n) <- 1; n = !n + 1 done;;
let%kernel j (v : int32 vector) = if v.(0) > 0 then v.(0) = 1 else v.(1) = 1; v.(2) <- 1;;
let is_on = true;;
let%kernel k (v : int32 vector) = if !is_on then v.(0) <- 1;;
let flags = (ref true, ref false);;
let first () = fst flags;;
let%kernel fine n m =
  let yes = ref true and no = ref false in
  ignore max;
  Printf.printf "%b %b %b\n" !(first ()) !(snd flags) !(if n > m then yes else no);;
fine<<<1, 1>>>(1, 2);;
fine ~threads:1 (1, 2);;
fine ~threads:1 [Int 1; Int 2];;
fine ~threads:1 1 2;;

(* stdout {|
val a : kernel = <a (v : int32 vector)>
val is_small : int -> bool = <fun>
val b : kernel = <b (v : int32 vector)>
val c : kernel = <c (v : int32 vector)>
val d : kernel = <d (v : int32 vector)>
val i : kernel = <i (v : int32 vector)>
val j : kernel = <j (v : int32 vector)>
val is_on : bool = true
val k : kernel = <k (v : int32 vector)>
val flags : bool ref * bool ref = ({contents = true}, {contents = false})
val first : unit -> bool ref = <fun>
val fine : kernel = <fine (n : 'a) (m : 'a)>
true false false
- : unit = ()
|} *)
(* error {|
for the bits of integers, write `a land b`
a type is in lower case
π is `Float.pi`
comments are written (* like this *)
a kernel is launched as k ~grid:g ~block:b x y
arguments follow the kernel without commas
a list of arguments is for Execute.run
|} *)

(* warning {|
`!` reads a mutable local, and does not negate a bool
`!` reads a mutable local, and does not negate a bool
an atomic takes the vector and the index apart, and then its value, as in `ignore (atomic_add v i x)`
atomic_cas takes 4 arguments, and has been given 3
this compares two values, and does nothing with the answer
this compares two values, and does nothing with the answer
`!` reads a mutable local, and does not negate a bool
|} *)
