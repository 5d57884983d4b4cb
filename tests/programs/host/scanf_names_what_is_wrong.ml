let show f = print_endline (try f () with failure -> Printexc.to_string failure)
let () =
  List.iter (fun s -> show (fun () -> Scanf.sscanf s "%C" Char.escaped)) ["'a'"; "'\\n'"; "'\\065'"; "'\\x41'"; "'\\q'"; "'ab'"; "'"; "a"];
  List.iter (fun s -> show (fun () -> Scanf.sscanf s "%B" string_of_bool)) ["true"; "falsey"; "yes"; "tru e"; ""];
  show (fun () -> Scanf.sscanf "xy" "%0c%c%c" (Printf.sprintf "%c%c%c"))

(* stdout {|
a
\n
A
A
Stdlib.Scanf.Scan_failure("scanf: bad input at char number 2: illegal escape character 'q'")
Stdlib.Scanf.Scan_failure("scanf: bad input at char number 2: looking for '\\'', found 'b'")
Stdlib.Scanf.Scan_failure("scanf: bad input at char number 1: scanning of a Char failed: premature end of file occurred before end of token")
Stdlib.Scanf.Scan_failure("scanf: bad input at char number 0: looking for '\\'', found 'a'")
true
false
Stdlib.Scanf.Scan_failure("scanf: bad input at char number 0: the character 'y' cannot start a boolean")
Stdlib.Scanf.Scan_failure("scanf: bad input at char number 3: invalid boolean 'tru'")
End_of_file
xxy
|} *)
