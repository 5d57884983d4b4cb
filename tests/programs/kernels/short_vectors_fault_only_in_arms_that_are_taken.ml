(* A vector that is too short is harmless in an arm that no thread takes, and a fault in either arm that one does. *)
let%kernel choose (a : int32 vector) (b : int32 vector) (out : int32 vector) (first : bool) (count : int32) =
  let i = global_idx_x in
  if i < count then begin
    if first then out.(i) <- a.(i) else out.(i) <- 2 * b.(i)
  end

let () =
  let long = Vector.init Int32 1000 Int32.of_int and short = Vector.init Int32 300 Int32.of_int in
  let attempt a b first count =
    let out = Vector.create Int32 1000 in
    match choose ~threads:1000 a b out first count with
    | () -> Printf.printf "%ld\n" (Vector.fold_left Int32.add 0l out)
    | exception Kernel_fault _ -> print_endline "fault"
  in
  attempt long short true 1000;
  attempt long short false 1000;
  attempt short long true 1000;
  attempt short long false 1000;
  attempt short short true 300;
  attempt short short false 301

(* stdout {|
499500
fault
fault
999000
44850
fault
|} *)
