let%kernel a (x : float32 vector) (n : int32) = x.(0) <- x.(1) /. n;;
let%kernel b (x : float32 vector) = x.(0) <- 2 *. x.(0);;
let%kernel c (x : float32 vector) (y : float64 vector) = x.(0) <- y.(0);;
let%kernel d (x : float32 vector) = x.(x.(0)) <- 1.0;;
let%kernel e (x : int32 vector) = if x.(0) then x.(1) <- 1;;
let%kernel f (x : int32 vector) = x.(0) <- (if x.(1) > 0 then 1 else 2.0);;
let%kernel g (x : int32 vector) = if x.(0) > 0 then atomic_add x 0 1;;
let%kernel h (x : int32 vector) = x.(0) * 2;;
let%kernel i (x : int32 vector) = x.(0) = 1; x.(1) <- 2;;
let%kernel j (x : int32 vector) = barrier; x.(1) <- 2;;
let%kernel k (x : int32 vector) = let sum = 0 in sum := 1;;
let%kernel l (x : float32 vector) = ignore (atomic_xor x 0 1);;
let%kernel m (x : uint8 vector) = ignore (atomic_inc x 0);;
let%kernel n (x : int32 vector) = x.(0) <- 2654435761;;
let%kernel o (x : float32 vector) = Printf.printf "%d\n" x.(0);;
let%kernel p (x : int32 vector) size = let own = create_array size Local in x.(0) <- own.(0);;
let%kernel q (x : int32 vector) = let never y = y + true in x.(0) <- 1;;
let[@sarek.module] r (x : float32) = x +. 1L;;
type point = { x : int32; weight : float32 } [@@sarek.type];;
let%kernel s (v : point vector) = let p = v.(0) in p.x <- 1;;
let%kernel t (v : point vector) = v.(0) <- { x = 1 };;
let%kernel u (v : point vector) = ignore v.(0).wieght;;
let%kernel fine (v : point vector) scale out = out.(0) <- scale * scale;;
let%kernel w (x : float32 vector) = x.(0) <- max (x.(1), x.(2));;
let%kernel grows () = let n = ref 1 in for _ = 1 to 3 do ignore (create_array !n Local); incr n done;;
let%kernel keeps () = let a = ref (create_array 2 Local) in for _ = 1 to 3 do !a.(0) <- 1; a := create_array 2 Local done;;

(* stdout {|
type point = { x : int32; weight : float32; }
val fine : kernel = <fine (v : point vector) (scale : 'a) (out : 'a vector)>
|} *)
(* error {|
both sides of /. must have one type, but here are a float32 and an int32
both sides of *. must have one type, but here are an integer and a float32
this is a float64, but it is stored where a float32 belongs
an index must be an int32, but this is a float32
a condition must be a bool, but this is an int32
this branch gives a float, but the one before it gives an integer
this is an int32, but an `if` without `else` can give no value
a kernel returns nothing, but this is an int32
this compares two values, and does nothing with the answer
this function is never called, since it lacks an argument
sum is not mutable
argument 1 of atomic_xor must be an integer vector, but this is a float32 vector
atomics need whole integers or floats, but this is a uint8 vector
2654435761 does not fit in an int32
the argument for %d must be an integer, but this is a float32
an array's size must be constant once the block size is known, but this is not
an array's size must be constant once the block size is known, but this is not
both sides of + must have one type, but here are a number and a bool
both sides of +. must have one type, but here are a float32 and an int64
the field x is not mutable
this record lacks the field weight
the type point has no field wieght
here a function would be stored, which a kernel cannot do
this array is made inside a loop, so it cannot be kept for the next iteration
write it as a float: 2.0
write it as a float: 1.0
did you mean weight?
arguments follow the function without commas, as in `max a b`
|} *)
