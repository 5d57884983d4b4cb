(* An index that is out of bounds whatever the launch is a fault only in a thread that gets there. *)
let%kernel reach (v : int32 vector) (which : int32) =
  let own = create_array 4 Local and before = -1 and after = 4 in
  own.(which land 3) <- 5;
  v.(0) <- (match which with 1 -> v.(before) | 2 -> own.(before) | 3 -> own.(after) | _ -> own.(0))

let () =
  let v = Vector.create Int32 1 in
  for which = 0 to 3 do
    try reach ~threads:1 v which; Printf.printf "%ld\n" v.(0) with Kernel_fault _ -> print_endline "fault"
  done

(* stdout {|
5
fault
fault
fault
|} *)
