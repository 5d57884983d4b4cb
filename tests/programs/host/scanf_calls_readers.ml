let point source = Scanf.bscanf source " (%d, %d)" (fun x y -> (x, y))
let () = Scanf.sscanf "(1, 2) to (30, 40) via (0, 0)" "%r to%r via%_r" point point point (fun (a, b) (c, d) -> Printf.printf "%d %d\n" (c - a) (d - b))

(* stdout {|
29 38
|} *)
