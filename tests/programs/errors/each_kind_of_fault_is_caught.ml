(* Every check that the compiler adds, each with its facts; the kernel runs again after each. *)
let[@sarek.inline 3] rec depth n = if n = 0 then 0 else 1 + depth (n - 1)
let table = Vector.create Int32 (2, 3)
let flat = Vector.create Int32 6

let%kernel provoke (out : int32 vector) (which : int32) (n : int32) =
  let%shared tile = Array.create Int32 4 in
  let own = create_array 2 Local in
  out.(0) <-
    (match which with
     | 0 -> flat.(n)
     | 1 -> tile.(n) <- 1; 0
     | 2 -> own.(n)
     | 3 -> table.(0, n)
     | 4 -> flat.(0, n)
     | 5 -> Vector.dim table (n + 4)
     | 6 -> atomic_inc flat n
     | 7 -> 10 / n
     | 8 -> Int64.to_int32 (10L mod Int64.of_int32 n)
     | 9 -> depth n
     | 10 -> (if n = 3 then flat else out).(n)
     | _ -> assert false)

let attempt (which, n) =
  let out = Vector.create Int32 1 in
  try provoke ~grid:1 ~block:1 out which n; Printf.printf "%ld\n" out.(0)
  with Kernel_fault report -> print_endline (List.hd (String.split_on_char '\n' report))

let () =
  List.iter attempt
    [(0, -1); (1, 4); (2, 2); (3, 3); (4, 0); (5, 2); (6, 6); (7, 0); (7, 5); (8, 0); (9, 3); (9, 4); (10, 3); (10, 2); (11, 0)]

(* stdout {|
Kernel_fault: index -1 is out of bounds for flat, of length 6
Kernel_fault: index 4 is out of bounds for tile, of length 4
Kernel_fault: index 2 is out of bounds for own, of length 2
Kernel_fault: index 3 is out of bounds for axis 1 of table, of length 3
Kernel_fault: flat has 1 axis, but is given 2 indices
Kernel_fault: index 6 is out of bounds for the axes of table, of length 6
Kernel_fault: index 6 is out of bounds for flat, of length 6
Kernel_fault: division by zero
2
Kernel_fault: division by zero
3
Kernel_fault: the recursion of depth is too deep: more than 3 nested calls
0
Kernel_fault: index 2 is out of bounds for out, of length 1
Kernel_fault: assertion failed
|} *)
