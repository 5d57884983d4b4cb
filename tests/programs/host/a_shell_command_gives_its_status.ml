let () = print_endline "first"; let status = Sys.command "echo second; exit 3" in Printf.printf "%d %b %b %b\n" status !Sys.interactive Sys.unix Sys.big_endian

(* stdout {|
first
second
3 false true false
|} *)
