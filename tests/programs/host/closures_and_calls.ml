(* Partial and over-application, captures, and tail calls of every kind. *)
let add3 a b c = (100 * a) + (10 * b) + c
let staged a = print_string "stage "; fun b c -> add3 a b c
let apply f = f 1 2 3
let () = Printf.printf "%d %d %d\n" ((add3 1) 2 3) (apply staged) (apply (fun a -> let f = add3 a in fun b -> f b))
let () = Printf.printf "%d %d\n" (Fun.id add3 4 5 6) (List.fold_left ( + ) 0 (List.map (( * ) 2) [ 1; 2; 3 ]))

let counters =
  let made = ref [] in
  for i = 1 to 3 do
    let count = ref i in
    made := (fun () -> incr count; (10 * i) + !count) :: !made
  done;
  !made

let () = List.iter (fun next -> ignore (next ()); Printf.printf "%d " (next ())) counters; print_newline ()

let parity limit =
  let rec even n = n = limit || odd (n + 1) and odd n = n <> limit && even (n + 1) in
  even 0

let rec swap a b n = if n = 0 then a - b else swap b a (n - 1)
let rec through_library n = if n = 0 then "done" else Option.fold ~none:"" ~some:through_library (Some (n - 1))
let rec in_handler n = try if n = 0 then 0 else raise Exit with Exit -> in_handler (n - 1)
let () = Printf.printf "%b %d %s %d\n" (parity 6_000_001) (swap 1 2 6_000_001) (through_library 10_000) (in_handler 10_000)

let scale ?(by = 2) ?(plus = by * 10) x = (by * x) + plus
let () = Printf.printf "%d %d %d\n" (scale 1) (scale ~by:3 1) (scale ~plus:0 1)

(* stdout {|
stage 123 123 123
456 12
35 24 13 
false 1 done 0
22 33 2
|} *)
