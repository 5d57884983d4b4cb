module Text = struct include String let first_byte s = get_uint8 s 0 end
module B = Bytes
let () = Printf.printf "%d %d %d" (Text.first_byte "A") (Text.hash "A") (B.get_int16_be (B.of_string "ab") 0); let open Seq in iter print_int (take 3 (cycle (return 1)))
let () = print_newline ()

(* stdout {|
65 197996951 24930111
|} *)
