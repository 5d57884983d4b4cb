(* A million frames fit, and nothing recurses in C over a million cells. *)
let rec build n = if n = 0 then [] else n :: build (n - 1)
let long = build 1_000_000
let same = List.map Fun.id long
let () = Printf.printf "%b %d %b\n" (long = same) (compare long (same @ [ 0 ])) (Hashtbl.hash long = Hashtbl.hash same)

type left = Start | Then of left * int

let leaning () = List.fold_left (fun rest n -> Then (rest, n)) Start (build 200_000)
let () = Printf.printf "%b\n" (leaning () = leaning ())
let rec endless n = 1 + endless (n + 1)
let () = try print_int (endless 0) with Stack_overflow -> print_endline "overflow"

(* stdout {|
true -1 true
true
overflow
|} *)
