Format.printf "@[<v 1>one@,two";;
let () = Format.printf "@[<v>three@," let () = Format.printf "four@ ";;
let () = Format.printf "five "; raise Exit;;
Scanf.sscanf "6" "%d";;
!Sys.interactive;;

(* stdout {|
one
 two- : unit = ()
three
four
five - : (int -> '_weak1) -> '_weak1 = <fun>
- : bool = true
|} *)
(* error {|
Exit
|} *)
