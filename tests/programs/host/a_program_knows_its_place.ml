let () = Printf.printf "%s %d %s\n" __FILE__ __LINE__ __LOC__
let file, line, first, last = __POS__
let __LINE__ = "mine"
let () = Printf.printf "%s %d %d %d %s\n" file line first last __LINE__

(* stdout {|
main.ml 1 File "main.ml", line 1, characters 54-61
main.ml 2 30 37 mine
|} *)
