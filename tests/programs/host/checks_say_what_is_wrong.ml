(* A failure is shown by its first line and its notes. *)
let verdict check =
  try check (); print_endline "passes" with
  | Check.Failed report ->
      List.iteri (fun i line -> if i = 0 || String.starts_with ~prefix:"= note: e" (String.trim line) then
        print_endline (String.trim line)) (String.split_on_char '\n' report)
  | Invalid_argument why -> print_endline why
  | Kernel_fault _ -> print_endline "faults"

type point = { x : float32; id : int32 } [@@sarek.type]
let floats = Vector.of_list Float32
let matrix = Vector.init Int32 (2, 3) Int32.of_int

let () =
  verdict (fun () -> Check.equal ~expected:(floats [1.0; nan; infinity]) (floats [1.0; nan; infinity]));
  verdict (fun () -> Check.equal ~tolerance:1e30 ~expected:(floats [1.0; nan]) (floats [nan; 2.0]));
  verdict (fun () -> Check.equal ~tolerance:0.5 ~expected:(floats [1.0]) (Vector.of_list Float64 [1.5]));
  verdict (fun () -> Check.equal ~expected:(Vector.of_list Int64 [Int64.max_int]) (Vector.of_list Int64 [Int64.pred Int64.max_int]));
  verdict (fun () -> Check.equal ~expected:matrix (Vector.transpose matrix));
  verdict (fun () -> let m = Vector.copy matrix in m.(1, 0) <- 9l; Check.equal ~expected:matrix m);
  verdict (fun () -> Check.equal ~expected:(Vector.of_list point_custom [{ x = 1.0; id = 2l }]) (Vector.create point_custom 1));
  verdict (fun () -> Check.equal ~tolerance:nan ~expected:matrix matrix)

let%kernel copy (a : int32 vector) (b : int32 vector) = b.(global_idx_x) <- a.(global_idx_x)
let%kernel collide (b : int32 vector) = b.(0) <- global_idx_x
let a = Vector.create Int32 32 and b = Vector.create Int32 32
let launch () = copy ~threads:32 a b

let () =
  verdict (fun () -> Check.run ~max_loads:8 ~max_stores:8 (fun () -> launch (); launch ()));
  verdict (fun () -> Check.run ~max_loads:7 ~max_stores:7 (fun () -> launch (); launch ()));
  verdict (fun () -> Check.run ~max_stores:3 (fun () -> Kernel.measure launch));
  verdict (fun () -> Check.run (fun () -> try collide ~threads:2 b with Kernel_fault _ -> ()));
  verdict (fun () -> Check.run (fun () -> copy ~threads:33 a b));
  verdict (fun () -> Check.run ~max_loads:(-1) launch)

(* stdout {|
passes
Check.Failed: 2 of the 2 elements are wrong
= note: element 0 is nan, but should be 1
= note: element 1 is 2, but should be nan
passes
Check.Failed: 1 of the 1 elements is wrong
= note: element 0 is 9223372036854775806, but should be 9223372036854775807
Check.Failed: the vector has the shape (3, 2), but should have (2, 3)
Check.Failed: 1 of the 6 elements is wrong
= note: element (1, 0) is 9, but should be 3
Check.Failed: 1 of the 1 elements is wrong
= note: element 0 is {x = 0; id = 0}, but should be {x = 1; id = 2}
Check.equal: ~tolerance must be finite and not negative, but it is nan
passes
Check.Failed: over budget: the loads come to 8, but ~max_loads is 7; the stores come to 8, but ~max_stores is 7
= note: each is a 32-byte transaction of one warp with a vector; Kernel.profile counts them by line
Check.Failed: over budget: the stores come to 4, but ~max_stores is 3
= note: each is a 32-byte transaction of one warp with a vector; Kernel.profile counts them by line
Check.Failed: data race on b.(0)
faults
Check.run: ~max_loads cannot be negative, but it is -1
|} *)
