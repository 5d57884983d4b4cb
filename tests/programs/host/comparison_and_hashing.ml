(* compare and Hashtbl.hash give what OCaml's give. *)
type t = B of int | A | D of int * int | C

let show n = Printf.printf "%d " n
let truth b = print_char (if b then 'T' else 'F')
let () = List.iter show [ compare A C; compare C (B 0); compare (B 9) (D (0, 0)); compare [| 9 |] [| 1; 1 |] ]
let () = List.iter show [ compare "ab" "b"; compare nan nan; compare nan 0.; compare (-1l) 1l; compare 2L (-2L) ]
let () = List.iter truth [ nan = nan; nan <> nan; nan < 1.; nan >= 1.; [ nan ] = [ nan ]; 0. = -0.; C > A; -1l < 0l ]
let () = List.iter truth [ 'b' > 'a'; 3 >= 3; 3 > 3; true > false; Some 1 > None; ref 1 == ref 1; (1, "b") <= (1, "a") ]
let () = try ignore (succ = fun x -> x) with Invalid_argument why -> print_endline (" " ^ why)
let () = List.iter show Hashtbl.[ hash 42; hash (-1); hash "text"; hash 1.5; hash (D (1, 2)); hash [ 'a' ]; hash C ]
let () = print_newline ()

(* stdout {|
-1 -1 -1 -1 -1 0 -1 -1 1 FTFFFTTTTTFTTFF compare: functional value
395478795 911466517 103067172 819188451 118495080 170369561 883721435 
|} *)
