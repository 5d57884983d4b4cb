let distance = 1;;
distnace;;
List.revv;;
Strnig.length;;
sprintf "%d" 1;;
let down n = if n = 0 then 0 else down (n - 1);;
thread_idx_x;;
let mutable x = 0 in x;;
Vector.create float32 1;;
"abc".length;;
let%kernel far (v : int32 vector) = v.(0) <- distanse;;
let[@sarek.module] here () = global_idx_x in here ();;
Execute.run ~threds:1;;
fun (k : kernel) -> k ~size:1;;
fun (k : kernel) v -> Execute.run k ~threads:1 [Vec v, Int 1];;
fun (k : kernel) -> Execute.run k ~threads:1 [2.5];;
(* stdout {|
val distance : int = 1
|} *)
(* error {|
did you mean distance?
did you mean rev?
did you mean String?
did you mean Printf.sprintf?
is defined with `let rec`
thread_idx_x can only be used in kernel code
`let mutable` can only be used in kernel code
it is written Float32
write String.length "abc"
unbound value distanse
here can only be called from kernel code
did you mean ~threads?
its labels are ~device, ~grid, ~block, ~threads
separated by ; and not by commas
as a launch argument, write Float 2.5
|} *)
