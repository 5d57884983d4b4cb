let noise () = Random.float 1.0;;
let jitter x = x +. noise ();;
let%kernel a (v : float32 vector) = v.(0) <- jitter v.(0);;
let total xs = List.fold_left ( + ) 0 xs;;
let%kernel b (v : int32 vector) = v.(0) <- List.length v;;
let weights = [| 1.0; 2.0 |] and hits = ref 0 and huge = 1 lsl 40;;
let%kernel c (v : float32 vector) = weights.(0) <- v.(0);;
let%kernel d () = incr hits;;
let%kernel e (v : int32 vector) = v.(0) <- huge;;
let%kernel f (v : int32 vector) = if v.(0) < 0 then exit 1;;
let%kernel g (v : int32 vector) = if v.(0) < 0 then raise (Sys_error "negative");;
let rec factorial n = if n = 0 then 1 else n * factorial (n - 1);;
let%kernel h (v : int32 vector) = v.(0) <- factorial v.(0);;
type tree = Leaf | Node of tree * tree;;
let%kernel i () = ignore Leaf;;
let%kernel j (v : int32 vector) = v.(threadIdx.x) <- 1;;
let%kernel k (v : int32 vector) = __syncthreads ();;
let%kernel l (v : int32 vector) = v.(get_globl_id 0) <- 1;;
let bump r = r := !r + 1;;
let%kernel m (v : int32 vector) = bump hits;;
let%kernel n (v : int32 vector) = let count = ref 0 in (if v.(0) > 0 then incr else decr) count; bump count;;
let later i = let minus ~a = ( - ) a in let waiting = minus 5 in waiting i;;
let%kernel o (v : int32 vector) = v.(0) <- later 1;;

(* stdout {|
val noise : unit -> float = <fun>
val jitter : float -> float = <fun>
val total : int list -> int = <fun>
val weights : float array = [|1.; 2.|]
val hits : int ref = {contents = 0}
val huge : int = 1099511627776
val factorial : int -> int = <fun>
type tree = Leaf | Node of tree * tree
val bump : int ref -> unit = <fun>
val n : kernel = <n (v : int32 vector)>
val later : int -> int = <fun>
|} *)
(* error {|
Random.float runs only on the host, so a kernel cannot use it
List.length runs only on the host, so a kernel cannot use it
weights is an array of the host's, which a kernel can only read
a kernel can assign only its own refs and records, and elements
huge is 1099511627776, which does not fit in an int32
exit runs only on the host, so a kernel cannot use it
the exception Sys_error carries a string
this recursive call of factorial is not a tail call, and a kernel has no stack
the recursive type tree cannot be used in a kernel
unbound value threadIdx
unbound value __syncthreads
unbound value get_globl_id
in a kernel, minus needs its labelled arguments before it can take this one
noise is called here
jitter is called here
factorial is called here
CUDA's threadIdx.x is `thread_idx_x` here
did you mean get_global_id?
bump is called here
|} *)
