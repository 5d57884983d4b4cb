(* A mistake in a module's source would be a warning. *)
let () = let open Arg in ();;
let () = let open Buffer in ();;
let () = let open Bytes in ();;
let () = let open Dynarray in ();;
let () = let open Filename in ();;
let () = let open Float in ();;
let () = let open Format in ();;
let () = let open In_channel in ();;
let () = let open Out_channel in ();;
let () = let open Printexc in ();;
let () = let open Random in ();;
let () = let open Scanf in ();;
let () = let open Seq in ();;
let () = let open String in ();;
let () = let open Sys in ();;
let () = let open Uchar in ();;
let () = let open Unit in ();;
Float.Array.length (Float.Array.create 2);;

(* stdout {|
- : int = 2
|} *)
