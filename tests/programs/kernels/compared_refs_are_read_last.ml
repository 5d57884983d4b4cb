(* Two refs are looked into once both operands are evaluated, as on the host. A ref beside a number is read at once. *)
let%kernel compare_refs () =
  let r = ref 2 and s = ref 3 in
  let bumped () = r := !r + 2; s in
  Printf.printf "%b " ((incr r; s) > r);
  Printf.printf "%d " (compare (bumped ()) r);
  Printf.printf "%b " ((r := 9; ref 9) = r);
  Printf.printf "%b\n" ((r := 0; 5) > r)

let () = compare_refs ~threads:1 ()

(* stdout {|
false -1 true false
|} *)
